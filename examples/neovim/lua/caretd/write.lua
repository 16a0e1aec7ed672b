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

--- How long a save may take, once the daemon has shown that it is there.
local SAVE_MS = 60000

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
  local is_written = (was_modified and not vim.bo.modified) or File.stamp_of(path) ~= stamp
  return is_written, not ok and (tostring(fault):gsub("^.-Vim%(write%):", "")) or nil
end

--- Merges any change on disk that has yet to arrive, so that Neovim need not ask when it writes.
---@param buf integer
function M.catch_up(buf)
  local file, doc = session.file(buf), session.document(buf)
  if doc then
    doc:flush(true)
  end
  if file and file:has_changed() then
    if doc and doc.is_open and not file:holds_base() then
      requests.await(function(answer)
        doc:refresh(answer, { saving = true })
      end)
    end
    file:catch_up()
    local stamp = file:present_stamp()
    if file:has_changed() and file:holds_base() and stamp == file:present_stamp() then
      file:acknowledge()
    end
  end
end

--- Before Neovim writes.
---@param buf integer
function M.prepare(buf)
  M.catch_up(buf)
  local file = session.file(buf)
  -- The daemon would read the converted file in the encoding that it had.
  if file and file:is_converted() then
    session.reopen(buf)
  end
end

---@param doc caretd.Document
---@return boolean
local function suits_daemon(doc)
  local stat = vim.uv.fs_stat(doc.file.path)
  return vim.v.cmdarg == ""
    and not vim.o.backup
    and vim.o.patchmode == ""
    and not doc.file:is_converted()
    and (stat ~= nil and vim.fn.filewritable(doc.file.path) == 1)
    -- The daemon has only the file to tell it the kind of line end.
    and (vim.bo.fileformat == "unix" or doc.file.base:find("\n") ~= nil)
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
  doc:saved_by_daemon()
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
  if not doc or not suits_daemon(doc) then
    M.prepare(buf)
    return write_in_neovim(path, "BufWriteCmd,BufWritePre")
  end
  if vim.bo.fixendofline and text.of(buf) ~= "" then
    vim.bo.endofline = true
  end
  doc:flush(true)
  local told = messages.count
  -- A save that is sent to a daemon that hangs could be carried out at any later time.
  local is_there = doc.is_open and requests.await(function(answer)
    doc:request("caret/status", {}, answer)
  end)
  if is_there then
    local is_saved, fault, reason = requests.await(function(answer)
      doc:request("caret/save", {}, answer)
    end, SAVE_MS)
    if is_saved then
      finish(doc, messages.count > told)
      return true
    elseif reason ~= "notText" and vim.v.cmdbang == 0 then
      return false, ("caretd: %s (add ! to let Neovim write)"):format(fault)
    end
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
