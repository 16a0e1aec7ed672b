--- :Caretd and its subcommands.
local api = vim.api
local config = require("caretd.config")
local conflicts = require("caretd.conflicts")
local session = require("caretd.session")
local messages = require("caretd.messages")
local text = require("caretd.text")
local M = {}

---@return caretd.Document?
local function attached()
  local buf = api.nvim_get_current_buf()
  return session.document(buf) or messages.warn("this buffer is not attached: " .. session.why_detached(buf))
end

---@param method string
---@param params table
---@param profile string
local function perform(method, params, profile)
  local doc = attached()
  if not doc then
    return
  elseif not vim.bo.modifiable and not (params.command or ""):match("^move") then
    return messages.warn("'modifiable' is off")
  end
  doc:flush()
  local _, fault = session.await(function(answer)
    doc.views:perform(method, params, profile, answer)
  end)
  if fault then
    messages.warn(fault)
  end
end

---@param name string
---@param count? integer
function M.command(name, count)
  perform("caret/command", { command = name, count = count }, config.get().profile)
end

--- The conflicts that `argument` means: "all", or else the one at the cursor.
---@param argument string
---@return caretd.Conflict[]
local function chosen(argument)
  local list = argument == "all" and conflicts.list(api.nvim_get_current_buf()) or { conflicts.at_cursor() }
  if #list == 0 then
    messages.tell("no conflict " .. (argument == "all" and "in this buffer" or "on this line"))
  end
  return list
end

--- Goes to the first conflict after the cursor, or else to the very first.
---@return caretd.Conflict?
local function next_conflict()
  local buf, cursor = api.nvim_get_current_buf(), api.nvim_win_get_cursor(0)
  local list = chosen("all")
  local conflict = vim.iter(list):find(function(each)
    return text.is_before(text.position(cursor[1] - 1, cursor[2]), text.clamp(buf, each.range.start))
  end) or list[1]
  if conflict then
    local start = text.clamp(buf, conflict.range.start)
    vim.cmd("normal! m'")
    api.nvim_win_set_cursor(0, { start.line + 1, start.character })
    vim.cmd("normal! zv")
  end
  return conflict
end

--- The window closes when the cursor moves, so it opens only after a move has been noticed.
---@param conflict caretd.Conflict?
local function show(conflict)
  if conflict then
    vim.defer_fn(function()
      conflicts.show(conflict)
    end, 0)
  end
end

---@type table<string, fun(argument: string)>
local subcommands = {
  status = function()
    local status = require("caretd").status()
    local line = status.attached and ("attached to caretd %s"):format(session.daemon_version)
      or "not attached: " .. status.reason
    local last = messages.last_warning and "\nLast warning: " .. messages.last_warning or ""
    vim.notify(("caretd: %s; conflicts: %d%s"):format(line, status.conflicts, last))
  end,
  reconnect = session.reconnect,
  detach = function()
    vim.b.caretd = false
    session.refuse(api.nvim_get_current_buf(), "b:caretd is false")
  end,
  conflict = function()
    show(conflicts.at_cursor() or next_conflict())
  end,
  next = function()
    show(next_conflict())
  end,
  take = function(argument)
    conflicts.take(api.nvim_get_current_buf(), chosen(argument))
  end,
  dismiss = function(argument)
    for _, conflict in ipairs(chosen(argument)) do
      conflicts.dismiss(api.nvim_get_current_buf(), conflict)
    end
  end,
  format = function(argument)
    local command = argument ~= "" and argument or vim.o.formatprg
    if command == "" then
      messages.warn("name a program, or set 'formatprg'")
    elseif attached() then
      require("caretd.format")(api.nvim_get_current_buf(), command)
    end
  end,
  command = function(argument)
    local name, count = argument:match("^(%S*)%s*(.*)$")
    M.command(name, tonumber(count) --[[@as integer?]])
  end,
  key = function(argument)
    perform("caret/key", { key = argument }, "emacs")
  end,
}

---@param line string what follows :Caretd
function M.run(line)
  local name, argument = line:match("^%s*(%S*)%s*(.-)%s*$")
  local subcommand = subcommands[name == "" and "status" or name]
  if subcommand then
    subcommand(argument)
  else
    messages.warn(("no subcommand %s; see :help :Caretd"):format(name))
  end
end

---@param lead string
---@param line string
---@return string[]
function M.complete(lead, line)
  local name = line:match("Caretd%s+(%S+)%s")
  if name == "format" then
    return vim.fn.getcompletion(lead, "shellcmd")
  end
  local choices = { take = { "all" }, dismiss = { "all" }, command = session.command_names }
  local found = vim.tbl_filter(function(word)
    return vim.startswith(word, lead)
  end, name and (choices[name] or {}) or vim.tbl_keys(subcommands))
  table.sort(found)
  return found
end

return M
