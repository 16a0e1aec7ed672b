--- What other Lua code may use. See :help caretd-lua.
local M = {}

--- The same as setting `vim.g.caretd`.
---@param options? caretd.Config
function M.setup(options)
  vim.g.caretd = options
end

---@class caretd.Status
---@field attached boolean
---@field conflicts integer
---@field hunks integer of every kind
---@field reason? string why the buffer is not attached

---@param buf? integer the current buffer if nil or 0
---@return caretd.Status
function M.status(buf)
  buf = (buf or 0) == 0 and vim.api.nvim_get_current_buf() or assert(buf)
  local reason = require("caretd.session").why_detached(buf)
  local doc = require("caretd.session").document(buf)
  local review = doc and doc.review or { hunks = {} }
  return { attached = reason == nil, conflicts = review.conflicts or 0, hunks = #review.hunks, reason = reason }
end

return M
