--- Between a buffer's lines and the daemon's text, in which lines end with LF and columns count UTF-8 bytes.
local api = vim.api
local M = {}

---@param line integer
---@param character integer
---@return lsp.Position
function M.position(line, character)
  return { line = line, character = character }
end

---@param a lsp.Position
---@param b lsp.Position
---@return boolean
function M.is_before(a, b)
  return a.line < b.line or (a.line == b.line and a.character < b.character)
end

--- Where `text` ends if it starts at `start`.
---@param start lsp.Position
---@param text string
---@return lsp.Position
function M.after(start, text)
  local line, line_start = start.line, -start.character
  for index in text:gmatch("()\n") do
    line, line_start = line + 1, index --[[@as integer]]
  end
  return M.position(line, #text - line_start)
end

---@param buf integer
---@param line integer
---@return string
function M.line(buf, line)
  return api.nvim_buf_get_lines(buf, line, line + 1, false)[1] or ""
end

--- The nearest position that the buffer has. The text has one more, after its final line end.
---@param buf integer
---@param position lsp.Position
---@return lsp.Position
function M.clamp(buf, position)
  local line = math.min(position.line, api.nvim_buf_line_count(buf) - 1)
  local length = #M.line(buf, line)
  return M.position(line, line < position.line and length or math.min(position.character, length))
end

--- The byte offset of a position in the text.
---@param buf integer
---@param position lsp.Position
---@return integer
function M.offset(buf, position)
  return api.nvim_buf_get_offset(buf, position.line) + position.character
end

--- An empty file and a single blank line show alike, and differ only in what they would write.
---@param buf integer
---@return boolean
function M.ends_with_newline(buf)
  if not vim.bo[buf].endofline then
    return false
  end
  return api.nvim_buf_get_offset(buf, api.nvim_buf_line_count(buf)) > 1
    or api.nvim_buf_call(buf, vim.fn.wordcount).bytes > 0
end

---@param lines string[]
---@param ends_with_newline boolean
---@return string
function M.join(lines, ends_with_newline)
  return table.concat(lines, "\n") .. (ends_with_newline and "\n" or "")
end

---@param buf integer
---@return string
function M.of(buf)
  return M.join(api.nvim_buf_get_lines(buf, 0, -1, true), M.ends_with_newline(buf))
end

---@param byte integer?
local function continues(byte)
  return byte ~= nil and byte >= 0x80 and byte < 0xC0
end

---@param text string
---@return boolean
function M.is_utf8(text)
  local index = text:find("[\128-\255]")
  while index do
    local lead, second = text:byte(index, index + 1)
    local length = lead >= 0xF0 and 4 or lead >= 0xE0 and 3 or 2
    local low = lead == 0xE0 and 0xA0 or lead == 0xF0 and 0x90 or 0x80
    local high = lead == 0xED and 0x9F or lead == 0xF4 and 0x8F or 0xBF
    if lead < 0xC2 or lead > 0xF4 or not second or second < low or second > high then
      return false
    end
    if (length > 2 and not continues(text:byte(index + 2))) or (length > 3 and not continues(text:byte(index + 3))) then
      return false
    end
    index = text:find("[\128-\255]", index + length)
  end
  return true
end

--- Why the daemon would read this text otherwise than Neovim does, if it would.
---@param text string
---@return string?
function M.fault(text)
  if text:find("\r", 1, true) then
    return "it has mixed line ends"
  end
  return not M.is_utf8(text) and "it is not valid UTF-8" or nil
end

--- The smallest change from `old` to `new`, which both begin at the start of line `first`.
---@param first integer
---@param old string
---@param new string
---@param hint? integer a byte offset at which the change is taken to start, if it could (an "a" typed into "aa")
---@return lsp.TextDocumentContentChangePartial
function M.difference(first, old, new, hint)
  local shortest, head, tail = math.min(#old, #new), 0, 0
  while head < shortest and old:byte(head + 1) == new:byte(head + 1) do
    head = head + 1
  end
  while tail < shortest and old:byte(#old - tail) == new:byte(#new - tail) do
    tail = tail + 1
  end
  if hint and hint < head and hint + tail >= shortest then
    head = hint
  end
  while head > 0 and (continues(old:byte(head + 1)) or continues(new:byte(head + 1))) do
    head = head - 1
  end
  tail = math.min(tail, shortest - head)
  while tail > 0 and continues(old:byte(#old - tail + 1)) do
    tail = tail - 1
  end
  local start = M.after(M.position(first, 0), old:sub(1, head))
  local range = { start = start, ["end"] = M.after(start, old:sub(head + 1, #old - tail)) }
  return { range = range, text = new:sub(head + 1, #new - tail) }
end

---@param text string
---@return string[]
local function split(text)
  return vim.split(text, "\n", { plain = true })
end

--- An edit that reaches the end of the text also decides whether that is a line end, which Neovim keeps as an option.
---@param buf integer
---@param start lsp.Position
---@param text string
local function replace_tail(buf, start, text)
  local count = api.nvim_buf_line_count(buf)
  local ends_with_newline = text:sub(-1) == "\n"
  local lines = split(ends_with_newline and text:sub(1, -2) or text)
  if text == "" and start.character == 0 then
    api.nvim_buf_set_lines(buf, start.line, -1, true, {})
    ends_with_newline = true
  elseif start.line == count then
    api.nvim_buf_set_lines(buf, count, count, true, lines)
  else
    local length = #M.line(buf, count - 1)
    local is_blank = start.line == count - 1 and start.character == length and text == "\n"
    if not is_blank or vim.bo[buf].endofline then
      api.nvim_buf_set_text(buf, start.line, start.character, count - 1, length, lines)
    end
  end
  vim.bo[buf].endofline = ends_with_newline
end

---@param buf integer
function M.close_undo_step(buf)
  api.nvim_buf_call(buf, function()
    vim.cmd("noautocmd let &l:undolevels = &l:undolevels")
  end)
end

--- Applies ascending edits as one undo step.
---@param buf integer
---@param edits lsp.TextEdit[]
function M.apply(buf, edits)
  M.close_undo_step(buf)
  for index = #edits, 1, -1 do
    local start, stop, text = edits[index].range.start, edits[index].range["end"], edits[index].newText
    local last = api.nvim_buf_line_count(buf) - 1
    local is_tail = stop.line > last
      or (stop.line == last and stop.character == #M.line(buf, last) and not M.ends_with_newline(buf))
    if is_tail then
      replace_tail(buf, start, text)
    else
      api.nvim_buf_set_text(buf, start.line, start.character, stop.line, stop.character, split(text))
    end
  end
  M.close_undo_step(buf)
end

--- Where a position at or after `old` lies once `old` has moved to `new`.
---@param position lsp.Position
---@param old lsp.Position
---@param new lsp.Position
---@return lsp.Position
local function shifted(position, old, new)
  local shift = position.line == old.line and new.character - old.character or 0
  return M.position(position.line + new.line - old.line, position.character + shift)
end

--- Where the new text of each of these ascending edits lies once all are applied.
---@param edits lsp.TextEdit[]
---@return lsp.Range[]
function M.landed(edits)
  local ranges, old_end, new_end = {}, M.position(0, 0), M.position(0, 0)
  for index, edit in ipairs(edits) do
    local start = shifted(edit.range.start, old_end, new_end)
    old_end, new_end = edit.range["end"], M.after(start, edit.newText)
    ranges[index] = { start = start, ["end"] = new_end }
  end
  return ranges
end

return M
