--- Gives a buffer the name that its file has got.
local api = vim.api
local messages = require("caretd.messages")
local M = {}

---@param doc caretd.Document
---@param path string
---@param reopen fun() called once the buffer has that name, which it does not get if another has it
function M.rename(doc, path, reopen)
  local old = doc.file.path
  local names = { vim.fn.fnamemodify(old, ":~:."), vim.fn.fnamemodify(path, ":~:.") }
  local is_taken = vim.iter(api.nvim_list_bufs()):any(function(other)
    return api.nvim_buf_is_loaded(other) and api.nvim_buf_get_name(other) == path
  end)
  if is_taken then
    return messages.warn(("%s was renamed to %s, which another buffer has"):format(unpack(names)))
  end
  doc:flush()
  api.nvim_buf_call(doc.buf, function()
    vim.cmd("silent keepalt file " .. vim.fn.fnameescape(path))
  end)
  for _, other in ipairs(api.nvim_list_bufs()) do
    if api.nvim_buf_get_name(other) == old and not api.nvim_buf_is_loaded(other) then
      api.nvim_buf_delete(other, {})
    end
  end
  reopen()
  messages.tell(("%s was renamed to %s"):format(unpack(names)))
end

return M
