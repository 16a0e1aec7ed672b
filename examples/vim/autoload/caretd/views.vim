vim9script
# Each window is one of the daemon's views, and one more carries the buffer's marks.

import './daemon.vim'

export def Position(place: list<number>): dict<number>
  return {line: place[1] - 1, character: max([place[2] - 1, 0])}
enddef

def Params(doc: dict<any>, view: string, more: dict<any> = {}): dict<any>
  return extendnew({uri: doc.uri, applied: doc.applied, view: view}, more)
enddef

# Outside Insert mode the cursor is on a character. It goes as a selection of that, so a blank put before it moves it.
def Selection(win: number): dict<any>
  var active = Position(getcurpos(win))
  var here = win == win_getid() ? mode() : 'n'
  if here =~ "[vV\<C-V>]"
    return {anchor: Position(getpos('v')), active: active}
  endif
  var under = here =~ '[iR]' ? '' : getbufline(winbufnr(win), active.line + 1)[0]->strpart(active.character)->matchstr('^\S')
  return {anchor: {line: active.line, character: active.character + len(under)}, active: active}
enddef

def Marks(buf: number): dict<any>
  var marks = {}
  for mark in getmarklist(buf) + getmarklist()
    # A selection of whole lines has no columns, and Vim carries its lines along.
    if mark.pos[0] == buf && mark.pos[2] < v:maxcol && mark.mark =~ "^'[][:alpha:]<>[]$"
      marks[mark.mark] = {start: Position(mark.pos), end: Position(mark.pos)}
    endif
  endfor
  return marks
enddef

# Sends what has moved. Setting an equal selection again would make the daemon forget where that was before its text vanished.
export def Report(doc: dict<any>)
  var windows = win_findbuf(doc.buf)->filter((_, win) => win_gettype(win) != 'popup')
  for view in keys(doc.views)->filter((_, name) => name != 'marks' && windows->index(str2nr(name)) < 0)
    doc.views->remove(view)
    daemon.Request('caret/closeView', Params(doc, view))
  endfor
  for win in windows
    if doc.views->get(win, []) != [doc.version, Selection(win)]
      doc.views[win] = [doc.version, Selection(win)]
      daemon.Request('caret/setSelections', Params(doc, string(win), {selections: [Selection(win)], reveal: false}))
    endif
  endfor
enddef

# Before a change from the daemon: says where everything is, and notes each cursor's row.
export def Hold(doc: dict<any>)
  if doc.held != null
    return
  endif
  Report(doc)
  var marks = Marks(doc.buf)
  if !marks->empty() && doc.views->get('marks', []) != [doc.version, marks]
    daemon.Request('caret/setMarks', Params(doc, 'marks', {marks: marks}))
  endif
  doc.held = {marks: keys(marks), rows: {}, cursors: {}}
  for win in keys(doc.views)->filter((_, name) => name != 'marks')->mapnew((_, name) => str2nr(name))
    var is_whole = line('w0', win) == 1 && line('w$', win) == line('$', win)
    doc.held.cursors[win] = getcurpos(win)
    doc.held.rows[win] = is_whole ? -1 : line('.', win) - line('w0', win)
  endfor
enddef

# After those changes: asks where everything went. Edits alone cannot say that a block moved.
export def Place(doc: dict<any>)
  var found = {}
  var applied = doc.applied
  for view in keys(doc.held.rows) + (doc.held.marks->empty() ? [] : ['marks'])
    found[view] = daemon.Await('caret/view', Params(doc, view), 500)->get('result')
  endfor
  if doc.applied != applied && doc.held != null
    Place(doc)
    return
  endif
  for [view, answer] in items(doc.held == null ? {} : found)->filter((_, item) => type(item[1]) == v:t_dict)
    if view == 'marks'
      for name in doc.held.marks
        setpos(name, [doc.buf, answer.marks[name].start.line + 1, answer.marks[name].start.character + 1, 0])
      endfor
      doc.views.marks = [doc.version, Marks(doc.buf)]
    else
      Select(str2nr(view), answer.selections[0], doc.held.rows[view], doc.held.cursors[view])
      doc.views[view] = [doc.version, Selection(str2nr(view))]
    endif
  endfor
  doc.held = null
enddef

def Select(win: number, selection: dict<any>, row: number, was: list<number>)
  if win == win_getid() && mode() =~ "[vV\<C-V>]"
    cursor(selection.anchor.line + 1, selection.anchor.character + 1)
    normal! o
  endif
  var line = min([selection.active.line + 1, line('$', win)])
  var top = row >= 0 ? line - row : line - winheight(win) + 1
  var place = {lnum: line, col: selection.active.character, topline: max([top, 1])}
  # The column that `j` and `k` aim for stays if it is the line's end, or if the cursor has only changed its line.
  if was[2] == place.col + 1 || was[4] >= v:maxcol - 1
    place.curswant = was[4] >= v:maxcol - 1 ? v:maxcol : was[4] - 1
  else
    place.curswant = strdisplaywidth(getbufline(winbufnr(win), line)[0]->strpart(0, place.col))
  endif
  if win == win_getid()
    winrestview(place)
  else
    win_execute(win, $'winrestview({string(place)})')
  endif
enddef

# Shows the lines that an agent points at: by scrolling if the cursor stays in sight, and else in the preview window.
export def Show(doc: dict<any>, params: dict<any>)
  var [first, last] = [max([params.range.start.line, 1]), params.range.end.line + 2]
  for win in win_findbuf(doc.buf)->filter((_, win) => win_id2win(win) > 0)
    var top = min([max([line('w0', win), last - winheight(win) + 1]), first])
    if top <= line('.', win) && line('.', win) < top + winheight(win)
      win_execute(win, $'winrestview({{topline: {top}}})')
      return
    endif
  endfor
  var preview = gettabinfo(tabpagenr())[0].windows->filter((_, win) => getwinvar(win, '&previewwindow') && win != win_getid())
  if preview->empty()
    var here = win_getid()
    noautocmd execute 'silent! topleft :' .. &previewheight .. 'split'
    preview = win_getid() == here ? [] : [win_getid()]
    silent! setlocal previewwindow
    noautocmd win_gotoid(here)
  endif
  for win in preview
    win_execute(win, [$'buffer {doc.buf}', $'winrestview({{lnum: {params.range.start.line + 1}, topline: {first}}})'])
  endfor
enddef
