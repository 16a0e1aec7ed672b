--- The one connection of this Neovim, and the tries at another when that is lost.
local api = vim.api
local config = require("caretd.config")
local Connection = require("caretd.connection")
local messages = require("caretd.messages")
local M = {}

--- Milliseconds before each further try at the daemon. The last is repeated.
local RETRY_MS = { 100, 500, 2000, 5000, 15000 }
--- A connection that ends sooner than this continues the outage before it.
local STEADY_MS = 10000
--- How long keys wait to hear where the cursor went. After that it stays where the edits left it.
local SETTLE_MS = 500
--- Makes this Neovim one author, through reconnecting and through a restart of the daemon.
local SESSION = ("neovim-%d-%d"):format(vim.uv.os_getpid(), os.time())

---@class caretd.DaemonListener
---@field hear fun(method: string, params: table) takes a notification
---@field is_settled fun(): boolean whether no answer is awaited that moves a cursor
---@field lost fun()
---@field connect fun() called when the daemon has answered, and when it is time for another try

---@type caretd.Connection?
local connection
local outage = { tries = 0, reason = nil } ---@type {tries: integer, reason: string?}
--- Whether the last word to the user was that nothing is merged.
local is_outage_shown = false
local retry = assert(vim.uv.new_timer())

--- Set while it is connected.
---@type string?
M.version = nil
---@type string[]
M.command_names = {}

--- Nil until the daemon has answered.
---@return caretd.Connection?
function M.connection()
  return M.version and connection or nil
end

---@return string?
function M.outage_reason()
  return outage.reason
end

--- The next failure is news again.
function M.forget_outage()
  outage.tries = 0
  is_outage_shown = false
end

function M.stop_retrying()
  retry:stop()
end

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

---@param listener caretd.DaemonListener
---@param reason string
---@param lived integer milliseconds
local function lose(listener, reason, lived)
  connection = nil
  M.version = nil
  listener.lost()
  if vim.v.exiting ~= vim.NIL then
    return
  end
  outage = { tries = lived >= STEADY_MS and 1 or outage.tries + 1, reason = reason }
  if not is_outage_shown then
    is_outage_shown = true
    messages.warn("not merging changes for now: " .. reason)
  end
  retry:start(RETRY_MS[math.min(outage.tries, #RETRY_MS)], 0, vim.schedule_wrap(listener.connect))
end

---@param started caretd.Connection
---@param listener caretd.DaemonListener
local function greet(started, listener)
  local capabilities = { general = { positionEncodings = { "utf-8" } }, experimental = { caret = vim.empty_dict() } }
  local params = {
    clientInfo = { name = "caretd.nvim" },
    capabilities = capabilities,
    initializationOptions = { watchFiles = true, hunks = true, session = SESSION },
  }
  started:request("initialize", params, function(result, fault)
    M.version = assert(result, fault and fault.message).serverInfo.version
    M.command_names = result.capabilities.experimental.caret.commands
    outage.reason = nil
    listener.connect()
    -- A daemon that dies of the buffers never answers this.
    started:request("caret/status", vim.empty_dict(), function()
      if is_outage_shown then
        is_outage_shown = false
        messages.tell("merging changes again")
      end
    end)
  end)
  started:notify("initialized", vim.empty_dict())
end

--- Begins to connect, unless that has been done.
---@param listener caretd.DaemonListener
---@return boolean false if the program cannot be run
function M.start(listener)
  if connection then
    return true
  end
  local command = config.command("connect")
  local began = vim.uv.now()
  local ok, started = pcall(Connection.start, command, {
    notification = listener.hear,
    is_busy = is_busy,
    after_batch = function()
      if connection and not listener.is_settled() then
        connection:wait(SETTLE_MS, listener.is_settled)
      end
    end,
    closed = function(reason)
      lose(listener, reason, vim.uv.now() - began)
    end,
  })
  if ok then
    connection = started
    greet(started, listener)
  else
    lose(listener, "cannot run " .. command[1], 0)
  end
  return connection ~= nil
end

return M
