--- A buffer's file: what it last held, and Neovim's own checks on it.
---
--- Those checks stay on. They are only told to let a change pass once the buffer is known to contain it, so they are
--- back in force the moment that the daemon stops merging.
local api = vim.api
local config = require("caretd.config")
local text = require("caretd.text")

local UTF16 = { ["utf-16"] = "utf-16be", ["ucs-2"] = "utf-16be", ["utf-16le"] = "utf-16le", ["ucs-2le"] = "utf-16le" }
local BOM = "\239\187\191"

---@class caretd.File
---@field buf integer
---@field path string
---@field base string the file's text as last read, written or merged
---@field base_stamp? string the file's time and size just before that
---@field document? caretd.Document set while the daemon merges this file's changes
---@field private stamp? string the file's time and size as Neovim knows them; nil if there was no file
---@field private format? string its 'fileformat' when last seen
---@field private group integer
local File = {}
File.__index = File

---@param path string
---@return string?
local function stamp_of(path)
  local stat = vim.uv.fs_stat(path)
  return stat and table.concat({ stat.mtime.sec, stat.mtime.nsec, stat.size }, " ")
end

--- The file's text as the buffer would hold it, and its 'fileformat' if it has a line end.
---@param buf integer
---@return string?, string?
local function read(buf)
  local path = api.nvim_buf_get_name(buf)
  local handle = (vim.uv.fs_stat(path) or {}).type == "file" and io.open(path, "rb")
  if not handle then
    return nil
  end
  local bytes, encoding = handle:read("*a"), vim.bo[buf].fileencoding
  handle:close()
  if UTF16[encoding] or not text.is_utf8(bytes) then
    bytes = vim.iconv(bytes, UTF16[encoding] or "cp1252", "utf-8") or ""
  end
  bytes = vim.startswith(bytes, BOM) and bytes:sub(#BOM + 1) or bytes
  local format = ({ ["\r\n"] = "dos", ["\n"] = "unix", ["\r"] = "mac" })[bytes:match("\r?\n") or bytes:match("\r")]
  return (bytes:gsub("\r\n?", "\n")), format
end

--- Neovim falls back on Latin-1 where the daemon reads Windows-1252. They differ only in bytes 0x80 to 0x9F, which are
--- control codes in the first, and quotes, dashes and the euro in the second.
---@param buf integer
function File.prefer_windows_1252(buf)
  if vim.bo[buf].fileencoding ~= "latin1" or vim.bo[buf].modified then
    return
  end
  local content = text.of(buf)
  if not content:find("\194[\128-\159]") then
    vim.bo[buf].fileencoding, vim.bo[buf].modified = "cp1252", false
  elseif not content:find("\194[\129\141\143\144\157]") then -- Windows-1252 leaves these five undefined.
    api.nvim_buf_call(buf, function()
      vim.cmd("silent keepalt edit ++enc=cp1252")
    end)
  end
end

--- Why the daemon cannot share this kind of buffer, if it cannot.
---@param buf integer
---@return string?
function File.fault(buf)
  local options, path = vim.bo[buf], api.nvim_buf_get_name(buf)
  local encoding, max_bytes = options.fileencoding, config.get().max_bytes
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
  elseif
    not vim.list_contains({ "", "utf-8", "latin1", "cp1252" }, encoding) and not (UTF16[encoding] and options.bomb)
  then
    return "its encoding is " .. encoding
  end
end

--- For a buffer that was just read or written.
---@param buf integer
---@param is_written? boolean the file may have changed again since, but did hold the buffer's text
---@return caretd.File?, string? fault
function File.track(buf, is_written)
  local path, base = api.nvim_buf_get_name(buf), text.of(buf)
  local stamp, fault = stamp_of(path), text.fault(base)
  if fault or base:find("\0", 1, true) then
    return nil, fault or "it is binary"
  elseif not is_written and base ~= (read(buf) or "") then
    return nil, "its text was not the file's when it was read"
  end
  local self = setmetatable({ buf = buf, path = path, base = base, stamp = stamp, base_stamp = stamp }, File)
  self.format = vim.bo[buf].fileformat
  self.group = api.nvim_create_augroup("caretd.file." .. buf, {})
  api.nvim_create_autocmd("FileChangedShell", {
    group = self.group,
    buffer = buf,
    callback = function()
      -- Another editor's save changes no text, but may make this buffer an unmodified one.
      if self.document then
        self.document:refresh_if_changed()
      end
      local is_known = vim.v.fcs_reason ~= "deleted" and (self.document or self:holds_base())
      vim.v.fcs_choice = is_known and "" or vim.v.fcs_choice ~= "" and vim.v.fcs_choice or "ask"
    end,
  })
  return self
end

function File:forget()
  pcall(api.nvim_del_augroup_by_id, self.group)
end

---@return string?
function File:present_stamp()
  return stamp_of(self.path)
end

--- Whether Neovim would find the file changed.
---@return boolean
function File:has_changed()
  return stamp_of(self.path) ~= self.stamp
end

--- Whether writing would destroy nothing that the buffer has not seen.
---@return boolean
function File:holds_base()
  local content = read(self.buf)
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
          self.stamp = stamp_of(self.path)
          vim.cmd("silent! lockmarks keepalt write!")
        end
      end)
    end,
  })
  vim.o.eventignore = ""
  pcall(api.nvim_exec_autocmds, "User", { pattern = "CaretdAcknowledge", modeline = false })
  vim.o.eventignore = ignored
  api.nvim_del_autocmd(runner)
  api.nvim_del_autocmd(decoy)
end

--- The daemon shows no change of line ends, so a file that was converted would be converted back by :write.
function File:follow_line_ends()
  local options, _, format = vim.bo[self.buf], read(self.buf)
  if format and format ~= self.format and options.modifiable then
    self.format, options.fileformat = format, format
  end
end

--- The daemon has merged a file that held `base`, and the buffer has all of it.
---@param base string
---@param stamp? string
function File:merged(base, stamp)
  self.base, self.base_stamp = base, stamp
  self:follow_line_ends()
  -- For a file that appears after its buffer, Neovim asks no FileChangedShell handler before it prompts.
  if not self.stamp and self:holds_base() then
    self:acknowledge()
  end
  vim.bo[self.buf].modified = vim.bo[self.buf].fileformat ~= self.format or text.of(self.buf) ~= base
end

return File
