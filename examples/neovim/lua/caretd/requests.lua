--- Requests that the user has made. Most hold the keys until they are answered.
local api = vim.api
local daemon = require("caretd.daemon")
local messages = require("caretd.messages")
local session = require("caretd.session")
local M = {}

--- How long a command waits for the daemon.
local ANSWER_MS = 3000
--- How long each of the two last requests holds up Neovim's exit.
local EXIT_MS = 500

--- Calls `send` with a handler for its answer, and holds keys until that has come and every cursor is in place.
---@param send fun(answer: caretd.Answer)
---@param milliseconds? integer
---@return any result, string? fault, string? reason
function M.await(send, milliseconds)
  local is_done = false
  local result, reason ---@type any, string?
  local fault = "the daemon did not answer" ---@type string?
  send(function(value, error)
    is_done = true
    result = value
    fault = error and error.message
    reason = error and error.data and error.data.reason
  end)
  daemon.wait(milliseconds or ANSWER_MS, function()
    return is_done and session.is_settled()
  end)
  return result, fault, reason
end

--- Sends a request and waits for its result. Any failure is told to the user, and gives nil.
---@param buf? integer the buffer that it is about, if any
---@param method string
---@param params table
---@param milliseconds? integer
---@return any
function M.ask(buf, method, params, milliseconds)
  local doc = buf and session.document(buf)
  if buf and not doc then
    return messages.warn("this buffer is not attached: " .. session.why_detached(buf))
  end
  local result, fault, reason = M.await(function(answer)
    if doc then
      doc:report()
      doc:request(method, params, answer)
    elseif daemon.start() then
      daemon.request(method, params, answer)
    end
  end, milliseconds)
  return fault and (reason == "unknownHunk" and messages.tell or messages.warn)(fault) or result
end

--- Takes back what was typed here and not saved, in every editor that shares it.
---@param buf integer
function M.discard(buf)
  local doc = session.documents[buf]
  if not doc or not doc.is_open or not vim.bo[buf].modified then
    return
  end
  doc:flush()
  doc:request("caret/discard", {}, function(_, fault)
    if fault then
      messages.warn("other editors keep your typing: " .. fault.message)
    end
  end)
end

--- Closes every document before Neovim exits, so that none counts as crashed, and tells of open conflicts.
function M.finish()
  ---@param answer caretd.Answer
  local function ping(answer)
    daemon.request("caret/status", {}, answer)
  end
  M.await(ping, EXIT_MS)
  local warnings = {}
  for buf, doc in pairs(session.documents) do
    warnings[#warnings + 1] = doc.review.warning
    session.forget(buf)
  end
  M.await(ping, EXIT_MS)
  -- A plain message would go with the screen.
  if #warnings > 0 and #api.nvim_list_uis() > 0 then
    vim.fn.confirm(("caretd: %s. Open it again to see the other side."):format(table.concat(warnings, "; ")))
  end
end

return M
