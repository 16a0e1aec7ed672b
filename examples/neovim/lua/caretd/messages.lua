--- Messages that may come while someone types. One that wraps would raise a hit-enter prompt, which swallows a key.
local M = {}

--- The last warning in full.
---@type string?
M.last_warning = nil
--- How many messages there have been.
M.count = 0

---@param message string
---@param level integer
local function show(message, level)
  local line, room = vim.fn.strtrans((("caretd: " .. message):gsub("%s*\n%s*", " "))), vim.v.echospace
  if vim.fn.strdisplaywidth(line) > room then
    local hint = "... (:Caretd)"
    line = vim.fn.matchstr(line, ("^.*\\%%<%dv"):format(math.max(2, room - #hint))) .. hint
  end
  M.count = M.count + 1
  vim.notify(line, level)
end

---@param message string
function M.warn(message)
  M.last_warning = message
  show(message, vim.log.levels.WARN)
end

---@param message string
function M.tell(message)
  show(message, vim.log.levels.INFO)
end

---@param buf integer
---@return string
function M.name(buf)
  return vim.fs.basename(vim.api.nvim_buf_get_name(buf))
end

return M
