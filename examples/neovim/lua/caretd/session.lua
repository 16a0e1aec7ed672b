--- Which buffers are open in the daemon.
local api = vim.api
local daemon = require("caretd.daemon")
local Document = require("caretd.document")
local encoding = require("caretd.encoding")
local File = require("caretd.file")
local messages = require("caretd.messages")
local recovery = require("caretd.recovery")
local renaming = require("caretd.renaming")
local text = require("caretd.text")
local M = {}

local files = {} ---@type table<integer, caretd.File>
local documents = {} ---@type table<integer, caretd.Document>
--- Why a buffer is left to Neovim until it is next read or written.
local refusals = {} ---@type table<integer, string>

---@param buf integer
---@return caretd.Document?
function M.document(buf)
  return documents[buf] and documents[buf].is_confirmed and documents[buf] or nil
end

---@param buf integer
---@return caretd.File?
function M.file(buf)
  return files[buf]
end

---@return table<integer, caretd.Document>
function M.documents()
  return documents
end

---@param buf integer
---@return string? nil if it is attached
function M.why_detached(buf)
  if M.document(buf) then
    return nil
  end
  return refusals[buf]
    or (files[buf] and (daemon.outage_reason() or "it is being opened"))
    or "it was not read from a file"
end

---@param buf integer
local function close(buf)
  local doc = documents[buf]
  documents[buf] = nil
  if doc then
    doc:close()
  end
end

--- Leaves a buffer to Neovim until it is next read or written.
---@param buf integer
---@param reason string
function M.refuse(buf, reason)
  refusals[buf] = reason
  close(buf)
end

---@return boolean
function M.is_settled()
  return vim.iter(pairs(documents)):all(function(_, doc)
    return doc.views.unsettled == 0 and doc.refreshes == 0
  end)
end

--- Moves a buffer to its file's new name, with its unsaved typing.
---@param doc caretd.Document
---@param path string
local function follow(doc, path)
  local file = files[doc.buf]
  renaming.rename(doc, path, function()
    M.forget(doc.buf)
    files[doc.buf] = file
    file:renamed()
    M.connect()
  end)
end

---@param method string
---@param params table
local function hear(method, params)
  if method == "window/showMessage" or (method == "window/logMessage" and params.type == 1) then
    return messages.warn(params.message)
  end
  for _, doc in pairs(documents) do
    if doc.uri == params.uri and method == "caret/outOfSync" then
      return assert(daemon.connection()):close("a buffer fell out of sync")
    elseif doc.uri == params.uri and method == "caret/didRenameFile" then
      return follow(doc, vim.uri_to_fname(params.newUri))
    elseif doc.uri == params.uri then
      return doc:hear(method, params)
    end
  end
end

local function lost()
  for buf, doc in pairs(documents) do
    recovery.note_loss(doc)
    close(buf)
  end
end

---@param buf integer
local function open(buf)
  local file, content = files[buf], text.of(buf)
  local connection = daemon.connection()
  if not file or not connection or documents[buf] then
    return
  end
  refusals[buf] = File.fault(buf)
    or text.fault(content)
    or (content ~= file.base and not vim.bo[buf].modified and "a plugin converted its text" or nil)
  if not refusals[buf] then
    documents[buf] = Document.open(file, connection, function(reason)
      M.refuse(buf, reason)
      messages.warn(("%s is left to Neovim: %s"):format(vim.fn.fnamemodify(file.path, ":t"), reason))
    end)
  end
end

--- Opens every buffer that could be open and is not, connecting first if need be.
function M.connect()
  daemon.stop_retrying()
  for _, buf in ipairs(vim.tbl_keys(files)) do
    if not documents[buf] and not refusals[buf] and api.nvim_buf_is_loaded(buf) then
      if not daemon.start({ hear = hear, is_settled = M.is_settled, lost = lost, connect = M.connect }) then
        return
      end
      open(buf)
    end
  end
end

--- Tries the daemon now, and the current buffer even if it was left to Neovim.
function M.reconnect()
  local current = api.nvim_get_current_buf()
  vim.b.caretd = nil
  daemon.forget_outage()
  if files[current] then
    refusals[current] = nil
  else
    M.track(current)
  end
  M.connect()
end

---@param buf integer
function M.forget(buf)
  close(buf)
  if files[buf] then
    files[buf]:forget()
  end
  files[buf], refusals[buf] = nil, nil
end

--- The buffer now has its file's text.
---@param buf integer
---@param is_written? boolean
function M.track(buf, is_written)
  local file, fault = nil, File.fault(buf)
  if not fault then
    file, fault = File.track(buf, is_written)
  end
  -- A buffer cannot be read again while it is being read. If it is, later, that comes back here.
  if vim.bo[buf].fileencoding == "latin1" and not is_written then
    vim.schedule(function()
      if api.nvim_buf_is_loaded(buf) and encoding.prefer_windows_1252(buf) then
        M.track(buf)
      end
    end)
  end
  if not file then
    M.forget(buf)
    refusals[buf] = fault
    return
  end
  if files[buf] and files[buf].encoding ~= file.encoding then
    close(buf)
  end
  file.was_shared = is_written and files[buf] and files[buf].was_shared
  files[buf], refusals[buf] = file, nil
  if documents[buf] and is_written then
    documents[buf]:saved(file)
  elseif documents[buf] then
    documents[buf]:reloaded(file)
  else
    vim.schedule(M.connect)
  end
end

--- Opens a buffer afresh, with the options that it has now.
---@param buf integer
function M.reopen(buf)
  close(buf)
  vim.schedule(M.connect)
end

return M
