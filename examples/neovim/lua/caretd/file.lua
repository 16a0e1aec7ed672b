--- A buffer's file: what it last held, and Neovim's own checks on it.
---
--- Those checks stay on. They are only told to let a change pass once the buffer is known to contain it, so they are
--- back in force the moment that the daemon stops merging.
local api = vim.api
local config = require("caretd.config")
local encoding = require("caretd.encoding")
local text = require("caretd.text")

--- Milliseconds over which changes of a file are taken together.
local WATCH_MS = 50

---@class caretd.File
---@field buf integer
---@field path string
---@field base string the file's text as last read, written or merged
---@field base_stamp? string the file's time and size just before that
---@field document? caretd.Document set while the daemon merges this file's changes
---@field encoding? string the encoding to name to the daemon
---@field was_shared? boolean a daemon has had this buffer since it was read
---@field is_undecodable? boolean the daemon has left the file's last change alone
---@field private stamp? string the file's time and size as Neovim knows them; nil if there was no file
---@field private form caretd.Form as last seen
---@field private group integer
local File = {}
File.__index = File

--- True during the :write of `acknowledge`.
File.is_acknowledging = false

---@param path string
---@return string?
function File.stamp_of(path)
  local stat = vim.uv.fs_stat(path)
  return stat and table.concat({ stat.mtime.sec, stat.mtime.nsec, stat.size }, " ")
end

--- Why the daemon cannot share this kind of buffer, if it cannot.
---@param buf integer
---@return string?
function File.fault(buf)
  local options, path = vim.bo[buf], api.nvim_buf_get_name(buf)
  local max_bytes = config.get().max_bytes
  if vim.b[buf].caretd == false then
    return "b:caretd is false"
  elseif
    options.buftype ~= ""
    or path:sub(1, 1) ~= "/"
    or (vim.uv.fs_stat(path) or { type = "file" }).type ~= "file"
  then
    return "it is not a file"
  elseif options.binary then
    return "it is binary"
  elseif api.nvim_buf_get_offset(buf, api.nvim_buf_line_count(buf)) > max_bytes then
    return ("it is larger than %d bytes"):format(max_bytes)
  end
end

--- For a buffer that was just read or written.
---@param buf integer
---@param is_written? boolean the file may have changed again since, but did hold the buffer's text
---@return caretd.File?, string? fault
function File.track(buf, is_written)
  local path, base = api.nvim_buf_get_name(buf), text.of(buf)
  local stamp, fault = File.stamp_of(path), text.fault(base)
  local name = encoding.name(buf)
  if fault or base:find("\0", 1, true) then
    return nil, fault or "it is binary"
  end
  local on_disk = is_written and base or encoding.read(buf, name) or ""
  -- Text recovered from a swap file is unsaved typing.
  if base ~= on_disk and not vim.bo[buf].modified then
    return nil, "its text was not the file's when it was read"
  end
  base = on_disk
  local self = setmetatable({ buf = buf, path = path, base = base, stamp = stamp, base_stamp = stamp }, File)
  self.encoding = name
  self.form = encoding.form(buf)
  self:listen()
  return self
end

--- Starts again after `forget`, under the name that the buffer has now.
function File:renamed()
  self.path = api.nvim_buf_get_name(self.buf)
  self.base_stamp = nil
  self:listen()
  self:acknowledge()
end

---@package
function File:listen()
  local buf = self.buf
  self.group = api.nvim_create_augroup("caretd.file." .. buf, {})
  -- A buffer-local autocommand would take `:write other` too. Where this pattern fails, Neovim writes by itself.
  api.nvim_create_autocmd("BufWriteCmd", {
    group = self.group,
    pattern = self.path:gsub("[][{}*,$~\\]", "?"),
    nested = true,
    -- Only an interrupt keeps Neovim from taking a refused write for done, and one raised in Lua does not reach it.
    command = "if !v:lua.require'caretd.write'.run() | call interrupt() | endif",
  })
  api.nvim_create_autocmd("FileChangedShell", {
    group = self.group,
    buffer = buf,
    callback = function()
      -- Another editor's save changes no text, but may make this buffer an unmodified one.
      if self.document then
        self.document:refresh_if_changed()
      end
      local is_known = vim.v.fcs_reason ~= "deleted"
        and (self.document and not self.is_undecodable or self:holds_base())
      vim.v.fcs_choice = is_known and "" or vim.v.fcs_choice ~= "" and vim.v.fcs_choice or "ask"
    end,
  })
end

function File:forget()
  pcall(api.nvim_del_augroup_by_id, self.group)
end

---@return string?
function File:present_stamp()
  return File.stamp_of(self.path)
end

--- Whether Neovim would find the file changed.
---@return boolean
function File:has_changed()
  return File.stamp_of(self.path) ~= self.stamp
end

--- Whether the file holds nothing new: only its base, or the buffer's text.
---@return boolean
function File:is_familiar()
  local content = encoding.read(self.buf, self.encoding)
  return content == self.base or content == text.of(self.buf)
end

--- Whether writing would destroy nothing that the buffer has not seen.
---@return boolean
function File:holds_base()
  local content = encoding.read(self.buf, self.encoding)
  return content == self.base or (content == "" and self.document ~= nil)
end

--- Makes Neovim take the file as it is now for the one that it read. There is no function for that, but it happens
--- after a :write that a BufWriteCmd has taken over, and this one writes nothing.
function File:acknowledge()
  local ignored = vim.o.eventignore
  local decoy = api.nvim_create_autocmd("BufWriteCmd", { buffer = self.buf, callback = function() end })
  -- From a nested autocommand the decoy is sure to run. Where autocommands are blocked, nothing runs at all.
  local runner = api.nvim_create_autocmd("User", {
    pattern = "CaretdAcknowledge",
    nested = true,
    callback = function()
      api.nvim_buf_call(self.buf, function()
        if vim.fn.exists("&eventignorewin") == 0 or vim.wo.eventignorewin == "" then
          self.stamp = File.stamp_of(self.path)
          vim.cmd("silent! lockmarks keepalt write!")
        end
      end)
    end,
  })
  vim.o.eventignore = ""
  File.is_acknowledging = true
  pcall(api.nvim_exec_autocmds, "User", { pattern = "CaretdAcknowledge", modeline = false })
  File.is_acknowledging = false
  vim.o.eventignore = ignored
  api.nvim_del_autocmd(runner)
  api.nvim_del_autocmd(decoy)
end

--- Whether the user has asked for another encoding, byte order mark or line end than the file has.
---@return boolean
function File:is_converted()
  return not vim.deep_equal(self.form, encoding.form(self.buf))
end

--- Takes over a tool's change of encoding, byte order mark or line ends, which Neovim's own :write would undo. If the
--- buffer has all of the file, no :write will ask, not even one that raises no events.
function File:catch_up()
  local options, stamp = vim.bo[self.buf], self:present_stamp()
  local content, form = encoding.read(self.buf, self.encoding)
  if content ~= self.base or not form then
    return
  end
  local modifiable = options.modifiable
  options.modifiable = true
  for name, value in pairs(form) do
    if value ~= self.form[name] and not (name == "fileencoding" and self.encoding and not form.bomb) then
      self.form[name] = value
      options[name] = value
    end
  end
  options.modifiable = modifiable
  -- A write since the reading is not in the buffer.
  if self:has_changed() and stamp == self:present_stamp() then
    self:acknowledge()
  end
end

--- The daemon has merged a file that held `base`, and the buffer has all of it.
---@param base string
---@param stamp? string
function File:merged(base, stamp)
  self.base = base
  self.base_stamp = stamp
  self:catch_up()
  vim.bo[self.buf].modified = self:is_converted() or text.of(self.buf) ~= base
end

--- Calls `on_change` after the file was written. The daemon says nothing of a write that changes no text, such as
--- another editor's save, an autosave or a conversion.
---@param on_change fun()
---@return uv.uv_fs_event_t close it to stop
function File:watch(on_change)
  local path = vim.uv.fs_realpath(self.path) or self.path
  local watcher = assert(vim.uv.new_fs_event())
  local is_due = false
  local function look()
    is_due = false
    if not watcher:is_closing() and api.nvim_buf_is_loaded(self.buf) then
      on_change()
    end
  end
  watcher:start(vim.fs.dirname(path), {}, function(_, name)
    if name == vim.fs.basename(path) and not is_due then
      is_due = true
      vim.defer_fn(look, WATCH_MS)
    end
  end)
  return watcher
end

return File
