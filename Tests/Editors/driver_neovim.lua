-- The init file of the Neovim under test. It answers each connection to $PROBE_SOCKET with the editor's state.
vim.o.autoindent = false
vim.cmd("filetype plugin indent off")

local warnings = {}
local notify = vim.notify
---@diagnostic disable-next-line: duplicate-set-field
vim.notify = function(message, level, options)
  local is_about_hunks = message:find(":Caretd show")
    or message:find(":Caretd conflict")
    or message:find(":Caretd recover")
  if (level or 0) >= vim.log.levels.WARN and not is_about_hunks then
    table.insert(warnings, message)
  end
  notify(message, level, options)
end

if vim.env.EXTENSION then
  vim.g.caretd = { command = vim.env.CARETD, keymap = true }
  vim.opt.runtimepath:prepend(vim.env.EXTENSION)
end

local function state()
  local line, column = unpack(vim.api.nvim_win_get_cursor(0))
  local has_newline = vim.bo.endofline and vim.fn.wordcount().bytes > 0
  local status = vim.env.EXTENSION and require("caretd").status() or {}
  return {
    text = table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), "\n") .. (has_newline and "\n" or ""),
    file = vim.api.nvim_buf_get_name(0),
    cursor = { line - 1, vim.str_utfindex(vim.api.nvim_get_current_line(), "utf-32", column, false) },
    top_line = vim.fn.line("w0") - 1,
    modified = vim.bo.modified,
    attached = status.attached,
    conflicts = status.conflicts,
    hunks = status.hunks,
    warnings = vim.list_extend({ vim.v.errmsg ~= "" and vim.v.errmsg or nil }, warnings),
  }
end

local server = assert(vim.uv.new_pipe())
server:bind(vim.env.PROBE_SOCKET)
server:listen(16, function()
  local peer = assert(vim.uv.new_pipe())
  server:accept(peer)
  peer:read_start(function(_, expression)
    peer:read_stop()
    local function answer(value)
      peer:write(vim.json.encode(value == nil and vim.NIL or value), function()
        peer:close()
      end)
    end
    if not expression then
      return peer:close()
    elseif vim.api.nvim_get_mode().mode:match("^r") then
      return answer(nil)
    end
    vim.schedule(function()
      local _, value = pcall(function()
        return expression == "state" and state() or assert(loadstring("return " .. expression))()
      end)
      answer(value)
    end)
  end)
end)
