--- What else is tied to text, as the daemon's named ranges: a buffer's marks, a window's closed folds.
local api = vim.api
local text = require("caretd.text")
local M = {}

--- Neovim cannot list folds, so each line is asked. In a longer buffer, folds only shift with their lines.
local FOLD_SCAN_LINES = 50000
--- Later closed folds of a window likewise only shift.
local FOLD_LIMIT = 2000

---@alias caretd.Marks table<string, lsp.Range>

---@param buf integer
---@return caretd.Marks
function M.of_buffer(buf)
  local marks = {}
  for _, mark in ipairs(vim.list_extend(vim.fn.getmarklist(buf), vim.fn.getmarklist())) do
    if mark.pos[1] == buf and mark.mark:match("^'[%a<>%[%]]$") then
      local position = text.clamp(buf, text.position(mark.pos[2] - 1, math.max(0, mark.pos[3] - 1)))
      marks[mark.mark] = { start = position, ["end"] = position }
    end
  end
  return marks
end

---@param buf integer
---@param marks caretd.Marks
function M.restore_buffer(buf, marks)
  local present = M.of_buffer(buf)
  for name, range in pairs(marks) do
    if not vim.deep_equal(present[name], range) then
      local position = text.clamp(buf, range.start)
      api.nvim_buf_set_mark(buf, name:sub(2), position.line + 1, position.character, {})
    end
  end
end

--- The outermost closed folds, each from its first word to the end of its last line.
---@param win integer
---@return caretd.Marks
function M.of_window(win)
  local buf, folds = api.nvim_win_get_buf(win), {}
  local count = api.nvim_buf_line_count(buf)
  if not vim.wo[win].foldenable or count > FOLD_SCAN_LINES then
    return folds
  end
  api.nvim_win_call(win, function()
    local line, found = 1, 0
    while line <= count and found < FOLD_LIMIT do
      local last = vim.fn.foldclosedend(line)
      if last > 0 then
        found = found + 1
        local start = text.position(line - 1, #text.line(buf, line - 1):match("^%s*"))
        folds["fold " .. found] = { start = start, ["end"] = text.position(last - 1, #text.line(buf, last - 1)) }
      end
      line = math.max(line, last) + 1
    end
  end)
  return folds
end

---@param folds caretd.Marks
---@return table<string, integer[]> first and last line of each fold that still has text, by a key of the two
local function spans(folds)
  local found = {}
  for _, range in pairs(folds) do
    if text.is_before(range.start, range["end"]) then
      local span = { range.start.line + 1, range["end"].line + 1 }
      found[table.concat(span, ",")] = span
    end
  end
  return found
end

--- Closes the folds whose text moved. Manual ones are made again there, in place of what the edit left of them.
---@param win integer
---@param folds caretd.Marks
function M.restore_window(win, folds)
  if next(folds) == nil then
    return
  end
  local wanted, present = spans(folds), spans(M.of_window(win))
  local is_manual = vim.wo[win].foldmethod == "manual"
  api.nvim_win_call(win, function()
    local view = vim.fn.winsaveview()
    for key, span in pairs(present) do
      -- In Visual mode "zd" would act on the selection, and end it.
      if is_manual and not wanted[key] and not api.nvim_get_mode().mode:match("^[vVsS\22\19]") then
        vim.cmd(("silent! keepjumps noautocmd normal! %dGzd"):format(span[1]))
      end
    end
    for key, span in pairs(wanted) do
      if is_manual and not present[key] then
        vim.cmd(("silent! %sfold"):format(key))
      elseif vim.fn.foldclosed(span[1]) < 0 then
        vim.cmd(("silent! %dfoldclose"):format(span[1]))
      end
    end
    vim.fn.winrestview(view)
  end)
end

return M
