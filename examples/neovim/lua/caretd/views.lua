--- Keeps the daemon's views of one document, and the windows that show it, in step.
---
--- Each window is a view. One more, "buffer", carries the marks, which belong to no window.
local api = vim.api
local marks = require("caretd.marks")
local showing = require("caretd.showing")
local window = require("caretd.window")

--- What the daemon is known to have of a view.
---@class caretd.View
---@field win? integer
---@field selection? caretd.Selection
---@field viewport? table
---@field marks? caretd.Marks
---@field mark_names? string[] those that were last sent, of which some may since have lost their text
---@field is_commanded? boolean the daemon has the caret as a command left it
---@field is_commanding? boolean a command's answer is awaited
---@field scroll? {scrollTop: number?, padding: table?} what that command has asked for so far
---@field profile? string
---@field picture? caretd.Picture how it looked before the changes that are not yet settled
---@field serial integer rises with each report, which makes earlier answers useless

---@class caretd.Views
---@field private doc caretd.Document
---@field private all table<string, caretd.View>
---@field unsettled integer how many views wait to hear where their text went
local Views = {}
Views.__index = Views

---@param doc caretd.Document
---@return caretd.Views
function Views.new(doc)
  return setmetatable({ doc = doc, all = { buffer = { serial = 0 } }, unsettled = 0 }, Views)
end

---@private
---@param view caretd.View
---@return boolean
function Views:is_shown(view)
  return not view.win or (api.nvim_win_is_valid(view.win) and api.nvim_win_get_buf(view.win) == self.doc.buf)
end

---@private
---@param view caretd.View
---@return caretd.Marks
function Views:marks_of(view)
  return view.win and marks.of_window(view.win) or marks.of_buffer(self.doc.buf)
end

--- The buffer changed here, so the daemon's selections and marks may have moved otherwise than Neovim's.
function Views:invalidate()
  for _, view in pairs(self.all) do
    view.selection, view.marks, view.picture, view.serial = nil, nil, nil, view.serial + 1
  end
end

---@private
---@param name string
---@param view caretd.View
function Views:report_marks(name, view)
  local present, sent = self:marks_of(view), {}
  if vim.deep_equal(present, view.marks) then
    return
  end
  for _, key in ipairs(view.mark_names or {}) do
    sent[key] = vim.NIL
  end
  sent = vim.tbl_extend("force", sent, present)
  view.marks, view.mark_names = present, vim.tbl_keys(present)
  if next(sent) then
    self.doc:request("caret/setMarks", { view = name, marks = sent })
  end
end

--- Sends whatever differs from what the daemon has. Setting an equal selection again would make it forget where that
--- was before its text vanished.
---@param with_marks? boolean also marks and folds, which take longer to read
function Views:report(with_marks)
  for _, win in ipairs(vim.fn.win_findbuf(self.doc.buf)) do
    self.all[tostring(win)] = self.all[tostring(win)] or { win = win, serial = 0 }
  end
  for name, view in pairs(self.all) do
    if not self:is_shown(view) then
      self.all[name] = nil
      self.doc:request("caret/closeView", { view = name })
    elseif view.win then
      local selection, viewport = window.selection(view.win), window.viewport(view.win)
      if not vim.deep_equal(selection, view.selection) then
        view.selection, view.is_commanded, view.picture, view.serial = selection, false, nil, view.serial + 1
        self.doc:request("caret/setSelections", { view = name, selections = { selection }, reveal = false })
      end
      if not vim.deep_equal(viewport, view.viewport) then
        view.viewport = viewport
        self.doc:request("caret/setViewport", vim.tbl_extend("error", { view = name }, viewport))
      end
    end
    if with_marks and self.all[name] then
      self:report_marks(name, view)
    end
  end
end

--- Notes that the present state is the daemon's doing, and so is not to be reported.
---@private
---@param view caretd.View
function Views:accept(view)
  view.marks = #(view.mark_names or {}) > 0 and self:marks_of(view) or view.marks
  view.selection, view.viewport = view.win and window.selection(view.win), nil
end

--- Whether an answer asked for at `serial` still describes this view.
---@private
---@param view caretd.View
---@param serial integer
---@return boolean
function Views:is_current(view, serial)
  self.doc:flush()
  return self.doc.is_open
    and view.serial == serial
    and self:is_shown(view)
    and (not view.win or vim.deep_equal(view.selection, window.selection(view.win)))
end

---@private
---@param view caretd.View
---@param answer {selections: caretd.Selection[], primary: integer, marks: caretd.Marks}
function Views:settle(view, answer)
  if view.win then
    marks.restore_window(view.win, answer.marks)
    window.select(view.win, answer.selections[answer.primary + 1], view.is_commanding)
    if view.picture then
      window.hold(view.win, view.picture)
    end
  else
    marks.restore_buffer(self.doc.buf, answer.marks)
  end
  view.picture = nil
  self:accept(view)
end

--- Runs `apply`, which changes the text, and then asks the daemon where everything went: edits alone cannot say that
--- a block moved. An answer, unlike `caret/didChangeSelections`, always comes, so keys can wait until it has.
---@param apply fun()
function Views:carry(apply)
  self:report(true)
  for _, view in pairs(self.all) do
    view.picture = view.win and not view.is_commanding and (view.picture or window.picture(view.win)) or nil
  end
  apply()
  for name, view in pairs(self.all) do
    if view.picture then
      window.hold(view.win, view.picture)
    end
    self:accept(view)
    if not view.is_commanding and (view.win or #view.mark_names > 0) then
      view.serial, self.unsettled = view.serial + 1, self.unsettled + 1
      local serial = view.serial
      self.doc:request("caret/view", { view = name }, function(answer)
        self.unsettled = self.unsettled - 1
        if answer and self:is_current(view, serial) then
          self:settle(view, answer)
        end
      end)
    end
  end
end

--- Takes a `caret/revealRange` or `caret/didChangeViewport`; a later one supersedes it. Those that someone else's
--- change causes need no scroll, since `carry` has kept the cursor on its row.
---@param params table
function Views:note_scroll(params)
  local view = self.all[params.view]
  if view and params.cause == "agent" then
    showing.show(self.doc.buf, params)
    -- The daemon takes it that this window has gone there.
    view.viewport = nil
    self:report()
  elseif view and view.is_commanding and params.cause ~= "rebase" then
    view.scroll = { scrollTop = params.scrollTop or (view.scroll or {}).scrollTop, padding = params.padding }
  end
end

--- Sends a `caret/command` or `caret/key` for the current window.
---@param method string
---@param params table
---@param profile string
---@param done caretd.Answer
function Views:perform(method, params, profile, done)
  self:report()
  local win = api.nvim_get_current_win()
  local name = tostring(win)
  local view = self.all[name]
  if view.profile ~= profile then
    view.profile = profile
    self.doc:request("caret/configure", { view = name, profile = profile, tabWidth = vim.bo.tabstop })
  end
  -- Between two commands nothing is set, which would end a run of kills or of vertical moves.
  if not view.is_commanded then
    self.doc:request(
      "caret/setSelections",
      { view = name, selections = { window.selection(win, true) }, reveal = false }
    )
  end
  view.is_commanding, view.scroll, view.picture, view.serial = true, nil, nil, view.serial + 1
  local serial = view.serial
  self.doc:request(method, vim.tbl_extend("error", { view = name }, params), function(answer, fault)
    if answer and self:is_current(view, serial) then
      self:settle(view, answer)
      if view.scroll then
        window.scroll(win, view.scroll.scrollTop, view.scroll.padding)
      end
      view.is_commanded = true
    end
    view.is_commanding = false
    done(answer, fault)
  end)
end

return Views
