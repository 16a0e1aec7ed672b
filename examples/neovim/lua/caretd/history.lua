--- A file's entries in the journal, and unsaved text that a crash left there.
local api = vim.api
local messages = require("caretd.messages")
local scratch = require("caretd.scratch")
local requests = require("caretd.requests")
local session = require("caretd.session")
local M = {}

local KEYS = "<CR> diff   R restore this text   U take back this entry   q close"

---@param buf integer
---@param method string
---@param id integer
---@return boolean is_done
local function change(buf, method, id)
  if not vim.bo[buf].modifiable then
    messages.warn("'modifiable' is off")
    return false
  end
  return requests.ask(buf, method, { id = id }) ~= nil
end

--- Lists the current file's entries, newest first.
function M.show()
  local buf = api.nvim_get_current_buf()
  local answer = requests.ask(buf, "caret/history", {})
  if not answer then
    return
  elseif #answer.entries == 0 then
    return messages.tell("the journal has nothing of " .. messages.name(buf))
  end
  local lines = { KEYS }
  for _, entry in ipairs(answer.entries) do
    table.insert(lines, entry.row)
  end
  local list = scratch.open("below", "history of " .. messages.name(buf), table.concat(lines, "\n"))
  api.nvim_win_set_cursor(0, { 2, 0 })

  ---@param key string
  ---@param action fun(id: integer)
  local function bind(key, action)
    vim.keymap.set("n", key, function()
      local entry = answer.entries[vim.fn.line(".") - 1]
      if entry then
        action(entry.id)
      end
    end, { buffer = list })
  end
  bind("<CR>", function(id)
    local result = requests.ask(buf, "caret/entryDiff", { id = id })
    if result then
      vim.bo[scratch.open("below vertical", "entry " .. id, result.diff)].filetype = "diff"
    end
  end)
  for key, method in pairs({ R = "caret/restore", U = "caret/revert" }) do
    bind(key, function(id)
      if change(buf, method, id) then
        api.nvim_buf_delete(list, {})
      end
    end)
  end
end

--- Acts on the newest text that can be recovered.
---@param argument string "", "diff" or "decline"
function M.recover(argument)
  local buf = api.nvim_get_current_buf()
  local answer = requests.ask(buf, "caret/recoverable", {})
  local found = answer and answer.texts[1]
  if not found then
    return answer and messages.tell("nothing to recover for " .. messages.name(buf))
  elseif argument == "diff" then
    return scratch.compare("recovered", found.text)
  elseif argument == "decline" then
    requests.ask(buf, "caret/declineRecovery", { id = found.id })
  elseif argument ~= "" then
    return messages.warn(("%s is not an argument here; see :help caretd-recover"):format(argument))
  elseif change(buf, "caret/recover", found.id) then
    messages.tell(("recovered %s; it is not saved yet"):format(messages.name(buf)))
  end
  local doc = session.document(buf)
  if doc and #answer.texts > 1 then
    doc:offer_recovery()
  end
end

return M
