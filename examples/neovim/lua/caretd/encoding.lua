--- How a file's bytes become a buffer's text: encoding, byte order mark and line ends.
local api = vim.api
local text = require("caretd.text")
local M = {}

local UTF16 = { ["utf-16"] = "utf-16be", ["ucs-2"] = "utf-16be", ["utf-16le"] = "utf-16le", ["ucs-2le"] = "utf-16le" }
local MARKS = { ["utf-8"] = "\239\187\191", ["utf-16"] = "\254\255", ["utf-16le"] = "\255\254" }
local FORMATS = { ["\r\n"] = "dos", ["\n"] = "unix", ["\r"] = "mac" }

--- The values of the buffer's options that write a file as it is.
---@class caretd.Form
---@field fileencoding string
---@field bomb boolean
---@field fileformat? string nil if the file has no line end

---@param buf integer
---@return caretd.Form
function M.form(buf)
  local options = vim.bo[buf]
  local fileencoding = options.fileencoding == "" and "utf-8" or options.fileencoding
  return { fileencoding = fileencoding, bomb = options.bomb, fileformat = options.fileformat }
end

---@param buf integer
---@return string?
local function bytes_of(buf)
  local path = api.nvim_buf_get_name(buf)
  local handle = (vim.uv.fs_stat(path) or {}).type == "file" and io.open(path, "rb")
  if not handle then
    return nil
  end
  local bytes = handle:read("*a")
  handle:close()
  return bytes
end

--- The daemon's rule for a file whose encoding nobody has named.
---@param bytes string
---@return string fileencoding, boolean bomb
local function unnamed(bytes)
  for fileencoding, mark in pairs(MARKS) do
    if vim.startswith(bytes, mark) then
      return fileencoding, true
    end
  end
  return text.is_utf8(bytes) and "utf-8" or "cp1252", false
end

--- The encoding to name to the daemon. It is nil where the daemon's rule finds the same one, since that rule also
--- follows a tool that converts the file.
---@param buf integer
---@return string?
function M.name(buf)
  local own = M.form(buf).fileencoding
  if own ~= "utf-8" and own ~= unnamed(bytes_of(buf) or "") then
    return UTF16[own] or own
  end
end

--- The file's text as the buffer would hold it. It is nil if there is no file.
---@param buf integer
---@param name? string the encoding that was named to the daemon
---@return string?, caretd.Form?
function M.read(buf, name)
  local bytes = bytes_of(buf)
  if not bytes then
    return nil
  end
  local fileencoding, bomb = unnamed(bytes)
  if name and not bomb then
    fileencoding = name
  end
  local content = fileencoding == "utf-8" and bytes
    or vim.iconv(bytes, UTF16[fileencoding] or fileencoding, "utf-8")
    or ""
  content = bomb and content:sub(#MARKS["utf-8"] + 1) or content
  local fileformat = FORMATS[content:match("\r?\n") or content:match("\r")]
  return (content:gsub("\r\n?", "\n")), { fileencoding = fileencoding, bomb = bomb, fileformat = fileformat }
end

--- Neovim falls back on Latin-1 where the daemon reads Windows-1252. They differ only in bytes 0x80 to 0x9F, which are
--- control codes in the first, and quotes, dashes and the euro in the second.
---@param buf integer
---@return boolean whether only the option had to change
function M.prefer_windows_1252(buf)
  if vim.bo[buf].fileencoding ~= "latin1" or vim.bo[buf].modified or unnamed(bytes_of(buf) or "") ~= "cp1252" then
    return false
  end
  local content = text.of(buf)
  if not content:find("\194[\128-\159]") then
    vim.bo[buf].fileencoding = "cp1252"
    vim.bo[buf].modified = false
    return true
  elseif not content:find("\194[\129\141\143\144\157]") then -- Windows-1252 leaves these five undefined.
    api.nvim_buf_call(buf, function()
      vim.cmd("silent keepalt edit ++enc=cp1252")
    end)
  end
  return false
end

return M
