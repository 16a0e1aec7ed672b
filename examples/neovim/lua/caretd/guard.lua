--- Has the daemon guard a file that Neovim may write before its next turn. The daemon then reads what any other program
--- writes meanwhile, and puts back what Neovim wrote over. See "caret/refresh" in the protocol's manual.
local requests = require("caretd.requests")
local text = require("caretd.text")
local write = require("caretd.write")
local M = {}

--- How long a key waits for the guard.
local PATIENCE_MS = 1000
--- How often it is asked for, if the file keeps changing.
local TRIES = 3

---@class caretd.Guard
---@field is_answered? boolean
---@field is_over? boolean

--- The last one that each document asked for, until the daemon is told to end it.
---@type table<caretd.Document, caretd.Guard>
local guards = {}

--- Ends the document's guard, if it has one. Saves and merges wait for that.
---@param doc caretd.Document
function M.release(doc)
  local guard = guards[doc]
  if not guard then
    return
  end
  guard.is_over = true
  if guard.is_answered or not doc.is_open then
    guards[doc] = nil
    if doc.is_open then
      doc:refresh(nil, { guard = false })
    end
  end
end

--- Merges the file and begins a guard, in the place of any earlier one.
---@param doc caretd.Document
---@return boolean is_guarded
local function ask(doc)
  local guard = {} ---@type caretd.Guard
  local tick = vim.b[doc.buf].changedtick
  guards[doc] = guard
  local result = requests.await(function(answer)
    doc:refresh(function(...)
      guard.is_answered = true
      answer(...)
      if guard.is_over then
        M.release(doc)
      end
    end, { guard = true })
  end, PATIENCE_MS)
  local has_merged = doc.is_open and vim.b[doc.buf].changedtick ~= tick
  vim.schedule(function()
    -- After a change in an Insert mode event, Neovim opens an undo step that would not record the next keys.
    if has_merged and vim.api.nvim_buf_is_loaded(doc.buf) then
      text.close_undo_step(doc.buf)
    end
    if guards[doc] == guard then
      M.release(doc)
    end
  end)
  return result ~= nil
end

--- Guards the file until Neovim has finished what it is doing.
---@param doc caretd.Document
function M.hold(doc)
  local guard = guards[doc]
  -- A daemon that hangs holds up one key, not each.
  if guard and not (guard.is_answered and doc.file:has_changed()) then
    return
  elseif not guard then
    write.catch_up(doc.buf)
  end
  for _ = 1, TRIES do
    if not (doc.is_open and doc.is_confirmed and ask(doc) and doc.file:has_changed()) then
      return
    end
  end
end

return M
