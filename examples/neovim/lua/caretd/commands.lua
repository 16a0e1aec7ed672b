--- :Caretd and its subcommands.
local api = vim.api
local config = require("caretd.config")
local daemon = require("caretd.daemon")
local following = require("caretd.following")
local history = require("caretd.history")
local review = require("caretd.review")
local requests = require("caretd.requests")
local session = require("caretd.session")
local messages = require("caretd.messages")
local turns = require("caretd.turns")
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
  local _, fault = requests.await(function(answer)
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

---@type table<string, fun(argument: string)>
local subcommands = {
  status = function()
    local status = require("caretd").status()
    local line = status.attached and ("attached to caretd %s"):format(daemon.version)
      or "not attached: " .. status.reason
    local last = messages.last_warning and "\nLast warning: " .. messages.last_warning or ""
    vim.notify(("caretd: %s; hunks: %d; conflicts: %d%s"):format(line, status.hunks, status.conflicts, last))
  end,
  reconnect = session.reconnect,
  detach = function()
    vim.b.caretd = false
    local doc = session.documents[api.nvim_get_current_buf()]
    if doc then
      doc:close("b:caretd is false")
    end
  end,
  next = function()
    review.show("next")
  end,
  previous = function()
    review.show("previous")
  end,
  show = function()
    review.show("here")
  end,
  keep = function(argument)
    review.resolve("current", argument)
  end,
  takeback = function(argument)
    review.resolve("other", argument)
  end,
  diff = review.diff,
  list = review.list,
  conflict = function()
    review.show("here", "conflict")
  end,
  take = function(argument)
    review.resolve("other", argument, "conflict")
  end,
  dismiss = function(argument)
    review.resolve("current", argument, "conflict")
  end,
  history = history.show,
  recover = history.recover,
  turns = turns.list,
  blame = turns.blame,
  follow = following.follow,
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
  local choices = {
    keep = { "all", "everywhere" },
    takeback = { "all" },
    recover = { "diff", "decline" },
    take = { "all" },
    dismiss = { "all" },
    command = daemon.command_names,
  }
  local found = vim.tbl_filter(function(word)
    return vim.startswith(word, lead)
  end, name and (choices[name] or {}) or vim.tbl_keys(subcommands))
  table.sort(found)
  return found
end

return M
