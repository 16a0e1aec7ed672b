--- The commands that go through hunks. Each asks the daemon for the present ones.
local api = vim.api
local hunks = require("caretd.hunks")
local messages = require("caretd.messages")
local scratch = require("caretd.scratch")
local requests = require("caretd.requests")
local text = require("caretd.text")
local M = {}

--- Nil, with a message, if there are none.
---@param kind? caretd.Kind
---@return caretd.Hunk[]?
local function present(kind)
  local answer = requests.ask(api.nvim_get_current_buf(), "caret/hunks", {})
  local list = vim.tbl_filter(function(hunk)
    return kind == nil or hunk.kind == kind
  end, answer and answer.hunks or {})
  if answer and #list == 0 then
    messages.tell(("no %s in %s"):format(kind or "hunk", messages.name(0)))
  end
  return #list > 0 and list or nil
end

---@return lsp.Position
local function cursor()
  local line, column = unpack(api.nvim_win_get_cursor(0))
  return text.position(line - 1, column)
end

--- Of the hunks on the cursor's line: a conflict under the cursor, else any conflict, else the first.
---@param list caretd.Hunk[]
---@return caretd.Hunk?
local function at_cursor(list)
  local here = cursor()
  local found, best = nil, 0
  for _, hunk in ipairs(list) do
    local is_on_line = text.clamp(0, hunk.range.start).line <= here.line and here.line <= hunks.last_line(0, hunk)
    local is_under = not text.is_before(here, hunk.range.start) and not text.is_before(hunk.range["end"], here)
    local rank = is_on_line and (hunk.kind ~= "conflict" and 1 or is_under and 3 or 2) or 0
    if rank > best then
      found, best = hunk, rank
    end
  end
  return found
end

--- Goes to the nearest hunk in that direction, around the end if need be, and shows it.
---@param list caretd.Hunk[]
---@param direction 1|-1
local function visit(list, direction)
  local ordered = direction == 1 and list or vim.iter(list):rev():totable()
  local hunk = vim.iter(ordered):find(function(each)
    local start = text.clamp(0, each.range.start)
    return text.is_before(direction == 1 and cursor() or start, direction == 1 and start or cursor())
  end) or ordered[1]
  local start = text.clamp(0, hunk.range.start)
  vim.cmd("normal! m'")
  api.nvim_win_set_cursor(0, { start.line + 1, start.character })
  vim.cmd("normal! zv")
  hunks.show_other(api.nvim_get_current_buf(), hunk)
end

---@param direction 1|-1
function M.move(direction)
  local list = present()
  if list then
    visit(list, direction)
  end
end

--- Shows the hunk at the cursor, or else the next.
---@param kind? caretd.Kind
function M.show(kind)
  local list = present(kind)
  local hunk = list and at_cursor(list)
  if hunk then
    hunks.show_other(api.nvim_get_current_buf(), hunk)
  elseif list then
    visit(list, 1)
  end
end

---@param use "current"|"other"
---@param argument string "all" for every hunk of `kind`, which is then "change" by default
---@param kind? caretd.Kind
function M.resolve(use, argument, kind)
  local buf = api.nvim_get_current_buf()
  if use == "other" and not vim.bo.modifiable then
    return messages.warn("'modifiable' is off")
  elseif argument == "all" then
    requests.ask(buf, "caret/resolveAllHunks", { use = use, kinds = { kind or "change" } })
  elseif argument ~= "" then
    return messages.warn(("%s is not an argument here; see :help caretd-review"):format(argument))
  else
    local list = present(kind)
    local hunk = list and at_cursor(list)
    if hunk then
      requests.ask(buf, "caret/resolveHunk", { id = hunk.id, use = use })
    elseif list then
      messages.tell(("no %s on this line; see :Caretd next"):format(kind or "hunk"))
    end
  end
  hunks.hide_other(buf)
end

--- Compares the buffer with what it would be with every hunk's other text.
function M.diff()
  local list = present()
  if not list then
    return
  end
  local content = text.of(0)
  local pieces, done = {}, 0
  for _, hunk in ipairs(list) do
    local start = text.offset(0, hunk.range.start)
    -- A conflict may lie inside another hunk.
    if start >= done then
      vim.list_extend(pieces, { content:sub(done + 1, start), hunk.other })
      done = text.offset(0, hunk.range["end"])
    end
  end
  scratch.compare("other", table.concat(pieces) .. content:sub(done + 1))
end

--- Puts the hunks of every file, open in any editor or closed, in the quickfix list.
function M.list()
  local answer = requests.ask(nil, "caret/allHunks", {})
  local items = {}
  for _, document in ipairs(answer and answer.documents or {}) do
    for _, hunk in ipairs(vim.startswith(document.uri, "file:") and document.hunks or {}) do
      table.insert(items, {
        filename = vim.uri_to_fname(document.uri),
        lnum = hunk.range.start.line + 1,
        col = hunk.range.start.character + 1,
        text = ("%s (%s): %s"):format(hunk.kind, hunk.source, hunk.preview),
      })
    end
  end
  if #items > 0 then
    vim.fn.setqflist({}, " ", { title = "caretd: hunks", items = items })
    vim.cmd("botright copen")
  elseif answer then
    messages.tell("nothing to review")
  end
end

return M
