--- From Neovim's autocommands to the session.
local api = vim.api
local daemon = require("caretd.daemon")
local File = require("caretd.file")
local messages = require("caretd.messages")
local requests = require("caretd.requests")
local session = require("caretd.session")
local write = require("caretd.write")
local M = {}

--- Marks and folds have no event. They are read this long after the last key, and before each outside change.
local MARKS_MS = 300

--- Keys that start an insertion on every line of a Visual block.
local BLOCK_INSERTS = { I = true, A = true, c = true, C = true, s = true }

--- `:write other` raises the same events as writing the buffer's own file.
---@param event vim.api.keyset.create_autocmd.callback_args
local function is_own_file(event)
  return event.match == api.nvim_buf_get_name(event.buf)
end

---@param event vim.api.keyset.create_autocmd.callback_args
local function is_written_by_neovim(event)
  return is_own_file(event) and not (event.data or {}).caretd
end

---@param buf integer
local function warn_of_conflicts(buf)
  local doc = session.document(buf)
  local warning = doc and doc.review.warning
  if warning then
    -- After Neovim's own message, which would cover it.
    vim.schedule(function()
      if vim.v.exiting == vim.NIL then
        messages.warn(warning .. "; see :Caretd conflict")
      end
    end)
  end
end

function M.listen()
  local group = api.nvim_create_augroup("caretd", {})
  ---@param events string|string[]
  ---@param callback fun(event: vim.api.keyset.create_autocmd.callback_args)
  local function on(events, callback)
    api.nvim_create_autocmd(events, { group = group, callback = callback })
  end

  --- When each reading that is under way began.
  local reading = {} ---@type table<integer, integer>
  on("BufReadPre", function(event)
    reading[event.buf] = File.now()
  end)
  on({ "BufReadPost", "BufNewFile" }, function(event)
    -- Plugins raise these events too, without reading anything. Text from a swap file may stem from an older file.
    local doc = session.documents[event.buf]
    if reading[event.buf] or not (doc and doc.is_open) then
      session.track(event.buf, not vim.bo[event.buf].modified and reading[event.buf] or nil)
    end
    reading[event.buf] = nil
  end)
  on("BufWritePre", function(event)
    if is_written_by_neovim(event) then
      write.prepare(event.buf)
    end
  end)
  on("BufWritePost", function(event)
    local options = vim.bo[event.buf]
    -- This event also follows a write that failed or was refused.
    if is_written_by_neovim(event) and not options.modified then
      -- 'fixendofline' has just given the file a final line end, and Neovim does not note it.
      if options.fixendofline and not options.endofline and not options.binary then
        options.endofline = true
      end
      session.track(event.buf, File.now(), true)
    end
    warn_of_conflicts(event.buf)
  end)
  api.nvim_create_autocmd("OptionSet", {
    group = group,
    pattern = "swapfile",
    callback = function()
      local doc = session.document(api.nvim_get_current_buf())
      if doc and not vim.bo.swapfile then
        doc:open()
      end
    end,
  })
  on("FileWritePre", function(event)
    if is_own_file(event) and session.documents[event.buf] then
      session.documents[event.buf]:close("a part of it was written over its file")
    end
  end)
  on("BufFilePost", function(event)
    session.forget(event.buf)
  end)
  -- An exit with no command behind it, as when the terminal closes, gives up no typing.
  local is_quitting = false
  on("ExitPre", function()
    is_quitting = true
    vim.schedule(function()
      is_quitting = vim.v.exiting ~= vim.NIL
    end)
  end)
  on("VimLeavePre", function()
    if is_quitting then
      requests.finish()
    end
  end)
  on("BufUnload", function(event)
    if is_quitting or vim.v.exiting == vim.NIL then
      requests.discard(event.buf)
    end
    if not vim.bo[event.buf].modified and vim.v.exiting == vim.NIL then
      warn_of_conflicts(event.buf)
    end
    -- :edit! unloads too, and reads again at once.
    reading[event.buf] = File.now()
    vim.schedule(function()
      reading[event.buf] = nil
      if not api.nvim_buf_is_loaded(event.buf) then
        session.forget(event.buf)
      end
    end)
  end)
  on({ "CursorMoved", "CursorMovedI", "ModeChanged", "WinScrolled", "WinClosed", "BufWinEnter" }, function()
    for _, doc in pairs(session.documents) do
      doc:report_soon()
    end
  end)

  local idle = assert(vim.uv.new_timer())
  local report_marks = vim.schedule_wrap(function()
    local doc = session.document(api.nvim_get_current_buf())
    if doc and api.nvim_get_mode().mode == "n" then
      doc:report(true)
    end
  end)
  vim.on_key(function(key)
    local mode = api.nvim_get_mode().mode
    if mode == "\22" or mode == "n" then
      daemon.is_block_insert = mode == "\22" and BLOCK_INSERTS[key] == true
    end
    idle:start(MARKS_MS, 0, report_marks)
  end)

  -- A plugin manager may load this after the first files.
  for _, buf in ipairs(api.nvim_list_bufs()) do
    if api.nvim_buf_is_loaded(buf) and api.nvim_buf_get_name(buf) ~= "" then
      session.track(buf)
    end
  end
  require("caretd.autosave").listen(group)
  require("caretd.keymap").listen(group)
end

return M
