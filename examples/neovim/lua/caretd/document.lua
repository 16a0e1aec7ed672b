--- One buffer's opening on one connection. It follows "Typing while changes arrive" in the protocol's manual.
local api = vim.api
local flash = require("caretd.flash")
local hunks = require("caretd.hunks")
local recovery = require("caretd.recovery")
local text = require("caretd.text")
local Tracker = require("caretd.tracker")
local Views = require("caretd.views")

--- One counter for all buffers, so that no reopening repeats a version.
local last_version = 0

---@class caretd.Document
---@field buf integer
---@field uri string
---@field file caretd.File
---@field views caretd.Views
---@field is_open boolean not yet closed
---@field is_confirmed boolean the daemon has answered the opening
---@field opened_at integer milliseconds since 1970
---@field hunks caretd.Hunk[] as last told
---@field refreshes integer how many are unanswered
---@field private connection caretd.Connection
---@field private tracker caretd.Tracker
---@field private version integer
---@field private applied integer
---@field private autoread boolean? the buffer's own value
---@field private watcher uv.uv_fs_event_t
---@field private is_due boolean
---@field private is_refresh_due? boolean another is to follow those that are unanswered
---@field private is_behind boolean a change was dropped, and has yet to come again
---@field private give_up fun(reason: string)
local Document = {}
Document.__index = Document

---@param file caretd.File
---@param connection caretd.Connection
---@param give_up fun(reason: string) called if the daemon cannot have this buffer
---@return caretd.Document
function Document.open(file, connection, give_up)
  local buf = file.buf
  local self = setmetatable({ buf = buf, file = file, connection = connection, give_up = give_up }, Document)
  self.uri = vim.uri_from_bufnr(buf)
  self.is_open = true
  self.opened_at = recovery.now()
  self.refreshes = 0
  self.hunks = {}
  self.views = Views.new(self)
  self.autoread = api.nvim_get_option_value("autoread", { buf = buf })
  self.watcher = file:watch(function()
    if self.file:present_stamp() ~= self.file.base_stamp and self.file:is_familiar() then
      self:refresh_if_changed()
    end
  end)
  self:introduce()
  return self
end

--- Sends the buffer's text, to be merged with whatever has become of its base.
---@private
function Document:introduce()
  last_version = last_version + 1
  self.version = last_version
  self.applied = 0
  self.is_behind = false
  self:track()
  vim.bo[self.buf].autoread = false
  local params = {
    uri = self.uri,
    text = self.tracker:text(),
    baseText = self.file.base,
    version = self.version,
    eol = "\n",
    encoding = self.file.encoding,
    journal = vim.bo[self.buf].swapfile,
    resumes = recovery.outlived[self.uri],
  }
  self.connection:request("caret/open", params, function(_, fault)
    if self.is_open and fault then
      self.give_up(fault.message)
    elseif self.is_open then
      self.is_confirmed = true
      recovery.outlived[self.uri] = nil
      self.file.document = self
      self:refresh_if_changed()
      -- A buffer that has outlived its daemon is newer than what that left in the journal.
      if not self.file.was_shared then
        self.file.was_shared = true
        recovery.offer(self)
      end
      api.nvim_exec_autocmds("User", { pattern = "CaretdAttach", data = { buf = self.buf }, modeline = false })
    end
  end)
  self.views:invalidate()
  self.views:report(true)
end

---@private
function Document:track()
  self.tracker = Tracker.start(self.buf, function()
    self:report_soon()
  end)
end

function Document:close()
  self.is_open, self.file.document = false, nil
  self.tracker:stop()
  self.watcher:close()
  self.connection:notify("textDocument/didClose", { textDocument = { uri = self.uri } })
  if api.nvim_buf_is_valid(self.buf) then
    hunks.draw(self.buf, {})
    api.nvim_buf_call(self.buf, function()
      vim.cmd(self.autoread == nil and "set autoread<" or self.autoread and "setlocal autoread" or "")
    end)
    api.nvim_exec_autocmds("User", { pattern = "CaretdDetach", data = { buf = self.buf }, modeline = false })
  end
end

---@private
---@param changes lsp.TextDocumentContentChangeEvent[]
function Document:send(changes)
  for _, change in ipairs(changes) do
    local fault = text.fault(change.text)
    if fault then
      return self.give_up(fault)
    end
  end
  last_version = last_version + 1
  self.version = last_version
  local document = { uri = self.uri, version = self.version }
  self.connection:notify(
    "textDocument/didChange",
    { textDocument = document, contentChanges = changes, applied = self.applied }
  )
  self.views:invalidate()
  -- Undo calls a text unmodified if it once was the file's, though the file has moved on.
  if not vim.bo[self.buf].modified and self.tracker:text() ~= self.file.base then
    vim.bo[self.buf].modified = true
  end
end

--- Sends the changes made here. Whatever else is sent or received comes after this.
---@param verify? boolean
function Document:flush(verify)
  local changes = self.is_open and api.nvim_buf_is_loaded(self.buf) and self.tracker:take(verify) or {}
  if #changes > 0 then
    self:send(changes)
  end
end

--- Reports text and views as soon as Neovim has finished what it is doing.
function Document:report_soon()
  if not self.is_due then
    self.is_due = true
    vim.schedule(function()
      self.is_due = false
      self:report()
    end)
  end
end

---@param with_marks? boolean
function Document:report(with_marks)
  self:flush()
  if self.is_open and api.nvim_buf_is_loaded(self.buf) then
    self.views:report(with_marks)
  end
end

---@param method string
---@param params table
---@param answer? caretd.Answer
function Document:request(method, params, answer)
  params.uri, params.applied = self.uri, self.applied
  self.connection:request(method, params, answer)
end

--- Has the daemon merge the file now, and learns what text that was.
---@param done? caretd.Answer
---@param params? { saving?: boolean, guard?: boolean } those of caret/refresh
function Document:refresh(done, params)
  self:flush()
  local file, version, stamp = self.file, self.version, self.file:present_stamp()
  self.refreshes = self.refreshes + 1
  self:request("caret/refresh", params or {}, function(result, fault)
    self.refreshes = self.refreshes - 1
    file.is_undecodable = fault ~= nil
    self:flush()
    local has_all = self.is_open
      and api.nvim_buf_is_loaded(self.buf)
      and file == self.file
      and (version == self.version or not self.is_behind)
    if has_all and result and result.baseText then
      file:merged(result.baseText, stamp)
    end
    if done then
      done(result, fault)
    end
    if self.is_refresh_due and self.refreshes == 0 then
      self.is_refresh_due = false
      self:refresh_if_changed()
    end
  end)
end

--- Each answer carries the whole file, so all the changes that come while one is awaited share the next.
function Document:refresh_if_changed()
  if self.refreshes > 0 then
    self.is_refresh_due = true
  elseif self.is_open and self.file:present_stamp() ~= self.file.base_stamp then
    self:refresh()
  end
end

--- The buffer was read from its file again, as by :edit!. The daemon has taken back what was typed here, so what it
--- has more is other people's.
---@param file caretd.File
function Document:reloaded(file)
  self.file, file.document = file, self.is_confirmed and self or nil
  self.tracker:stop()
  self:introduce()
end

--- The file has the buffer's text, or had it a moment ago.
function Document:saved_by_daemon()
  self.file.base = self.tracker:text()
  self:refresh()
end

---@param file caretd.File
function Document:saved(file)
  self.file, file.document = file, self.is_confirmed and self or nil
  self:flush(true)
  self.connection:notify("textDocument/didSave", { textDocument = { uri = self.uri }, applied = self.applied })
end

---@private
---@param change {edits: lsp.TextEdit[], source: string}
function Document:apply(change)
  local options = vim.bo[self.buf]
  local modifiable, readonly = options.modifiable, options.readonly
  self.views:carry(function()
    options.modifiable, options.readonly = true, false
    local ok, fault = pcall(self.tracker.apply, self.tracker, change.edits)
    options.modifiable, options.readonly = modifiable, readonly
    assert(ok, fault)
    self.applied, self.is_behind = self.applied + 1, false
  end)
  if change.source == "discard" then
    self:refresh()
  else
    self:refresh_if_changed()
  end
  if change.source ~= "command" then
    flash.show(self.buf, change.edits)
  end
end

--- Takes a notification about this document. One that was meant for an earlier text is dropped, and comes again.
---@param method string
---@param params table
function Document:hear(method, params)
  self:flush()
  self.hunks = method == "caret/didChangeHunks" and params.hunks or self.hunks
  if not self.is_open or not api.nvim_buf_is_loaded(self.buf) then
    return
  end
  local is_current = params.version == self.version
  if method == "caret/didChange" and is_current then
    self:apply(params)
  elseif method == "caret/didChange" then
    self.is_behind = true
  elseif method == "caret/didChangeFile" then
    self:refresh()
  elseif method == "caret/didChangeHunks" then
    hunks.announce(self.buf, params.hunks)
    if is_current or #params.hunks == 0 then
      hunks.draw(self.buf, params.hunks)
    end
  elseif is_current and (method == "caret/revealRange" or method == "caret/didChangeViewport") then
    self.views:note_scroll(params)
  end
end

return Document
