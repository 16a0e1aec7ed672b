--- Offers the unsaved text that a crash left, unless a buffer here has gone on from it.
local messages = require("caretd.messages")
local M = {}

--- By URI: when a buffer was open in a daemon that it has lost, until it is opened again.
---@type table<string, {from: integer, to: integer}>
M.outlived = {}

---@return integer milliseconds since 1970
function M.now()
  local time = assert(vim.uv.clock_gettime("realtime"))
  return time.sec * 1000 + math.floor(time.nsec / 1e6)
end

---@param doc caretd.Document
function M.note_loss(doc)
  if doc.is_confirmed then
    M.outlived[doc.uri] = { from = doc.opened_at, to = M.now() }
  end
end

--- Neovim's own question about a swap file has come before this, and what it recovered is not offered again.
---@param doc caretd.Document
function M.offer(doc)
  doc:request("caret/recoverable", {}, function(result)
    if doc.is_open and result and result.texts[1] then
      local time = messages.time(result.texts[1].time)
      messages.warn((":Caretd recover brings back unsaved text of %s from %s"):format(messages.name(doc.buf), time))
    end
  end)
end

return M
