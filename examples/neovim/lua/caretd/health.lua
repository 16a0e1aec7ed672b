--- :checkhealth caretd
local config = require("caretd.config")
local daemon = require("caretd.daemon")
local M = {}

local VERSION_MS = 3000

local function check_program()
  local command = config.command("--version")
  local ok, done = pcall(function()
    return vim.system(command, { text = true }):wait(VERSION_MS)
  end)
  if ok and done.code == 0 then
    vim.health.ok(("%s (%s)"):format(vim.trim(done.stdout), vim.fn.exepath(command[1])))
  else
    vim.health.error("cannot run " .. command[1], "Put caretd on the PATH, or set `command`: :help caretd-options")
  end
  if daemon.version then
    vim.health.ok("connected to a daemon of version " .. daemon.version)
  else
    vim.health.info("not connected; opening a file or :Caretd reconnect connects")
  end
end

function M.check()
  vim.health.start("caretd")
  check_program()
  vim.health.start("Buffers")
  for _, buf in ipairs(vim.fn.getbufinfo({ bufloaded = 1, buflisted = 1 })) do
    local status, name = require("caretd").status(buf.bufnr), vim.fn.fnamemodify(buf.name, ":~:.")
    if status.attached then
      vim.health.ok(("%s: attached; conflicts: %d"):format(name, status.conflicts))
    elseif buf.name ~= "" and vim.bo[buf.bufnr].buftype == "" then
      vim.health.warn(("%s is left to Neovim: %s"):format(name, status.reason))
    end
  end
end

return M
