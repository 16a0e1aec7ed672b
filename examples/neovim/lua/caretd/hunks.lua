--- Shows a document's hunks. The daemon owns them; the marks here only bridge the time until its next list.
local api = vim.api
local config = require("caretd.config")
local messages = require("caretd.messages")
local text = require("caretd.text")
local M = {}

local signs = api.nvim_create_namespace("caretd.hunks")
local previews = api.nvim_create_namespace("caretd.preview")
--- Later lines of a hunk's other text are left to :Caretd diff.
local PREVIEW_LINES = 15

---@alias caretd.Kind "change"|"undone"|"conflict"

---@class caretd.Hunk
---@field id integer
---@field kind caretd.Kind
---@field source string
---@field range lsp.Range
---@field other string only in the answer to `caret/hunks`
---@field isNew? boolean only in a notification

local STYLES = {
  change = { sign = "▎", group = "CaretdSignChange", other = "before" },
  undone = {
    sign = "<",
    group = "CaretdSignUndone",
    other = "your saved text",
    notice = "saved typing was taken back",
  },
  conflict = { sign = "!", group = "CaretdSignConflict", other = "incoming", notice = "conflict" },
}

--- The last line that a hunk touches, from 0.
---@param buf integer
---@param hunk caretd.Hunk
---@return integer
function M.last_line(buf, hunk)
  local start, stop = hunk.range.start, hunk.range["end"]
  local line = stop.character == 0 and stop.line > start.line and stop.line - 1 or stop.line
  return math.min(line, api.nvim_buf_line_count(buf) - 1)
end

---@param hunks caretd.Hunk[]
---@param kind caretd.Kind
---@return integer
function M.count(hunks, kind)
  return #vim.tbl_filter(function(hunk)
    return hunk.kind == kind
  end, hunks)
end

---@param buf integer
function M.hide_other(buf)
  api.nvim_buf_clear_namespace(buf, previews, 0, -1)
end

---@param buf integer
---@param hunks caretd.Hunk[]
function M.draw(buf, hunks)
  api.nvim_buf_clear_namespace(buf, signs, 0, -1)
  if #hunks == 0 then
    M.hide_other(buf)
  end
  for _, hunk in ipairs(hunks) do
    local style = STYLES[hunk.kind] or STYLES.change
    local start, stop = text.clamp(buf, hunk.range.start), text.clamp(buf, hunk.range["end"])
    if config.get().signs then
      local is_removal = hunk.kind == "change" and vim.deep_equal(hunk.range.start, hunk.range["end"])
      api.nvim_buf_set_extmark(buf, signs, start.line, 0, {
        end_row = M.last_line(buf, hunk),
        sign_text = is_removal and "‾" or style.sign,
        sign_hl_group = style.group,
        priority = style.notice and 12 or 8,
      })
    end
    if style.notice then
      api.nvim_buf_set_extmark(buf, signs, start.line, start.character, {
        end_row = stop.line,
        end_col = stop.character,
        hl_group = "CaretdConflict",
        virt_text = { { style.notice, "CaretdIncoming" } },
      })
    end
  end
end

--- Tells of the first new hunk that may cost the user some text.
---@param buf integer
---@param hunks caretd.Hunk[]
function M.announce(buf, hunks)
  for _, hunk in ipairs(hunks) do
    local notice = hunk.isNew and (STYLES[hunk.kind] or {}).notice
    if notice then
      local place = ("%s:%d"):format(messages.name(buf), hunk.range.start.line + 1)
      return messages.warn(("%s: %s; see :Caretd show"):format(place, notice))
    end
  end
end

--- Shows a hunk's other text above its present one, until the cursor leaves it.
---@param buf integer
---@param hunk caretd.Hunk
function M.show_other(buf, hunk)
  local lines = hunk.other == "" and {} or vim.split(hunk.other:gsub("\n$", ""), "\n", { plain = true })
  local label = (STYLES[hunk.kind] or STYLES.change).other
  local title = ("%s%s (%s):  :Caretd keep | takeback"):format(label, #lines == 0 and ": nothing" or "", hunk.source)
  local rows = { { { title, "CaretdIncoming" } } }
  for index = 1, math.min(#lines, PREVIEW_LINES) do
    table.insert(rows, { { lines[index] .. (" "):rep(vim.o.columns), "CaretdOther" } })
  end
  if #lines > PREVIEW_LINES then
    table.insert(rows, { { ("%d more lines: :Caretd diff"):format(#lines - PREVIEW_LINES), "CaretdIncoming" } })
  end
  local start, last = text.clamp(buf, hunk.range.start), M.last_line(buf, hunk)
  local stop = text.clamp(buf, hunk.range["end"])
  M.hide_other(buf)
  api.nvim_buf_set_extmark(buf, previews, start.line, start.character, {
    end_row = stop.line,
    end_col = stop.character,
    hl_group = "CaretdChange",
    hl_eol = true,
    virt_lines = rows,
    virt_lines_above = hunk.range.start.line == start.line,
  })
  if vim.fn.line("w0") == start.line + 1 then
    vim.fn.winrestview({ topfill = #rows })
  end
  api.nvim_create_autocmd({ "CursorMoved", "InsertEnter", "TextChanged" }, {
    group = api.nvim_create_augroup("caretd.preview." .. buf, {}),
    buffer = buf,
    callback = function(event)
      local line = vim.fn.line(".") - 1
      if event.event ~= "CursorMoved" or line < start.line or line > last then
        M.hide_other(buf)
        return true
      end
    end,
  })
end

--- What to tell someone who saves or leaves that buffer, if anything.
---@param doc caretd.Document
---@return string?
function M.conflict_warning(doc)
  local count = M.count(doc.hunks, "conflict")
  local name = vim.fs.basename(doc.file.path)
  return count > 0 and ("%s has %d open conflict%s"):format(name, count, count > 1 and "s" or "") or nil
end

return M
