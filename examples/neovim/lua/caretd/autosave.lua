--- A :write in an autocommand that is not ++nested raises no event, so nothing can be merged when it starts. If the
--- file has just changed, Neovim asks, and takes the next keys for the answer.
---
--- Such writes are known by their traces. From then on, the file is merged in the events that come just before them.
local api = vim.api
local daemon = require("caretd.daemon")
local session = require("caretd.session")
local write = require("caretd.write")
local M = {}

--- Buffers that have been written with no event.
---@type table<integer, boolean>
local unannounced = {}
--- How many writes have raised events.
local announced = 0

---@param buf integer
local function look_for_write(buf)
  local file = assert(session.file(buf))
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
    callback = function()
      announced = announced + 1
    end,
  })
  api.nvim_create_autocmd({ "CursorMoved", "CursorMovedI", "TextChanged", "TextChangedI", "InsertLeavePre" }, {
    group = group,
    callback = function(event)
      if not session.document(event.buf) or not vim.bo[event.buf].modified or daemon.is_block_insert then
        return
      elseif unannounced[event.buf] then
        write.catch_up(event.buf)
      else
        look_for_write(event.buf)
      end
    end,
  })
end

return M
