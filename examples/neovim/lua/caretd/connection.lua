--- JSON-RPC with `caretd connect`, one message a line. Messages are handled strictly in the order that they came.

--- Milliseconds between looks at whether held messages can be handled.
local HOLD_MS = 30

---@alias caretd.Error {message: string, data?: {reason: string}}
---@alias caretd.Answer fun(result: any, error: caretd.Error?)

---@class caretd.Listener
---@field notification fun(method: string, params: table)
---@field is_busy fun(): boolean messages are held while this is true
---@field after_batch fun()
---@field closed fun(reason: string)

---@class caretd.Connection
---@field package listener caretd.Listener
---@field package process vim.SystemObj
---@field package inbox string[]
---@field package handled integer how many of `inbox` are done
---@field package answers table<integer, caretd.Answer>
---@field package last_id integer
---@field package waiting boolean
---@field package hold uv.uv_timer_t
---@field is_open boolean
local Connection = {}
Connection.__index = Connection

--- Raises an error if the program cannot be run.
---@param command string[]
---@param listener caretd.Listener
---@return caretd.Connection
function Connection.start(command, listener)
  local self = setmetatable({ listener = listener, inbox = {}, handled = 0, answers = {}, last_id = 0 }, Connection)
  local pieces = {} ---@type string[]
  local function on_output(_, chunk)
    if not chunk then
      return
    end
    for index, piece in ipairs(vim.split(chunk, "\n", { plain = true })) do
      if index > 1 then
        table.insert(self.inbox, table.concat(pieces))
        pieces = {}
      end
      table.insert(pieces, piece)
    end
    vim.schedule(function()
      self:poll()
    end)
  end
  -- Detached, so that a CTRL-C in the terminal does not reach it. It ends when its input does.
  self.process = vim.system(command, { stdin = true, stdout = on_output, detach = true }, function(exit)
    vim.schedule(function()
      local said = vim.trim(exit.stderr or ""):gsub("^caretd[^:]*: ", "")
      self:close(said ~= "" and said or "the program has ended")
    end)
  end)
  self.hold, self.is_open = assert(vim.uv.new_timer()), true
  return self
end

---@param reason string
function Connection:close(reason)
  if self.is_open then
    self.is_open = false
    self.hold:close()
    pcall(self.process.write, self.process, nil)
    self.listener.closed(reason)
  end
end

---@package
---@param message table
function Connection:send(message)
  message.jsonrpc = "2.0"
  if self.is_open then
    -- This fails only if the process has ended, which is about to be reported.
    pcall(self.process.write, self.process, vim.json.encode(message) .. "\n")
  end
end

---@param method string
---@param params table
function Connection:notify(method, params)
  self:send({ method = method, params = params })
end

---@param method string
---@param params table
---@param answer? caretd.Answer not called if the connection closes first
function Connection:request(method, params, answer)
  self.last_id = self.last_id + 1
  self.answers[self.last_id] = answer
  self:send({ id = self.last_id, method = method, params = params })
end

---@package
function Connection:drain()
  while self.is_open and self.handled < #self.inbox do
    self.handled = self.handled + 1
    local ok, fault = pcall(function()
      local message = vim.json.decode(self.inbox[self.handled], { luanil = { object = true } })
      if message.method then
        return self.listener.notification(message.method, message.params)
      end
      local answer = self.answers[assert(message.id, message.error and message.error.message)]
      self.answers[message.id] = nil
      if answer then
        answer(message.result, message.error)
      end
    end)
    -- Nothing is known of the buffers after a message that was half handled. Reconnecting merges them afresh.
    if not ok then
      self:close(tostring(fault))
    end
  end
  self.inbox, self.handled = {}, 0
end

---@package
function Connection:poll()
  if not self.is_open or self.waiting or #self.inbox == 0 then
    return
  end
  if self.listener.is_busy() then
    self.hold:start(
      HOLD_MS,
      0,
      vim.schedule_wrap(function()
        self:poll()
      end)
    )
    return
  end
  self:drain()
  self.listener.after_batch()
end

--- Handles messages, but no keys, until `done` or for at most that many milliseconds.
---@param milliseconds integer
---@param done fun(): boolean
---@return boolean done
function Connection:wait(milliseconds, done)
  local was_waiting = self.waiting
  self.waiting = true
  vim.wait(milliseconds, function()
    self:drain()
    return done() or not self.is_open
  end, 1)
  self.waiting = was_waiting
  return done()
end

return Connection
