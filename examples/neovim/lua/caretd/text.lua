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

---@param buf integer
---@return string
function M.of(buf)
  return table.concat(api.nvim_buf_get_lines(buf, 0, -1, true), "\n") .. (M.ends_with_newline(buf) and "\n" or "")
end

--- By this the daemon sees whether it has the buffer's text.
---@param buf integer
---@param is_thorough? boolean
---@return table
function M.check(buf, is_thorough)
  local last = api.nvim_buf_line_count(buf) - 1
  local length = api.nvim_buf_get_offset(buf, last) + #M.line(buf, last) + (M.ends_with_newline(buf) and 1 or 0)
  local whole = is_thorough and M.of(buf)
  return { lines = last + 1, length = length, sha256 = whole and not whole:find("%z") and vim.fn.sha256(whole) or nil }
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

---@param buf integer
function M.close_undo_step(buf)
  api.nvim_buf_call(buf, function()
    vim.cmd("noautocmd let &l:undolevels = &l:undolevels")
  end)
end

--- Applies a `caret/didChange` as one undo step.
---@param buf integer
---@param change {edits: lsp.TextEdit[], finalEol: boolean}
function M.apply(buf, change)
  M.close_undo_step(buf)
  for index = #change.edits, 1, -1 do
    local edit = change.edits[index]
    local start, stop, lines = edit.range.start, edit.range["end"], vim.split(edit.newText, "\n", { plain = true })
    api.nvim_buf_set_text(buf, start.line, start.character, stop.line, stop.character, lines)
  end
  local is_blank = api.nvim_buf_line_count(buf) == 1 and M.line(buf, 0) == ""
  vim.bo[buf].endofline = change.finalEol or is_blank
  if is_blank and M.ends_with_newline(buf) ~= change.finalEol then
    api.nvim_buf_set_lines(buf, 0, -1, true, change.finalEol and { "" } or {})
  end
  M.close_undo_step(buf)
  api.nvim_buf_call(buf, function()
    -- U knows its line by a number that a merge does not update, and would overwrite another.
    vim.b.caretd_merge = vim.fn.changenr()
    if vim.fn.maparg("U", "n") == "" then
      vim.cmd([[nnoremap <buffer> <expr> U changenr() == get(b:, 'caretd_merge') ? '' : 'U']])
    end
  end)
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
