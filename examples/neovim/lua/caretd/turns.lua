--- A project's turns: their list, the diff of one, and who wrote a line.
local api = vim.api
local messages = require("caretd.messages")
local requests = require("caretd.requests")
local scratch = require("caretd.scratch")
local M = {}

local LIST_KEYS = "<CR> diff   q close"
local DIFF_KEYS = "Kh Kf Ka keep this hunk, this file, all   Uh Uf Ua take it back   q close"
--- Taking a turn back writes all of its files before it answers.
local UNDO_MS = 60000

---@param params table
local function keep(params)
  local result = requests.ask(nil, "caret/keepTurn", params)
  if result then
    messages.tell(("hunks kept: %d"):format(result.resolved))
  end
end

---@param params table
local function take_back(params)
  local result = requests.ask(nil, "caret/undoTurn", params, UNDO_MS)
  if not result then
    return
  end
  local lines = { result.summary }
  for _, file in ipairs(result.files) do
    lines[#lines + 1] = file.problem and file.row
  end
  if #lines > 1 then
    scratch.open("below", "not taken back", table.concat(lines, "\n"))
  end
  messages.tell(result.summary)
end

---@param root string
---@param id integer
local function show(root, id)
  local turn = requests.ask(nil, "caret/showTurn", { uri = root, turn = id })
  if not turn then
    return
  end
  local buf = scratch.open("tab", "turn " .. id, DIFF_KEYS .. "\n" .. turn.patch)
  vim.bo[buf].filetype = "diff"
  vim.fn.cursor(2, 1)
  for key, action in pairs({ K = keep, U = take_back }) do
    vim.keymap.set("n", key .. "a", function()
      action({ uri = root, turn = id })
    end, { buffer = buf })
    for letter, scope in pairs({ h = "hunk", f = "file" }) do
      vim.keymap.set("n", key .. letter, function()
        if vim.fn.line(".") > 1 then
          action({ uri = root, turn = id, scope = scope, line = vim.fn.line(".") - 2, revision = turn.revision })
        end
      end, { buffer = buf })
    end
  end
end

--- Lists the turns of the current file's project, or else of the working folder's, newest first.
function M.list()
  local name = api.nvim_buf_get_name(0)
  local path = vim.bo.buftype == "" and name:sub(1, 1) == "/" and name or vim.fn.getcwd()
  local answer = requests.ask(nil, "caret/turns", { uri = vim.uri_from_fname(path) })
  if not answer then
    return
  elseif #answer.turns == 0 then
    return messages.tell("this project has no turns yet")
  end
  local lines = { LIST_KEYS }
  for _, turn in ipairs(answer.turns) do
    table.insert(lines, turn.row)
  end
  local list = scratch.open("below", "turns", table.concat(lines, "\n"))
  vim.fn.cursor(2, 1)
  vim.keymap.set("n", "<CR>", function()
    local turn = answer.turns[vim.fn.line(".") - 1]
    if turn then
      show(answer.root, turn.id)
    end
  end, { buffer = list })
end

--- Says who wrote the cursor's line.
function M.blame()
  local answer = requests.ask(api.nvim_get_current_buf(), "caret/blame", { line = vim.fn.line(".") - 1 })
  if answer then
    messages.tell(answer.lines[1] and answer.lines[1].row or "nobody has written this line")
  end
end

return M
