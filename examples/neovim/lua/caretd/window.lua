--- Reads and sets a window's selection and scroll position.
local api = vim.api
local text = require("caretd.text")
local M = {}

---@class caretd.Selection
---@field anchor lsp.Position
---@field active lsp.Position

---@param win integer
---@return "insert"|"visual"|"select"|"normal"
function M.mode(win)
  local mode = win == api.nvim_get_current_win() and api.nvim_get_mode().mode or "n"
  return mode:match("^[iR]") and "insert"
    or mode:match("^[vV\22]") and "visual"
    or mode:match("^[sS\19]") and "select"
    or "normal"
end

---@param win integer
---@return lsp.Position
local function cursor(win)
  local line, column = unpack(api.nvim_win_get_cursor(win))
  return text.position(line - 1, column)
end

--- The position after the character at `position`, or before the one that ends there.
---@param buf integer
---@param position lsp.Position
---@param direction 1|-1
---@return lsp.Position
local function step(buf, position, direction)
  local line, column = text.line(buf, position.line), position.character
  if direction == 1 then
    return column >= #line and text.position(position.line + 1, 0)
      or text.position(position.line, column + 1 + vim.str_utf_end(line, column + 1))
  elseif column == 0 then
    return text.position(position.line - 1, #text.line(buf, position.line - 1))
  end
  column = math.min(column, #line)
  return text.position(position.line, column > 0 and column - 1 + vim.str_utf_start(line, column) or 0)
end

--- Outside Insert mode the cursor is on a character and not between two. So it goes as a selection of that character,
--- which keeps it there when a blank is put before it.
---@param win integer
---@param as_caret? boolean gives the place before that character instead
---@return caretd.Selection
function M.selection(win, as_caret)
  local buf, mode, active = api.nvim_win_get_buf(win), M.mode(win), cursor(win)
  if mode == "visual" or mode == "select" then
    local _, line, column = unpack(vim.fn.getpos("v"))
    local anchor = text.position(line - 1, column - 1)
    if vim.o.selection == "exclusive" then
      return { anchor = anchor, active = active }
    elseif text.is_before(active, anchor) then
      return { anchor = step(buf, anchor, 1), active = active }
    end
    return { anchor = anchor, active = step(buf, active, 1) }
  end
  local covers = mode == "normal" and not as_caret
  covers = covers and text.line(buf, active.line):find("^%S", active.character + 1) ~= nil
  return { anchor = covers and step(buf, active, 1) or active, active = active }
end

---@param win integer
---@param position lsp.Position
local function place(win, position)
  position = text.clamp(api.nvim_win_get_buf(win), position)
  -- Setting the cursor forgets the column that `j` and `k` aim for, so that is kept if only the line changes, or if
  -- it is the line's end.
  local view = { lnum = position.line + 1, col = position.character }
  if position.character == cursor(win).character or vim.fn.getcurpos(win)[5] >= vim.v.maxcol then
    api.nvim_win_call(win, function()
      vim.fn.winrestview(view)
    end)
  else
    api.nvim_win_set_cursor(win, { view.lnum, view.col })
  end
end

---@param win integer
---@param selection caretd.Selection
---@param may_start_visual? boolean
function M.select(win, selection, may_start_visual)
  local buf, mode, anchor, active = api.nvim_win_get_buf(win), M.mode(win), selection.anchor, selection.active
  if
    mode == "normal"
    and may_start_visual
    and win == api.nvim_get_current_win()
    and not vim.deep_equal(anchor, active)
  then
    vim.cmd("normal! v")
    mode = "visual"
  end
  if mode == "normal" or mode == "insert" then
    return place(win, active)
  end
  if vim.o.selection ~= "exclusive" then
    if text.is_before(active, anchor) then
      anchor = step(buf, anchor, -1)
    elseif text.is_before(anchor, active) then
      active = step(buf, active, -1)
    end
  end
  -- The other end can only be set by going there. In Select mode an "o" would be typed, so CTRL-G steps out and back.
  local aim = vim.fn.winsaveview().curswant
  place(win, anchor)
  vim.cmd("noautocmd normal! " .. (mode == "select" and "\7o\7" or "o"))
  if aim >= vim.v.maxcol then
    vim.fn.winrestview({ curswant = aim })
  end
  place(win, active)
end

--- The viewport as the daemon counts it: a row for each line, whether it is wrapped or folded.
---@param win integer
---@return table
function M.viewport(win)
  local top, bottom = vim.fn.line("w0", win), vim.fn.line("w$", win)
  local is_last_shown = bottom == api.nvim_buf_line_count(api.nvim_win_get_buf(win))
  local height = math.max(bottom - top + 1, is_last_shown and api.nvim_win_get_height(win) or 1)
  local frame = { x = 0, y = 0, width = math.max(1, api.nvim_win_get_width(win)), height = height }
  return { frame = frame, lineHeight = 1, columnWidth = 1, scrollTop = top - 1 }
end

---@class caretd.Picture
---@field row integer the screen row on which the cursor's line starts, from 1
---@field is_whole boolean whether the whole text is in sight
---@field character integer the cursor's

---@param win integer
---@param top integer a line number, from 1
---@return integer
local function row_from(win, top)
  local line = cursor(win).line
  return api.nvim_win_text_height(win, { start_row = math.min(top - 1, line), end_row = line, end_vcol = 1 }).all
end

---@param win integer
---@return caretd.Picture
function M.picture(win)
  local top, count = vim.fn.line("w0", win), api.nvim_buf_line_count(api.nvim_win_get_buf(win))
  local is_whole = top == 1 and vim.fn.line("w$", win) == count
  return { row = row_from(win, top), is_whole = is_whole, character = cursor(win).character }
end

--- Scrolls so that the cursor is on the same row as before, unless that would push a short text out of its window.
--- This is worked out here because only Neovim knows its wrapped and folded rows.
---@param win integer
---@param picture caretd.Picture
function M.hold(win, picture)
  -- An edit that pushes the cursor along its line leaves the column that `j` and `k` aim for behind.
  if cursor(win).character ~= picture.character and vim.fn.getcurpos(win)[5] < vim.v.maxcol then
    api.nvim_win_set_cursor(win, api.nvim_win_get_cursor(win))
  end
  api.nvim_win_call(win, function()
    local function first_of(number)
      local fold = vim.fn.foldclosed(number)
      return fold > 0 and fold or number
    end
    local function top_for(row)
      local top = first_of(cursor(win).line + 1)
      while top > 1 and row_from(win, first_of(top - 1)) <= row do
        top = first_of(top - 1)
      end
      return top
    end
    local fits = picture.is_whole and top_for(api.nvim_win_get_height(win)) == 1
    vim.fn.winrestview({ topline = fits and 1 or top_for(picture.row) })
  end)
end

--- Scrolls at once, so no earlier scroll is ever still under way.
---@param win integer
---@param scroll_top? number
---@param padding? {linesAbove: integer, linesBelow: integer}
function M.scroll(win, scroll_top, padding)
  api.nvim_win_call(win, function()
    if scroll_top then
      vim.fn.winrestview({ topline = math.max(0, math.floor(scroll_top)) + 1 })
    end
    local own = api.nvim_get_option_value("scrolloff", { scope = "local" })
    local wanted = math.max(vim.o.scrolloff, padding and padding.linesAbove or 0, padding and padding.linesBelow or 0)
    vim.cmd("noautocmd setlocal scrolloff=" .. wanted)
    vim.fn.winrestview({ lnum = vim.fn.line(".") })
    vim.fn.winline()
    vim.cmd("noautocmd setlocal scrolloff=" .. own)
  end)
end

return M
