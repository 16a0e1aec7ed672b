--- Places where an outside change disagreed with the buffer. The buffer kept its text; the other side waits here.
local api = vim.api
local text = require("caretd.text")
local M = {}

local namespace = api.nvim_create_namespace("caretd.conflicts")
--- Characters of the incoming text that are shown at the end of the line.
local PREVIEW_LENGTH = 40

---@class caretd.Conflict
---@field id integer
---@field range lsp.Range
---@field incoming string

--- By buffer and extmark. An extmark cannot reach past the last line, so the flags say where the range does.
---@type table<integer, table<integer, {incoming: string, starts_past_end: boolean, ends_past_end: boolean}>>
local waiting = {}

---@param buf integer
---@param id integer? nil for a new one
---@param range lsp.Range
---@param incoming string
local function place(buf, id, range, incoming)
  local start, stop = text.clamp(buf, range.start), text.clamp(buf, range["end"])
  local first_line = vim.fn.strtrans(vim.trim(incoming):match("^[^\n]*"))
  local preview = incoming == "" and "(removed)" or vim.fn.strcharpart(first_line, 0, PREVIEW_LENGTH)
  id = api.nvim_buf_set_extmark(buf, namespace, start.line, start.character, {
    id = id,
    end_row = stop.line,
    end_col = stop.character,
    right_gravity = false,
    end_right_gravity = true,
    hl_group = "CaretdConflict",
    virt_text = { { "incoming: " .. preview, "CaretdIncoming" } },
  })
  waiting[buf] = waiting[buf] or {}
  waiting[buf][id] = {
    incoming = incoming,
    starts_past_end = range.start.line > start.line,
    ends_past_end = range["end"].line > stop.line,
  }
end

--- In the order of the text.
---@param buf integer
---@return caretd.Conflict[]
function M.list(buf)
  local list = {}
  for _, mark in ipairs(waiting[buf] and api.nvim_buf_get_extmarks(buf, namespace, 0, -1, { details = true }) or {}) do
    local kept, details = waiting[buf][mark[1]], assert(mark[4])
    local start = kept.starts_past_end and text.position(mark[2] + 1, 0) or text.position(mark[2], mark[3])
    local stop = kept.ends_past_end and text.position(details.end_row + 1, 0)
      or text.position(details.end_row, details.end_col)
    local range = { start = start, ["end"] = text.is_before(stop, start) and start or stop }
    table.insert(list, { id = mark[1], range = range, incoming = kept.incoming })
  end
  return list
end

---@param buf integer
---@param conflict caretd.Conflict
function M.dismiss(buf, conflict)
  api.nvim_buf_del_extmark(buf, namespace, conflict.id)
end

--- A later conflict at the same place replaces an earlier one.
---@param buf integer
---@param reported {range: lsp.Range, incoming: string}[]
function M.add(buf, reported)
  for _, old in ipairs(M.list(buf)) do
    for _, new in ipairs(reported) do
      if
        not text.is_before(old.range["end"], new.range.start) and not text.is_before(new.range["end"], old.range.start)
      then
        M.dismiss(buf, old)
      end
    end
  end
  for _, new in ipairs(reported) do
    place(buf, nil, new.range, new.incoming)
  end
end

---@param buf integer
---@param id integer
---@param range lsp.Range
function M.move(buf, id, range)
  if waiting[buf] and #api.nvim_buf_get_extmark_by_id(buf, namespace, id, {}) > 0 then
    place(buf, id, range, waiting[buf][id].incoming)
  end
end

---@param buf integer
function M.clear(buf)
  waiting[buf] = nil
  if api.nvim_buf_is_valid(buf) then
    api.nvim_buf_clear_namespace(buf, namespace, 0, -1)
  end
end

--- The conflict under the cursor, or else the first on its line.
---@return caretd.Conflict?
function M.at_cursor()
  local line, column = unpack(api.nvim_win_get_cursor(0))
  local here, found = text.position(line - 1, column), nil
  local buf = api.nvim_get_current_buf()
  for _, conflict in ipairs(M.list(buf)) do
    local start, stop = text.clamp(buf, conflict.range.start), conflict.range["end"]
    if not text.is_before(here, start) and not text.is_before(stop, here) then
      return conflict
    end
    found = found or (start.line <= here.line and here.line <= stop.line and conflict or nil)
  end
  return found
end

--- Shows the incoming text in a floating window, which closes when the cursor moves.
---@param conflict caretd.Conflict
function M.show(conflict)
  local lines = vim.split(conflict.incoming:gsub("\n$", ""), "\n", { plain = true })
  local title = conflict.incoming == "" and "The other side removed this" or "Incoming"
  local options = { border = "single", title = title, focus_id = "caretd", width = lines[1] == "" and #title or nil }
  local buf, win = vim.lsp.util.open_floating_preview(lines, "", options)
  api.nvim_win_set_width(win, math.max(#title, api.nvim_win_get_width(win)))
  vim.bo[buf].syntax = vim.bo.filetype
end

---@param buf integer
---@param conflicts caretd.Conflict[] ascending
function M.take(buf, conflicts)
  local edits = {}
  for index, conflict in ipairs(conflicts) do
    edits[index] = { range = conflict.range, newText = conflict.incoming }
  end
  text.apply(buf, edits)
  for _, conflict in ipairs(conflicts) do
    M.dismiss(buf, conflict)
  end
end

return M
