--- The commands that go through hunks. The daemon finds the one that is meant.
local api = vim.api
local hunks = require("caretd.hunks")
local messages = require("caretd.messages")
local scratch = require("caretd.scratch")
local requests = require("caretd.requests")
local text = require("caretd.text")
local M = {}

---@return lsp.Position
local function cursor()
  local line, column = unpack(api.nvim_win_get_cursor(0))
  return text.position(line - 1, column)
end

--- Goes to a hunk, unless it is on this line, and shows its other text.
---@param direction "here"|"next"|"previous"
---@param kind? caretd.Kind
function M.show(direction, kind)
  local buf = api.nvim_get_current_buf()
  local hunk =
    requests.ask(buf, "caret/findHunk", { position = cursor(), direction = direction, kinds = kind and { kind } })
  if not hunk then
    return
  elseif direction ~= "here" or cursor().line < hunk.firstLine or cursor().line > hunk.lastLine then
    vim.cmd("normal! m'")
    api.nvim_win_set_cursor(0, { hunk.firstLine + 1, hunk.range.start.character })
    vim.cmd("normal! zv")
  end
  hunks.show_other(buf, hunk)
end

---@param use "current"|"other"
---@param argument string "all" for every hunk of `kind`, which is then "change" by default; "everywhere" in all files
---@param kind? caretd.Kind
function M.resolve(use, argument, kind)
  local buf = api.nvim_get_current_buf()
  if use == "other" and not vim.bo.modifiable then
    return messages.warn("'modifiable' is off")
  elseif argument == "all" or argument == "everywhere" then
    local params = { use = use, kinds = { kind or "change" }, everywhere = argument == "everywhere" }
    requests.ask(argument == "all" and buf or nil, "caret/resolveAllHunks", params)
  elseif argument ~= "" then
    return messages.warn(("%s is not an argument here; see :help caretd-review"):format(argument))
  else
    requests.ask(buf, "caret/resolveHunk", { position = cursor(), use = use, kinds = kind and { kind } })
  end
  hunks.hide_other(buf)
end

--- Compares the buffer with what it would be with every hunk's other text.
function M.diff()
  local answer = requests.ask(api.nvim_get_current_buf(), "caret/otherText", {})
  if answer then
    scratch.compare("other", answer.text)
  end
end

--- Puts the hunks of every file, open in any editor or closed, in the quickfix list.
function M.list()
  local answer = requests.ask(nil, "caret/allHunks", {})
  local items = {}
  for _, document in ipairs(answer and answer.documents or {}) do
    for _, hunk in ipairs(document.path and document.hunks or {}) do
      local column = hunk.range.start.character + 1
      table.insert(items, { filename = document.path, lnum = hunk.firstLine + 1, col = column, text = hunk.row })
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
