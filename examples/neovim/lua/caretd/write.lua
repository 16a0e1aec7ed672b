--- :write of a buffer to its own file.
---
--- The daemon does it where it can. It waits for a program that is writing the file, loses nothing that is written
--- meanwhile, and keeps each line's end. Neovim writes by itself whatever the daemon would write otherwise.
local api = vim.api
local File = require("caretd.file")
local messages = require("caretd.messages")
local requests = require("caretd.requests")
local session = require("caretd.session")
local text = require("caretd.text")
local M = {}

--- The daemon begins no write later than this after the command, and Neovim waits a little longer.
local SAVE_MS, GRACE_MS = 5000, 2000

---@param path string
---@param ignored string events that are not to be raised
---@return boolean is_written, string? fault
local function write_in_neovim(path, ignored)
  local before = vim.o.eventignore
  local stamp = File.stamp_of(path)
  local was_modified = vim.bo.modified
  vim.opt.eventignore:append(ignored)
  local target = path == api.nvim_buf_get_name(0) and "" or vim.fn.fnameescape(path)
  local ok, fault =
    pcall(api.nvim_command, ("write%s %s %s"):format(vim.v.cmdbang == 1 and "!" or "", vim.v.cmdarg, target))
  vim.o.eventignore = before
  local is_written = (was_modified and not vim.bo.modified) or not vim.deep_equal(File.stamp_of(path), stamp)
  return is_written, not ok and (tostring(fault):gsub("^.-Vim%(write%):", "")) or nil
end

--- Sends a request with a check of the buffer's text. If that fails, the buffer is opened again, and so is the request.
---@param doc caretd.Document
---@param method string
---@param params table
---@param milliseconds? integer
---@return any result, string? fault, string? reason
function M.ask_checked(doc, method, params, milliseconds)
  local function ask()
    doc:flush()
    params.check = text.check(doc.buf, true)
    return requests.await(function(answer)
      doc:request(method, params, answer)
    end, milliseconds)
  end
  local result, fault, reason = ask()
  if reason == "outOfSync" and doc.is_open then
    return ask()
  end
  return result, fault, reason
end

--- Before Neovim writes: merges any change on disk that has yet to arrive, so that it need not ask.
---@param buf integer
function M.prepare(buf)
  local doc = session.document(buf)
  if doc then
    M.ask_checked(doc, "caret/refresh", { saving = true })
  end
  -- The daemon would read the converted file in the encoding that it had.
  if doc and (next(doc.file:conversion()) or vim.v.cmdarg ~= "") then
    doc:close("it is being converted")
    session.open_soon(doc)
  end
end

--- All that Neovim does once it has written a file.
---@param doc caretd.Document
---@param is_quiet boolean a second message would raise a hit-enter prompt
local function finish(doc, is_quiet)
  vim.bo.modified = false
  if vim.bo.undofile then
    vim.cmd("silent! wundo! " .. vim.fn.fnameescape(vim.fn.undofile(doc.file.path)))
  end
  local name = vim.fn.pathshorten(vim.fn.expand("%:~:."))
  local line = ("%q %dL written"):format(name, api.nvim_buf_line_count(0))
  if not is_quiet and not vim.o.shortmess:find("W") and vim.fn.strdisplaywidth(line) <= vim.v.echospace then
    vim.cmd.echomsg(vim.fn.string(line))
  end
  api.nvim_exec_autocmds("BufWritePost", { buffer = doc.buf, modeline = false, data = { caretd = true } })
end

---@param buf integer the current one
---@param path string
---@return boolean is_written, string? fault
local function write(buf, path)
  if path ~= api.nvim_buf_get_name(buf) then
    return write_in_neovim(path, "BufWriteCmd")
  end
  -- Inside the inner :write, one failing hook would stop the save.
  api.nvim_exec_autocmds("BufWritePre", { buffer = buf, modeline = false, data = { caretd = true } })
  local doc = session.document(buf)
  if not doc or vim.v.cmdarg ~= "" or vim.o.backup or vim.o.patchmode ~= "" or vim.fn.filewritable(path) ~= 1 then
    M.prepare(buf)
    return write_in_neovim(path, "BufWriteCmd,BufWritePre")
  end
  vim.bo.endofline = vim.bo.endofline or vim.bo.fixendofline
  local told, params = messages.count, doc.file:conversion()
  local is_converted = next(params) ~= nil
  params.deadline = File.now() + SAVE_MS
  local is_saved, fault, reason = M.ask_checked(doc, "caret/save", params, SAVE_MS + GRACE_MS)
  if is_saved then
    doc.file.form = doc.file:options()
    finish(doc, messages.count > told)
    return true
  elseif reason == "io" and vim.v.cmdbang == 0 then
    return false, ("caretd: %s (add ! to let Neovim write)"):format(fault)
  elseif is_converted then
    M.prepare(buf)
  end
  return write_in_neovim(path, "BufWriteCmd,BufWritePre")
end

--- For a BufWriteCmd autocommand.
---@return boolean is_written
function M.run()
  if File.is_acknowledging then
    return true
  end
  local ok, outcome, fault = pcall(write, api.nvim_get_current_buf(), vim.fn.expand("<amatch>"))
  if fault or not ok then
    api.nvim_echo({ { fault or tostring(outcome) } }, true, { err = true })
  end
  return ok and outcome
end

return M
