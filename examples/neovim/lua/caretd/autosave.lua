--- A :write in an autocommand that is not ++nested raises no event, so nothing can be merged when it starts. If the
--- file has just changed, Neovim asks, and takes the next keys for the answer. If it changes a moment later, Neovim
--- writes over that.
---
--- Such writes are known by their traces. From then on, the file is merged and guarded in the events that come just
--- before them.
local api = vim.api
local daemon = require("caretd.daemon")
local guard = require("caretd.guard")
local session = require("caretd.session")
local M = {}

--- Those on which people save, and those that come just before them.
local EVENTS = {
  "CursorMoved",
  "CursorMovedI",
  "TextChanged",
  "TextChangedI",
  "InsertLeavePre",
  "CursorHold",
  "CursorHoldI",
  "BufLeave",
  "FocusLost",
}

--- Buffers that have been written with no event.
---@type table<integer, boolean>
local unannounced = {}
--- How many writes have raised events.
local announced = 0

---@param file caretd.File
local function look_for_write(file)
  local buf = file.buf
  local stamp, count = file:present_stamp(), announced
  vim.schedule(function()
    if api.nvim_buf_is_loaded(buf) and count == announced and file:present_stamp() ~= stamp and file:is_familiar() then
      unannounced[buf] = true
    end
  end)
end

---@param group integer
function M.listen(group)
  api.nvim_create_autocmd("BufWritePre", {
    group = group,
    callback = function(event)
      announced = announced + 1
      local doc = session.document(event.buf)
      if doc then
        guard.release(doc)
      end
    end,
  })
  api.nvim_create_autocmd(EVENTS, {
    group = group,
    callback = function(event)
      local buf = event.buf
      local doc = session.document(buf)
      if not doc or not vim.bo[buf].modified or daemon.is_block_insert then
        return
      elseif unannounced[buf] then
        guard.hold(doc)
      else
        look_for_write(doc.file)
      end
    end,
  })
end

return M
