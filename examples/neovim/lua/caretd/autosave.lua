--- A :write in an autocommand that is not ++nested raises no event, so nothing can be merged when it starts. If the
--- file has just changed, Neovim asks, and takes the next keys for the answer. If it changes a moment later, Neovim
--- writes over that.
---
--- Such writes are known by their traces. From then on, the file is merged and guarded in the events that come just
--- before them. The daemon then reads what any other program writes meanwhile, and puts back what Neovim wrote over.
local api = vim.api
local daemon = require("caretd.daemon")
local File = require("caretd.file")
local session = require("caretd.session")
local text = require("caretd.text")
local write = require("caretd.write")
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

--- How long a key waits for the guard, and how often that is asked for if the file keeps changing.
local PATIENCE_MS, TRIES = 1000, 3

--- Buffers that have been written with no event.
---@type table<integer, boolean>
local unannounced = {}
--- How many writes have raised events.
local announced = 0
--- The documents whose files are guarded, until the daemon has answered the end of that.
---@type table<caretd.Document, "held"|"ending">
local guards = {}

---@param file caretd.File
local function look_for_write(file)
  local buf, stamp, count = file.buf, File.stamp_of(file.path), announced
  vim.schedule(function()
    local is_written = api.nvim_buf_is_loaded(buf) and not vim.bo[buf].modified
    if is_written and count == announced and not vim.deep_equal(File.stamp_of(file.path), stamp) then
      unannounced[buf] = true
    end
  end)
end

--- Ends the document's guard, if it has one. Saves and merges wait for that.
---@param doc caretd.Document
local function release(doc)
  if guards[doc] == "held" then
    guards[doc] = "ending"
    doc:flush()
    doc:request("caret/refresh", { guard = false }, function()
      guards[doc] = guards[doc] == "held" and "held" or nil
    end)
  end
end

--- Merges the file, and guards it until Neovim has finished what it is doing.
---@param doc caretd.Document
local function hold(doc)
  if guards[doc] == "held" and doc.file:is_merged() then
    return
  elseif guards[doc] == "ending" then
    -- A daemon that hangs holds up one key, not each.
    daemon.wait(doc.is_slow and 0 or PATIENCE_MS, function()
      return guards[doc] == nil
    end)
    doc.is_slow = guards[doc] ~= nil
  end
  local tick = vim.b[doc.buf].changedtick
  for _ = 1, guards[doc] == "ending" and 0 or TRIES do
    guards[doc] = "held"
    if not write.ask_checked(doc, "caret/refresh", { guard = true }, PATIENCE_MS) or doc.file:is_merged() then
      break
    end
  end
  local has_merged = vim.b[doc.buf].changedtick ~= tick
  vim.schedule(function()
    -- After a change in an Insert mode event, Neovim opens an undo step that would not record the next keys.
    if has_merged and api.nvim_buf_is_loaded(doc.buf) then
      text.close_undo_step(doc.buf)
    end
    release(doc)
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
        release(doc)
      end
    end,
  })
  api.nvim_create_autocmd(EVENTS, {
    group = group,
    callback = function(event)
      local doc = session.document(event.buf)
      if not doc or not vim.bo[event.buf].modified or daemon.is_block_insert then
        return
      elseif unannounced[event.buf] then
        hold(doc)
      else
        look_for_write(doc.file)
      end
    end,
  })
end

return M
