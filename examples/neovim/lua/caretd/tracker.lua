--- Turns what happens to a buffer into LSP content changes, by keeping a copy of its lines.
local api = vim.api
local text = require("caretd.text")

---@class caretd.Tracker
---@field package buf integer
---@field package lines string[]
---@field package ends_with_newline boolean
---@field package changes lsp.TextDocumentContentChangeEvent[]
---@field package is_lost boolean the copy is behind, and the whole text must be sent
---@field package is_stopped boolean
---@field package is_applying boolean
local Tracker = {}
Tracker.__index = Tracker

---@param buf integer
---@param on_change fun() called where the buffer must not be changed
---@return caretd.Tracker
function Tracker.start(buf, on_change)
  local self = setmetatable({ buf = buf }, Tracker)
  self:reset()
  api.nvim_buf_attach(buf, false, {
    on_lines = function(_, _, _, first, old_end, new_end)
      if self.is_stopped then
        return true
      end
      self:note(first, old_end, new_end)
      on_change()
    end,
  })
  return self
end

function Tracker:stop()
  self.is_stopped = true
end

---@package
function Tracker:reset()
  self.lines, self.ends_with_newline = api.nvim_buf_get_lines(self.buf, 0, -1, true), text.ends_with_newline(self.buf)
  self.changes, self.is_lost = {}, false
end

--- The text as of the last change that was noted.
---@return string
function Tracker:text()
  return text.join(self.lines, self.ends_with_newline)
end

---@package
---@param first integer
---@param old_end integer
---@param new_end integer
function Tracker:note(first, old_end, new_end)
  local lines, count = self.lines, #self.lines
  -- Neovim counts an empty buffer as one line or as none, depending on the operation. And for a block of lines
  -- replaced by another, as by :substitute, the daemon's diff finds the small changes inside.
  self.is_lost = self.is_lost
    or (count == 1 and lines[1] == "")
    or count + new_end - old_end ~= api.nvim_buf_line_count(self.buf)
    or (old_end - first > 1 and new_end - first > 1 and not self.is_applying)
  if self.is_lost then
    return
  end
  local is_open_ended = old_end == count and not self.ends_with_newline
  if is_open_ended and first > 0 and (first == old_end or first == new_end) then
    first = first - 1
  end
  local new = api.nvim_buf_get_lines(self.buf, first, new_end, true)
  if not self.is_applying then
    local cursor = api.nvim_win_get_cursor(0)
    local hint = api.nvim_get_current_buf() == self.buf and cursor[1] == first + 1 and cursor[2] or nil
    local before = table.concat(lines, "\n", first + 1, old_end) .. ((is_open_ended or first == old_end) and "" or "\n")
    local after = text.join(new, not is_open_ended and #new > 0)
    if before ~= after then
      table.insert(self.changes, text.difference(first, before, after, hint))
    end
  end
  -- Lines from `old_end` on shift by the difference; what lies past the end is nil.
  local shift = new_end - old_end
  if shift ~= 0 then
    local from, to, step = old_end + 1, count - shift, 1
    if shift > 0 then
      from, to, step = count, old_end + 1, -1
    end
    for index = from, to, step do
      lines[index + shift] = lines[index]
    end
  end
  for index, line in ipairs(new) do
    lines[first + index] = line
  end
end

--- The changes since the last call.
---@param verify? boolean whether to compare every line, and so to catch a change that Neovim did not announce
---@return lsp.TextDocumentContentChangeEvent[]
function Tracker:take(verify)
  local changes = self.changes
  self.changes = {}
  if
    self.is_lost
    or self.ends_with_newline ~= text.ends_with_newline(self.buf)
    or (verify and self:text() ~= text.of(self.buf))
  then
    self:reset()
    return { { text = self:text() } }
  end
  return changes
end

--- Applies the daemon's edits, which are not reported back. Raises an error if that fails.
---@param edits lsp.TextEdit[]
function Tracker:apply(edits)
  self.is_applying = true
  local ok, fault = pcall(text.apply, self.buf, edits)
  self.is_applying = false
  assert(ok, fault)
  if self.is_lost then
    self:reset()
  end
  self.ends_with_newline = text.ends_with_newline(self.buf)
end

return Tracker
