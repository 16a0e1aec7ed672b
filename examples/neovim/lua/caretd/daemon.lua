--- The one `caretd connect` of this Neovim. That finds a daemon, and another when it goes.
local api = vim.api
local config = require("caretd.config")
local Connection = require("caretd.connection")
local messages = require("caretd.messages")
local M = {}

--- How long keys wait to hear where the cursor went. After that it stays where the edits left it.
local SETTLE_MS = 500

---@type caretd.Connection?
local connection

--- Set by the session.
---@type {hear: fun(method: string, params: table), is_settled: (fun(): boolean), lost: fun(reason: string)}
M.listener = nil
--- Set once a daemon has answered.
---@type string?
M.version = nil
--- Why the program is not running, once the user has been told.
---@type string?
M.fault = nil
---@type string[]
M.command_names = {}
--- Set while the text being typed is to be copied to the other lines of a Visual block.
M.is_block_insert = false

--- Modes in which Neovim holds positions of its own, which an edit would leave behind.
local function is_busy()
  local mode = api.nvim_get_mode().mode
  return mode:match("^[cr]") ~= nil
    or mode:match("^no") ~= nil
    or vim.fn.pumvisible() == 1
    or (M.is_block_insert and mode ~= "n")
end

---@param reason string
local function lose(reason)
  connection, M.version = nil, nil
  M.listener.lost(reason)
  if not M.fault and vim.v.exiting == vim.NIL then
    messages.warn(("not merging changes: %s; see :Caretd reconnect"):format(reason))
  end
  M.fault = reason
end

--- Runs the program, unless it is running.
---@return boolean false if it cannot be run
function M.start()
  if connection then
    return true
  end
  local command = config.command("connect", "--reconnect")
  local ok, started = pcall(Connection.start, command, {
    notification = M.listener.hear,
    is_busy = is_busy,
    after_batch = function()
      M.wait(SETTLE_MS, M.listener.is_settled)
    end,
    closed = lose,
  })
  if not ok then
    lose("cannot run " .. command[1])
    return false
  end
  connection = started
  local capabilities = { general = { positionEncodings = { "utf-8" } }, experimental = { caret = vim.empty_dict() } }
  local params = { clientInfo = { name = "caretd.nvim" }, capabilities = capabilities }
  params.initializationOptions = { hunks = true }
  started:request("initialize", params, function(result, fault)
    M.version, M.fault = assert(result, fault and fault.message).serverInfo.version, nil
    M.command_names = result.capabilities.experimental.caret.commands
  end)
  return true
end

---@param method string
---@param params table
---@param answer? caretd.Answer
function M.request(method, params, answer)
  if connection then
    connection:request(method, next(params) and params or vim.empty_dict(), answer)
  elseif answer then
    answer(nil, { message = "not connected; see :Caretd reconnect", data = { reason = "disconnected" } })
  end
end

---@param method string
---@param params table
function M.notify(method, params)
  if connection then
    connection:notify(method, params)
  end
end

--- Handles messages, but no keys, until `done` or for at most that many milliseconds.
---@param milliseconds integer
---@param done fun(): boolean
function M.wait(milliseconds, done)
  if connection and not done() then
    connection:wait(milliseconds, done)
  end
end

return M
