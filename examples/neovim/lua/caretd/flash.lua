--- Highlights what another program has just changed.
local api = vim.api
local config = require("caretd.config")
local text = require("caretd.text")
local M = {}

local flashes = api.nvim_create_namespace("caretd.changes")
--- Later edits of one change are not highlighted.
local FLASH_LIMIT = 1000

---@param buf integer
---@param edits lsp.TextEdit[]
function M.show(buf, edits)
  local milliseconds, ids = config.get().highlight_ms, {}
  for _, range in ipairs(milliseconds > 0 and text.landed(vim.list_slice(edits, 1, FLASH_LIMIT)) or {}) do
    local start, stop = text.clamp(buf, range.start), text.clamp(buf, range["end"])
    local options = { end_row = stop.line, end_col = stop.character, hl_group = "CaretdChange" }
    table.insert(ids, api.nvim_buf_set_extmark(buf, flashes, start.line, start.character, options))
  end
  vim.defer_fn(function()
    for _, id in ipairs(api.nvim_buf_is_valid(buf) and ids or {}) do
      api.nvim_buf_del_extmark(buf, flashes, id)
    end
  end, milliseconds --[[@as integer]])
end

return M
