--- The one connection of this Neovim, and which buffers are open on it.
local api = vim.api
local config = require("caretd.config")
local Connection = require("caretd.connection")
local Document = require("caretd.document")
local encoding = require("caretd.encoding")
local File = require("caretd.file")
local messages = require("caretd.messages")
local text = require("caretd.text")
local M = {}

--- Milliseconds before each further try at the daemon. The last is repeated.
local RETRY_MS = { 100, 500, 2000, 5000, 15000 }
--- A connection that ends sooner than this continues the outage before it.
local STEADY_MS = 10000
--- How long keys wait to hear where the cursor went. After that it stays where the edits left it.
local SETTLE_MS = 500

---@type caretd.Connection?
local connection
local files = {} ---@type table<integer, caretd.File>
local documents = {} ---@type table<integer, caretd.Document>
--- Why a buffer is left to Neovim until it is next read or written.
local refusals = {} ---@type table<integer, string>
local outage = { tries = 0, reason = nil } ---@type {tries: integer, reason: string?}
--- Whether the last word to the user was that nothing is merged.
local is_outage_shown = false
local retry = assert(vim.uv.new_timer())

--- The version of the daemon, while it is connected.
---@type string?
M.daemon_version = nil
---@type string[]
M.command_names = {}

--- Version 0.1 has no named encodings, discarding, hunks or journal, and its saves drop a file's extended attributes.
---@return boolean
function M.is_daemon_old()
  return vim.startswith(M.daemon_version or "", "0.1.")
end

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

--- Nil until the daemon has answered.
---@return caretd.Connection?
function M.connection()
  return M.daemon_version and connection or nil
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
  return refusals[buf] or (files[buf] and (outage.reason or "it is being opened")) or "it was not read from a file"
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

--- Set while the text being typed is to be copied to the other lines of a Visual block.
M.is_block_insert = false

--- Modes in which Neovim holds positions of its own, which an edit would leave behind.
local function is_busy()
  local mode = api.nvim_get_mode().mode
  return mode:match("^[cr]") ~= nil
    or mode:match("^no") ~= nil
    or vim.fn.pumvisible() == 1
    or (M.is_block_insert and mode ~= "n")
end

---@return boolean
function M.is_settled()
  return vim.iter(pairs(documents)):all(function(_, doc)
    return doc.views.unsettled == 0 and doc.refreshes == 0
  end)
end

--- Moves a buffer to its file's new name, with its unsaved typing.
---@param buf integer
---@param path string
local function follow(buf, path)
  local file = files[buf]
  local old = file.path
  local names = { vim.fn.fnamemodify(old, ":~:."), vim.fn.fnamemodify(path, ":~:.") }
  local is_taken = vim.iter(api.nvim_list_bufs()):any(function(other)
    return api.nvim_buf_is_loaded(other) and api.nvim_buf_get_name(other) == path
  end)
  if is_taken then
    return messages.warn(("%s was renamed to %s, which another buffer has"):format(unpack(names)))
  end
  documents[buf]:flush(true)
  api.nvim_buf_call(buf, function()
    vim.cmd("silent keepalt file " .. vim.fn.fnameescape(path))
  end)
  M.forget(buf)
  for _, other in ipairs(api.nvim_list_bufs()) do
    if api.nvim_buf_get_name(other) == old and not api.nvim_buf_is_loaded(other) then
      api.nvim_buf_delete(other, {})
    end
  end
  files[buf] = file
  file:renamed()
  M.connect()
  messages.tell(("%s was renamed to %s"):format(unpack(names)))
end

---@param method string
---@param params table
local function hear(method, params)
  if method == "window/showMessage" or (method == "window/logMessage" and params.type == 1) then
    return messages.warn(params.message)
  end
  for _, doc in pairs(documents) do
    if doc.uri == params.uri and method == "caret/outOfSync" then
      return assert(connection):close("a buffer fell out of sync")
    elseif doc.uri == params.uri and method == "caret/didRenameFile" then
      return follow(doc.buf, vim.uri_to_fname(params.newUri))
    elseif doc.uri == params.uri and method == "caret/didConflict" and M.is_daemon_old() then
      local line = params.conflicts[1].range.start.line + 1
      return messages.warn(("%s:%d: conflict; your text was kept"):format(messages.name(doc.buf), line))
    elseif doc.uri == params.uri then
      return doc:hear(method, params)
    end
  end
end

---@param reason string
---@param lived integer milliseconds
local function lost(reason, lived)
  connection, M.daemon_version = nil, nil
  for buf in pairs(documents) do
    close(buf)
  end
  if vim.v.exiting ~= vim.NIL then
    return
  end
  outage = { tries = lived >= STEADY_MS and 1 or outage.tries + 1, reason = reason }
  if not is_outage_shown then
    is_outage_shown = true
    messages.warn("not merging changes for now: " .. reason)
  end
  retry:start(RETRY_MS[math.min(outage.tries, #RETRY_MS)], 0, vim.schedule_wrap(M.connect))
end

local function start()
  local command, began = config.command("connect"), vim.uv.now()
  local ok, started = pcall(Connection.start, command, {
    notification = hear,
    is_busy = is_busy,
    after_batch = function()
      if connection and not M.is_settled() then
        connection:wait(SETTLE_MS, M.is_settled)
      end
    end,
    closed = function(reason)
      lost(reason, vim.uv.now() - began)
    end,
  })
  if not ok then
    return lost("cannot run " .. command[1], 0)
  end
  connection = started
  local capabilities = { general = { positionEncodings = { "utf-8" } }, experimental = { caret = vim.empty_dict() } }
  local params = {
    clientInfo = { name = "caretd.nvim" },
    capabilities = capabilities,
    initializationOptions = { watchFiles = true, hunks = true },
  }
  started:request("initialize", params, function(result, fault)
    M.daemon_version, outage.reason = assert(result, fault and fault.message).serverInfo.version, nil
    M.command_names = result.capabilities.experimental.caret.commands
    M.connect()
    -- A daemon that dies of the buffers never answers this.
    started:request("caret/status", vim.empty_dict(), function()
      if is_outage_shown then
        is_outage_shown = false
        messages.tell("merging changes again")
      end
    end)
  end)
  started:notify("initialized", vim.empty_dict())
end

---@param buf integer
local function open(buf)
  local file, content = files[buf], text.of(buf)
  if not file or not connection or not M.daemon_version or documents[buf] then
    return
  end
  refusals[buf] = File.fault(buf)
    or text.fault(content)
    or (file.encoding and M.is_daemon_old() and "this daemon does not read " .. file.encoding or nil)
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
  retry:stop()
  for _, buf in ipairs(vim.tbl_keys(files)) do
    if not documents[buf] and not refusals[buf] and api.nvim_buf_is_loaded(buf) then
      if not connection then
        start()
      end
      if not connection then
        return
      end
      open(buf)
    end
  end
end

--- Tries the daemon now, and the current buffer even if it was left to Neovim.
function M.reconnect()
  local current = api.nvim_get_current_buf()
  outage.tries, vim.b.caretd = 0, nil
  is_outage_shown = false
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
    documents[buf]:reloaded(file, not M.is_daemon_old())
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
