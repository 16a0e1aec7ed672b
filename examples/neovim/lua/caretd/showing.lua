--- Shows the lines that an agent points at. Neovim keeps the cursor in sight, so lines that are far from it get a
--- preview window, and no cursor of the user's moves.
local api = vim.api
local M = {}

--- The window that was opened for this.
---@type integer?
local preview

--- Scrolls as little as shows the lines with their padding, if that leaves the cursor in sight.
---@param win integer
---@param first integer from 1, as is `last`
---@param last integer
---@param padding {linesAbove: integer, linesBelow: integer}
---@return boolean is_shown
local function scroll(win, first, last, padding)
  return api.nvim_win_call(win, function()
    local before = vim.fn.winsaveview()
    local hidden_below = math.min(last + padding.linesBelow, vim.fn.line("$")) - vim.fn.line("w$")
    local top = math.min(before.topline + math.max(0, hidden_below), first - padding.linesAbove)
    vim.fn.winrestview({ topline = math.max(1, top) })
    vim.fn.winline()
    local is_shown = vim.fn.line("w0") <= first and (last <= vim.fn.line("w$") or vim.fn.line("w0") == top)
    if not is_shown then
      vim.fn.winrestview(before)
    end
    return is_shown
  end)
end

---@param buf integer
---@return integer win
local function preview_window(buf)
  local here = api.nvim_tabpage_list_wins(0)
  if preview and vim.list_contains(here, preview) and preview ~= api.nvim_get_current_win() then
    api.nvim_win_set_buf(preview, buf)
  else
    preview = api.nvim_open_win(buf, false, { split = "above", win = -1, height = vim.o.previewheight })
    -- A tab has only one, which may be the user's.
    pcall(api.nvim_set_option_value, "previewwindow", true, { win = preview })
  end
  return preview
end

--- Takes a `caret/revealRange` whose cause is `agent`.
---@param buf integer
---@param params {range: lsp.Range, padding: {linesAbove: integer, linesBelow: integer}}
function M.show(buf, params)
  local count = api.nvim_buf_line_count(buf)
  local first = math.min(params.range.start.line + 1, count)
  local last = math.min(params.range["end"].line + 1, count)
  for _, win in ipairs(api.nvim_tabpage_list_wins(0)) do
    if api.nvim_win_get_buf(win) == buf and scroll(win, first, last, params.padding) then
      return
    end
  end
  -- There may be no room for a window, or the command-line window may forbid one.
  local is_open, win = pcall(preview_window, buf)
  if is_open then
    api.nvim_win_call(win, function()
      vim.fn.winrestview({ lnum = first, col = 0, topline = math.max(1, first - params.padding.linesAbove) })
      if vim.fn.foldclosed(first) > 0 then
        vim.cmd(first .. "foldopen!")
      end
    end)
  end
end

return M
