--- Takes a window along when a turn has put the text around its cursor into another file.
local api = vim.api
local messages = require("caretd.messages")
local requests = require("caretd.requests")
local session = require("caretd.session")
local window = require("caretd.window")
local M = {}

--- Milliseconds between looks at whether a half-typed command has ended.
local HOLD_MS = 30

--- The last move that each window was told of.
---@type table<integer, {buf: integer, path: string}>
local moves = {}

--- No key is read from start to end, so each lands in the moved text, before or after it goes.
function M.follow()
  local win, old = api.nvim_get_current_win(), api.nvim_get_current_buf()
  local move = moves[win]
  if not move or move.buf ~= old then
    return messages.tell("no text has moved from this window")
  elseif vim.wo.winfixbuf then
    return messages.warn("'winfixbuf' keeps this window from following its text")
  end
  local buf = vim.fn.bufadd(move.path)
  vim.fn.bufload(buf)
  vim.bo[buf].buflisted = true
  local doc = session.documents[buf]
  if doc and not doc.is_open then
    doc:open()
  end
  if doc then
    requests.await(function(answer)
      doc:request("caret/refresh", {}, answer)
    end)
  end
  -- The window's view ends when it shows another buffer, so it changes last.
  local result = requests.ask(old, "caret/followText", { view = tostring(win) })
  if not result then
    return
  end
  moves[win] = nil
  vim.cmd("silent hide buffer " .. buf)
  window.select(win, result.selections[1])
  if vim.fn.foldclosed(".") > 0 then
    vim.cmd("foldopen!")
  end
  if window.mode(win) == "insert" then
    -- Without this, Neovim would not record the next keys for undo.
    api.nvim_feedkeys(vim.keycode("<C-g>u"), "in", false)
  end
  messages.tell("followed your text to " .. messages.name(buf))
end

--- Takes a `caret/didMoveText`.
---@param buf integer
---@param params {view: string, newUri: string, typing: boolean}
function M.hear(buf, params)
  local win = tonumber(params.view) --[[@as integer?]]
  if not win then
    return
  end
  local path = vim.uri_to_fname(params.newUri)
  moves[win] = { buf = buf, path = path }
  local function act()
    local is_here = win == api.nvim_get_current_win() and buf == api.nvim_get_current_buf()
    if vim.fn.state("moax") ~= "" or vim.fn.mode():match("^[cr]") then
      vim.defer_fn(act, HOLD_MS)
    elseif params.typing and is_here and vim.fn.mode():match("^[niR]") then
      M.follow()
    else
      messages.tell(("your text moved to %s; see :Caretd follow"):format(vim.fs.basename(path)))
    end
  end
  vim.schedule(act)
end

return M
