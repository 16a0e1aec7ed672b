--- From Neovim's autocommands to the session.
local api = vim.api
local session = require("caretd.session")
local M = {}

--- Marks and folds have no event. They are read this long after the last key, and before each outside change.
local MARKS_MS = 300

--- `:write other` raises the same events as writing the buffer's own file.
---@param event vim.api.keyset.create_autocmd.callback_args
local function is_own_file(event)
  return event.match == api.nvim_buf_get_name(event.buf)
end

function M.listen()
  local group = api.nvim_create_augroup("caretd", {})
  ---@param events string|string[]
  ---@param callback fun(event: vim.api.keyset.create_autocmd.callback_args)
  local function on(events, callback)
    api.nvim_create_autocmd(events, { group = group, callback = callback })
  end

  local reading = {} ---@type table<integer, boolean>
  on("BufReadPre", function(event)
    reading[event.buf] = true
  end)
  on({ "BufReadPost", "BufNewFile" }, function(event)
    -- Plugins raise these events too, without reading anything.
    if reading[event.buf] or not session.is_tracked(event.buf) then
      session.track(event.buf)
    end
    reading[event.buf] = nil
  end)
  on("BufWritePre", function(event)
    if is_own_file(event) then
      session.prepare_write(event.buf)
    end
  end)
  on("BufWritePost", function(event)
    local options = vim.bo[event.buf]
    if is_own_file(event) then
      -- 'fixendofline' has just given the file a final line end, and Neovim does not note it.
      if options.fixendofline and not options.endofline and not options.binary then
        options.endofline = true
      end
      session.track(event.buf, true)
    end
  end)
  on("BufFilePost", function(event)
    session.forget(event.buf)
  end)
  on("BufUnload", function(event)
    -- :edit! unloads too, and reads again at once.
    reading[event.buf] = true
    vim.schedule(function()
      reading[event.buf] = nil
      if not api.nvim_buf_is_loaded(event.buf) then
        session.forget(event.buf)
      end
    end)
  end)
  on({ "CursorMoved", "CursorMovedI", "ModeChanged", "WinScrolled", "WinClosed", "BufWinEnter" }, function()
    for _, doc in pairs(session.documents()) do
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
  vim.on_key(function()
    idle:start(MARKS_MS, 0, report_marks)
  end)

  -- A plugin manager may load this after the first files.
  for _, buf in ipairs(api.nvim_list_bufs()) do
    if api.nvim_buf_is_loaded(buf) and api.nvim_buf_get_name(buf) ~= "" then
      session.track(buf)
    end
  end
  require("caretd.keymap").listen(group)
end

return M
