--- Shows a document's hunks. The daemon owns them; the marks here only bridge the time until its next list.
local api = vim.api
local config = require("caretd.config")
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
---@field firstLine integer
---@field lastLine integer
---@field label? string for a kind that may cost the user some text
---@field other string this and the next only in an answer
---@field title string

local SIGNS = {
  change = { "▎", "CaretdSignChange" },
  undone = { "<", "CaretdSignUndone" },
  conflict = { "!", "CaretdSignConflict" },
}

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
    local sign, group = unpack(SIGNS[hunk.kind] or SIGNS.change)
    local start, stop = text.clamp(buf, hunk.range.start), text.clamp(buf, hunk.range["end"])
    if config.get().signs then
      local is_removal = hunk.kind == "change" and vim.deep_equal(hunk.range.start, hunk.range["end"])
      api.nvim_buf_set_extmark(buf, signs, hunk.firstLine, 0, {
        end_row = hunk.lastLine,
        sign_text = is_removal and "‾" or sign,
        sign_hl_group = group,
        priority = hunk.label and 12 or 8,
      })
    end
    if hunk.label then
      api.nvim_buf_set_extmark(buf, signs, start.line, start.character, {
        end_row = stop.line,
        end_col = stop.character,
        hl_group = "CaretdConflict",
        virt_text = { { hunk.label, "CaretdIncoming" } },
      })
    end
  end
end

--- Shows a hunk's other text above its present one, until the cursor leaves it.
---@param buf integer
---@param hunk caretd.Hunk
function M.show_other(buf, hunk)
  local lines = hunk.other == "" and {} or vim.split(hunk.other:gsub("\n$", ""), "\n", { plain = true })
  local rows = { { { hunk.title .. "  :Caretd keep | takeback", "CaretdIncoming" } } }
  for index = 1, math.min(#lines, PREVIEW_LINES) do
    table.insert(rows, { { lines[index] .. (" "):rep(vim.o.columns), "CaretdOther" } })
  end
  if #lines > PREVIEW_LINES then
    table.insert(rows, { { ("%d more lines: :Caretd diff"):format(#lines - PREVIEW_LINES), "CaretdIncoming" } })
  end
  local start, last = text.clamp(buf, hunk.range.start), hunk.lastLine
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

return M
