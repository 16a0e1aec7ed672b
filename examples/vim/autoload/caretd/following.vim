vim9script
# Takes a window along when a turn has put the text around its cursor into another file.

import autoload './buffers.vim'
import autoload './commands.vim'
import './daemon.vim'
import './document.vim'
import './text.vim'
import './views.vim'

# By window: the last move that it was told of.
var moves: dict<dict<any>>

# No key is read from start to end, so each lands in the moved text, before or after it goes.
export def Follow()
  var [win, old] = [win_getid(), bufnr()]
  if moves->get(win, {buf: 0}).buf != old
    throw 'caretd: no text has moved from this window'
  elseif getwinvar(win, '&winfixbuf', false)
    throw "caretd: 'winfixbuf' keeps this window from following its text"
  endif
  var buf = bufadd(moves[win].path)
  silent bufload(buf)
  setbufvar(buf, '&buflisted', true)
  buffers.OpenIfClosed(buf)
  daemon.Await('caret/refresh', {uri: text.Uri(moves[win].path)})
  # The window's view ends when it shows another buffer, so it changes last.
  document.Flush(buffers.documents[old])
  views.Report(buffers.documents[old])
  var place = commands.Ask('caret/followText', {view: string(win)}).selections[0].active
  moves->remove(win)
  execute 'silent hide buffer' buf
  cursor(place.line + 1, place.character + 1)
  if foldclosed('.') > 0
    foldopen!
  endif
  if mode() =~ '[iR]'
    # Without this, Vim would not record the next keys for undo.
    feedkeys("\<C-G>u", 'in')
  endif
  redraw
  daemon.Say('followed your text to ' .. expand('%:t'), 'None')
enddef

# Takes a `caret/didMoveText`.
export def Hear(buf: number, params: dict<any>)
  if params.view != 'marks'
    moves[params.view] = {buf: buf, path: text.Path(params.newUri)}
    timer_start(0, (_) => Act(buf, params))
  endif
enddef

def Act(buf: number, params: dict<any>)
  if daemon.IsBusy()
    timer_start(30, (_) => Act(buf, params))
  elseif params.typing && params.view == string(win_getid()) && buf == bufnr() && mode() =~ '[niR]'
    commands.Run('follow')
  else
    daemon.Say($'your text moved to {text.Path(params.newUri)->fnamemodify(':t')}; see :Caretd follow', 'None')
  endif
enddef
