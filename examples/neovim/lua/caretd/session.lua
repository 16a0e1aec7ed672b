--- Which buffers are open in the daemon.
local api = vim.api
local daemon = require("caretd.daemon")
local Document = require("caretd.document")
local File = require("caretd.file")
local messages = require("caretd.messages")
local renaming = require("caretd.renaming")
local M = {}

--- One for each buffer that was read from a file, whether the daemon has it or not.
---@type table<integer, caretd.Document>
M.documents = {}

--- Nil unless the daemon has it.
---@param buf integer
---@return caretd.Document?
function M.document(buf)
  local doc = M.documents[buf]
  return doc and doc.is_confirmed and doc or nil
end

---@param buf integer
---@return string? nil if it is attached
function M.why_detached(buf)
  local doc = M.documents[buf]
  return not doc and "it was not read from a file"
    or not doc.is_confirmed and (doc.reason or "it is being opened")
    or nil
end

---@return boolean
function M.is_settled()
  return vim.iter(pairs(M.documents)):all(function(_, doc)
    return not doc.is_open or doc.views.unsettled == 0
  end)
end

---@param buf integer
function M.forget(buf)
  local doc = M.documents[buf]
  M.documents[buf] = nil
  if doc then
    doc:close()
    doc.file:forget()
  end
end

--- Opens a buffer once other plugins have had their turn with it.
---@param doc caretd.Document
function M.open_soon(doc)
  vim.schedule(function()
    if M.documents[doc.buf] == doc and not doc.is_open and api.nvim_buf_is_loaded(doc.buf) then
      doc:open()
    end
  end)
end

--- Neovim has read or written the buffer's file.
---@param buf integer
---@param time? integer when the file held the buffer's text, if that is known
---@param is_written? boolean
function M.track(buf, time, is_written)
  local doc = M.documents[buf] or Document.new(buf)
  M.documents[buf] = doc
  doc.file:was_read(time)
  if not doc.is_open then
    M.open_soon(doc)
  elseif is_written then
    doc:flush()
    doc:notify("textDocument/didSave", {})
  else
    doc:open()
  end
end

--- Tries the daemon now, and the current buffer even if it was left to Neovim.
function M.reconnect()
  local current, has_ended = api.nvim_get_current_buf(), daemon.fault ~= nil
  vim.b.caretd, daemon.fault = nil, nil
  daemon.notify("caret/reconnect", vim.empty_dict())
  M.documents[current] = M.documents[current] or (not File.fault(current) and Document.new(current) or nil)
  for buf, doc in pairs(M.documents) do
    if has_ended or buf == current then
      M.open_soon(doc)
    end
  end
end

---@param method string
---@param params table
local function hear(method, params)
  if method == "window/showMessage" then
    return (params.type <= 2 and messages.warn or messages.tell)(params.message)
  end
  for buf, doc in pairs(M.documents) do
    if doc.uri == params.uri and method == "caret/didRenameFile" then
      return renaming.rename(doc, vim.uri_to_fname(params.newUri), function()
        M.forget(buf)
        M.documents[buf] = Document.new(buf)
        M.documents[buf]:open()
      end)
    elseif doc.uri == params.uri and method == "caret/didMoveText" then
      return require("caretd.following").hear(buf, params)
    elseif doc.uri == params.uri then
      return doc:hear(method, params)
    end
  end
end

---@param reason string
local function lost(reason)
  for _, doc in pairs(M.documents) do
    doc:detach(doc.is_open and reason or doc.reason)
  end
end

daemon.listener = { hear = hear, is_settled = M.is_settled, lost = lost }

return M
