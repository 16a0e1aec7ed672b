--- A buffer's file, and Neovim's own checks on it.
---
--- Those checks stay on. They are only told to let a change pass once the daemon says that the buffer contains it, so
--- they are back in force the moment that the daemon stops merging.
local api = vim.api
local config = require("caretd.config")

local LINE_ENDS = { dos = "\r\n", unix = "\n", mac = "\r" }
local FORMATS = { ["\r\n"] = "dos", ["\n"] = "unix", ["\r"] = "mac" }

--- How a file is written, as the protocol has it.
---@class caretd.Form
---@field encoding string
---@field bom boolean
---@field eol? string
---@field fault? string

---@class caretd.File
---@field buf integer
---@field path string
---@field read_at? integer when the buffer's text was the file's, in milliseconds since 1970
---@field form caretd.Form the buffer's options, as long as the user has not changed them
---@field is_merging? boolean the daemon merges this file's changes
---@field package told? caretd.Form
---@field private known? table the file's size and time as Neovim knows them, if the buffer has all of that file
---@field private group integer
local File = {}
File.__index = File

--- True during the :write of `acknowledge`.
File.is_acknowledging = false

---@return integer milliseconds since 1970
function File.now()
  local time = assert(vim.uv.clock_gettime("realtime"))
  return time.sec * 1000 + math.floor(time.nsec / 1e6)
end

---@param path string
---@return table?
function File.stamp_of(path)
  local stat = vim.uv.fs_stat(path)
  return stat and { size = stat.size, seconds = stat.mtime.sec, nanoseconds = stat.mtime.nsec }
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

---@param buf integer
---@return caretd.File
function File.track(buf)
  local self = setmetatable({ buf = buf, path = api.nvim_buf_get_name(buf) }, File)
  self.form = self:options()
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
      local is_known = vim.v.fcs_reason ~= "deleted" and self.is_merging and not (self.told or {}).fault
      vim.v.fcs_choice = is_known and "" or vim.v.fcs_choice ~= "" and vim.v.fcs_choice or "ask"
    end,
  })
  return self
end

function File:forget()
  pcall(api.nvim_del_augroup_by_id, self.group)
end

--- Neovim has just read or written it.
---@param time? integer
function File:was_read(time)
  self.read_at, self.form, self.told, self.known = time, self:options(), nil, nil
end

---@return caretd.Form
function File:options()
  local options = vim.bo[self.buf]
  local encoding = options.fileencoding == "" and "utf-8" or options.fileencoding
  return { encoding = encoding, bom = options.bomb, eol = LINE_ENDS[options.fileformat] }
end

--- What the user has changed of the encoding, the byte order mark and the line ends.
---@return table
function File:conversion()
  local now, changed = self:options(), {}
  if now.encoding ~= self.form.encoding or now.bom ~= self.form.bom then
    changed.encoding, changed.bom = now.encoding, now.bom
  end
  changed.eol = now.eol ~= self.form.eol and now.eol or nil
  return changed
end

--- Whether the buffer is known to have all that the file holds now.
---@return boolean
function File:is_merged()
  return vim.deep_equal(self.known, File.stamp_of(self.path))
end

--- Makes Neovim take the file as it is now for the one that it read. There is no function for that, but it happens
--- after a :write that a BufWriteCmd has taken over, and this one writes nothing.
---@private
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
          self.known = File.stamp_of(self.path)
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

--- Takes a `caret/didChangeState` for the buffer's present text.
---@param state {saved: boolean, file: caretd.Form, stamp: table?}
function File:follow(state)
  local options = vim.bo[self.buf]
  if not vim.deep_equal(state.file, self.told) and next(self:conversion()) == nil then
    local modifiable = options.modifiable
    options.modifiable = true
    options.fileencoding = state.file.encoding:lower():gsub("^windows%-", "cp")
    options.bomb = state.file.bom
    options.fileformat, options.modifiable = FORMATS[state.file.eol] or options.fileformat, modifiable
    self.form = self:options()
  end
  self.told = state.file
  if state.stamp and not self:is_merged() and vim.deep_equal(state.stamp, File.stamp_of(self.path)) then
    self:acknowledge()
  end
  local is_modified = not state.saved or next(self:conversion()) ~= nil
  if options.modified ~= is_modified then
    options.modified = is_modified
  end
end

return File
