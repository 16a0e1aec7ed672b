--- What has changed in a buffer since it was last asked: all but so many lines at its start and at its end.
local api = vim.api
local text = require("caretd.text")

---@class caretd.Changes
---@field package buf integer
---@field package count integer
---@field package final_eol boolean
---@field package kept? {first: integer, last: integer}
---@field is_stopped? boolean
local Changes = {}
Changes.__index = Changes

---@param buf integer
---@param on_change fun() called where the buffer must not be changed
---@param on_reread fun() called later, if the file was read again with no event, as inside an autocommand
---@return caretd.Changes
function Changes.track(buf, on_change, on_reread)
  local self = setmetatable({ buf = buf }, Changes)
  self:forget()
  api.nvim_buf_attach(buf, false, {
    on_lines = function(_, _, _, first, old_end, new_end)
      if self.is_stopped then
        return true
      end
      local count, kept = api.nvim_buf_line_count(buf), self.kept or { first = first, last = math.huge }
      -- Neovim counts an empty buffer as one line or as none, depending on the operation.
      local is_sound = self.count - old_end == count - new_end
      self.kept = is_sound and { first = math.min(kept.first, first), last = math.min(kept.last, count - new_end) }
        or { first = 0, last = 0 }
      self.count = count
      on_change()
    end,
    on_detach = function()
      vim.schedule(function()
        if not self.is_stopped and api.nvim_buf_is_loaded(buf) then
          on_reread()
        end
      end)
    end,
  })
  return self
end

function Changes:forget()
  self.kept, self.count, self.final_eol = nil, api.nvim_buf_line_count(self.buf), text.ends_with_newline(self.buf)
end

--- An entry for `didChange`; nil if nothing has changed.
---@return table?
function Changes:take()
  if not self.kept and self.final_eol == text.ends_with_newline(self.buf) then
    return nil
  end
  local kept = self.kept or { first = self.count - 1, last = 0 }
  self:forget()
  local lines = api.nvim_buf_get_lines(self.buf, kept.first, self.count - kept.last, false)
  table.insert(lines, "")
  return { keepFirst = kept.first, keepLast = kept.last, text = table.concat(lines, "\n"), finalEol = self.final_eol }
end

return Changes
