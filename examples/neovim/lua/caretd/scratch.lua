--- Read-only windows that `q` closes.
local api = vim.api
local M = {}

--- Opens one, and makes it current.
---@param split string such as "below" or "leftabove vertical"
---@param title string
---@param content string
---@return integer buf
function M.open(split, title, content)
  local buf = api.nvim_create_buf(false, true)
  api.nvim_buf_set_name(buf, ("caretd://%d/%s"):format(buf, title))
  api.nvim_buf_set_lines(buf, 0, -1, true, vim.split(content:gsub("\n$", ""), "\n", { plain = true }))
  vim.bo[buf].modifiable = false
  vim.bo[buf].bufhidden = "wipe"
  vim.keymap.set("n", "q", "<Cmd>close<CR>", { buffer = buf })
  vim.cmd(("%s sbuffer %d"):format(split, buf))
  return buf
end

--- Shows a text beside the current buffer, in diff mode.
---@param title string
---@param content string
function M.compare(title, content)
  local syntax = vim.bo.filetype
  vim.cmd("diffthis")
  local buf = M.open("leftabove vertical", title, content)
  vim.bo[buf].syntax = syntax
  vim.cmd("diffthis")
end

return M
