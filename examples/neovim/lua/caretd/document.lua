--- One buffer and the daemon's document. It follows "Writing an extension" in the protocol's manual.
local api = vim.api
local Changes = require("caretd.changes")
local daemon = require("caretd.daemon")
local File = require("caretd.file")
local flash = require("caretd.flash")
local hunks = require("caretd.hunks")
local messages = require("caretd.messages")
local text = require("caretd.text")
local Views = require("caretd.views")

--- One counter for all buffers, so that no reopening repeats a version.
local last_version = 0

---@class caretd.Document
---@field buf integer
---@field uri string
---@field file caretd.File
---@field views caretd.Views
---@field is_open boolean an opening has been sent, and has not failed
---@field is_confirmed boolean and the daemon has answered it
---@field reason? string why it is not open
---@field review {hunks: caretd.Hunk[], conflicts: integer?, warning: string?} as last told
---@field is_slow? boolean the daemon has let a key wait in vain
---@field private changes? caretd.Changes
---@field private version integer
---@field private opening integer the version of the last opening
---@field private applied integer
---@field private autoread boolean? the buffer's own value
---@field private was_shared? boolean
---@field private is_due boolean
local Document = {}
Document.__index = Document

---@param buf integer
---@return caretd.Document
function Document.new(buf)
  local self = { buf = buf, uri = vim.uri_from_bufnr(buf), file = File.track(buf), review = { hunks = {} } }
  return setmetatable(self, Document)
end

--- Sends the buffer's text, to be merged with whatever has become of the file.
function Document:open()
  local buf, file = self.buf, self.file
  local fault = File.fault(buf)
  local content = fault and "" or text.of(buf)
  if content:find("%z") then
    fault = "it is binary"
  elseif not text.is_utf8(content) then
    fault = "it is not valid UTF-8"
  end
  if fault or not daemon.start() then
    return self:close(fault or daemon.fault)
  elseif not self.is_open then
    self.autoread, self.views = api.nvim_get_option_value("autoread", { buf = buf }), Views.new(self)
    self.is_open, vim.bo[buf].autoread = true, false
  end
  self:track()
  last_version = last_version + 1
  local version = last_version
  self:request("caret/open", {
    text = content,
    finalEol = text.ends_with_newline(buf),
    modified = vim.bo[buf].modified,
    readAt = file.read_at,
    version = version,
    encoding = file.form.encoding,
    fileEol = file.form.eol,
    journal = vim.bo[buf].swapfile,
  }, function(_, error)
    if self.is_open and self.opening == version then
      self:opened(error)
    end
  end)
  self.version, self.opening, self.applied, self.review = version, version, 0, { hunks = {} }
  hunks.draw(buf, {})
  self.views:invalidate()
  self.views:report(true)
end

---@private
---@param error? caretd.Error
function Document:opened(error)
  if error and (error.data or {}).reason == "disconnected" then
    return self:detach(error.message)
  elseif error then
    return self:give_up(error.message)
  end
  self.is_confirmed, self.file.is_merging, self.reason = true, true, nil
  if not self.was_shared then
    self.was_shared = true
    self:offer_recovery()
  end
  api.nvim_exec_autocmds("User", { pattern = "CaretdAttach", data = { buf = self.buf }, modeline = false })
end

--- Neovim's own question about a swap file has come before this, and what it recovered is not offered again.
function Document:offer_recovery()
  self:request("caret/recoverable", {}, function(result)
    if result and result.texts[1] then
      messages.warn(result.texts[1].notice .. "; see :Caretd recover")
    end
  end)
end

---@private
function Document:track()
  if self.changes then
    self.changes.is_stopped = true
  end
  self.changes = Changes.track(self.buf, function()
    self:report_soon()
  end, function()
    self.file.read_at = os.time() * 1000
    self:open()
  end)
end

--- Leaves the buffer to Neovim until it is opened again.
---@param reason? string
function Document:detach(reason)
  local was_open = self.is_open
  self.is_open, self.is_confirmed, self.file.is_merging, self.reason = false, false, false, reason
  self.review = { hunks = {} }
  if was_open then
    self.changes.is_stopped = true
  end
  if was_open and api.nvim_buf_is_valid(self.buf) then
    hunks.draw(self.buf, {})
    api.nvim_buf_call(self.buf, function()
      vim.cmd(self.autoread == nil and "set autoread<" or self.autoread and "setlocal autoread" or "")
    end)
    api.nvim_exec_autocmds("User", { pattern = "CaretdDetach", data = { buf = self.buf }, modeline = false })
  end
end

---@param reason? string
function Document:close(reason)
  if self.opening then
    self:notify("textDocument/didClose", {})
  end
  self.opening = nil
  self:detach(reason)
end

---@private
---@param reason string
function Document:give_up(reason)
  self:close(reason)
  messages.warn(("%s is left to Neovim: %s"):format(vim.fs.basename(self.file.path), reason))
end

--- Sends the changes made here. Whatever else is sent or received comes after this.
function Document:flush()
  local change = self.is_open and api.nvim_buf_is_loaded(self.buf) and self.changes:take()
  if change and not text.is_utf8(change.text) then
    self:give_up("it is not valid UTF-8")
  elseif change then
    last_version = last_version + 1
    self.version = last_version
    self:notify("textDocument/didChange", { contentChanges = { change }, check = text.check(self.buf) })
    self.views:invalidate()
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
  daemon.request(method, params, answer)
end

---@param method string
---@param params table
function Document:notify(method, params)
  params.textDocument, params.applied = { uri = self.uri, version = self.version }, self.applied
  daemon.notify(method, params)
end

---@private
---@param change {edits: lsp.TextEdit[], finalEol: boolean, source: string}
function Document:apply(change)
  local options = vim.bo[self.buf]
  local modifiable, readonly = options.modifiable, options.readonly
  self.views:carry(function()
    options.modifiable, options.readonly = true, false
    local ok, fault = pcall(text.apply, self.buf, change)
    options.modifiable, options.readonly = modifiable, readonly
    assert(ok, fault)
    self.changes:forget()
    self.applied = self.applied + 1
  end)
  if change.source ~= "command" then
    flash.show(self.buf, change.edits)
  end
end

--- Takes a notification about this document. One that was meant for an earlier text is dropped, and comes again.
---@param method string
---@param params table
function Document:hear(method, params)
  if method == "caret/outOfSync" and self.opening and api.nvim_buf_is_loaded(self.buf) then
    return self:open()
  end
  self:flush()
  if not self.is_open or not api.nvim_buf_is_loaded(self.buf) then
    return
  end
  local is_current = params.version == self.version
  if method == "caret/didChangeHunks" then
    self.review = params
    if params.notice then
      messages.warn(params.notice .. "; see :Caretd show")
    end
    if is_current or #params.hunks == 0 then
      hunks.draw(self.buf, params.hunks)
    end
  elseif is_current and method == "caret/didChange" then
    self:apply(params)
  elseif is_current and method == "caret/didChangeState" then
    self.file:follow(params)
  elseif is_current and (method == "caret/revealRange" or method == "caret/didChangeViewport") then
    self.views:note_scroll(params)
  end
end

return Document
