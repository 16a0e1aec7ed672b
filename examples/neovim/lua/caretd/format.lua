--- Pipes a buffer through a shell command, and merges the output with whatever was typed meanwhile.
local session = require("caretd.session")
local messages = require("caretd.messages")
local text = require("caretd.text")

---@param buf integer
---@param base string
---@param done vim.SystemCompleted
---@return string? fault
local function merge(buf, base, done)
  local output, doc = done.stdout or "", session.document(buf)
  if done.code ~= 0 or done.signal ~= 0 then
    local said = vim.trim(done.stderr or "")
    return said ~= "" and said
      or ("it ended with status %d"):format(done.signal ~= 0 and 128 + done.signal or done.code)
  elseif output == "" and base ~= "" then
    return "it printed nothing"
  elseif not text.is_utf8(output) then
    return "its output is not UTF-8"
  elseif not doc then
    return session.why_detached(buf)
  end
  doc:report(true)
  doc:request("caret/replace", { text = output, baseText = base, source = "format" }, function(_, fault)
    if fault then
      messages.warn("not formatted: " .. fault.message)
    end
  end)
end

---@param buf integer
---@param command string
return function(buf, command)
  local base = text.of(buf)
  local shell = vim.split(vim.o.shell .. " " .. vim.o.shellcmdflag, "%s+", { trimempty = true })
  local options = { stdin = base, env = { CARETD_FILE = vim.api.nvim_buf_get_name(buf) } }
  vim.system(vim.list_extend(shell, { command }), options, function(done)
    vim.schedule(function()
      local fault = merge(buf, base, done)
      if fault then
        messages.warn("not formatted: " .. fault)
      end
    end)
  end)
end
