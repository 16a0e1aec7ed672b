vim9script
# Which buffers are open in the daemon, from Vim's events.

import './daemon.vim'
import './document.vim'
import autoload './following.vim'
import './text.vim'
import './views.vim'
import './write.vim'

# By buffer: one for each that was read from a file, whether the daemon has it or not.
export var documents: dict<dict<any>>
# By buffer: when the reading that is under way began.
var reading: dict<number>

export def WillRead(buf: number)
  reading[buf] = localtime() * 1000
enddef

export def WasRead(buf: number)
  # Plugins raise this event too, without reading anything. Text from a swap file may stem from an older file.
  if reading->has_key(buf) || documents->get(buf, {state: 'closed'}).state == 'closed'
    Track(&modified ? null : reading->get(buf, null))
  endif
  reading->filter((key, _) => key != string(buf))
enddef

export def WasWritten(buf: number, path: string)
  if path == expand('%:p') && !&modified && documents->get(buf, {state: 'closed'}).state == 'closed'
    Track(localtime() * 1000)
  endif
enddef

def Track(read_at: any)
  var buf = bufnr()
  if !documents->has_key(buf)
    documents[buf] = document.New()
  endif
  var doc = documents[buf]
  doc->extend({read_at: read_at, form: text.Form(), told: {}})
  augroup caretd_buffer
    autocmd! * <buffer>
    autocmd FileChangedShell <buffer> Changed(documents[expand('<abuf>')])
    if &buftype == '' && expand('%:p') =~ '^/'
      autocmd BufWriteCmd <buffer> ++nested write.Run(documents[bufnr()], expand('<amatch>'))
    endif
  augroup END
  if doc.state != 'closed'
    document.Open(doc)
  else
    # Other plugins have their turn with it first.
    timer_start(0, (_) => OpenIfClosed(buf))
  endif
enddef

export def OpenIfClosed(buf: number)
  if bufloaded(buf) && documents->get(buf, {state: ''}).state == 'closed'
    document.Open(documents[buf])
  endif
enddef

def Changed(doc: dict<any>)
  var is_merged = doc.state == 'attached' && doc.told->get('file', {fault: null}).fault == null
  v:fcs_choice = is_merged && v:fcs_reason != 'deleted' ? '' : 'ask'
enddef

export def Reopen(buf: number)
  if documents->get(buf, {state: 'closed'}).state != 'closed'
    document.Flush(documents[buf])
    document.Open(documents[buf])
  endif
enddef

export def Forget(buf: number)
  if documents->has_key(buf)
    document.Close(documents->remove(buf), '')
    execute $'silent! autocmd! caretd_buffer * <buffer={buf}>'
  endif
enddef

# Takes back what was typed here and not saved, unless it is a signal that ends Vim.
export def Unload(buf: number)
  var doc = documents->get(buf, {state: 'closed'})
  if doc.state != 'closed' && v:dying == 0 && getbufvar(buf, '&modified')
    document.Flush(doc)
    daemon.Request('caret/discard', document.Params(doc))
  endif
  # :edit! unloads too, and reads again at once.
  timer_start(0, (_) => {
    if !bufloaded(buf)
      Forget(buf)
    endif
  })
enddef

# Closes every document, so that none counts as crashed, and tells of open conflicts.
export def Leave()
  if v:dying > 0 || documents->empty()
    return
  endif
  daemon.Await('caret/status', {}, 500)
  var warnings = values(documents)->mapnew((_, doc) => doc.review->get('warning', null))->filter((_, said) => said != null)
  for buf in keys(documents)
    Forget(str2nr(buf))
  endfor
  daemon.Await('caret/status', {}, 500)
  if !warnings->empty()
    confirm($'caretd: {warnings->join('; ')}. Open it again to see the other side.')
  endif
enddef

export def ReportSoon()
  var doc = documents->get(bufnr(), {state: 'closed'})
  if doc.state != 'closed'
    timer_start(0, (_) => {
      document.Flush(doc)
      if doc.state != 'closed' && doc.held == null && bufloaded(doc.buf)
        views.Report(doc)
      endif
    })
  endif
enddef

# Tries the daemon now, and the current buffer even if it was left to Vim.
export def Reconnect()
  var has_ended = daemon.fault != ''
  unlet! b:caretd
  daemon.Forgive()
  daemon.Notify('caret/reconnect', {})
  if !documents->has_key(bufnr())
    Track(null)
  endif
  for buf in has_ended ? keys(documents) : [string(bufnr())]
    OpenIfClosed(str2nr(buf))
  endfor
enddef

def Rename(doc: dict<any>, path: string)
  var old = text.Path(doc.uri)
  var news = $'{old->fnamemodify(':~:.')} was renamed to {path->fnamemodify(':~:.')}'
  if !getbufinfo({bufloaded: true})->filter((_, info) => info.name == path && info.bufnr != doc.buf)->empty()
    daemon.Say(news .. ', which another buffer has')
    return
  endif
  document.Flush(doc)
  text.Within(doc.buf, () => {
    execute 'silent keepalt file' fnameescape(path)
    Forget(doc.buf)
    Track(null)
    document.Open(documents[doc.buf])
  })
  for left in getbufinfo()->filter((_, info) => info.name == old && !info.loaded)
    execute 'bwipeout' left.bufnr
  endfor
  daemon.Say(news, 'None')
enddef

def Hear(method: string, params: dict<any>)
  if method == 'window/showMessage'
    daemon.Say(params.message, params.type <= 2 ? 'WarningMsg' : 'None')
  endif
  for doc in values(documents)->filter((_, doc) => doc.uri == params->get('uri', ''))
    if method == 'caret/didRenameFile'
      Rename(doc, text.Path(params.newUri))
    elseif method == 'caret/didMoveText'
      following.Hear(doc.buf, params)
    elseif bufloaded(doc.buf)
      document.Hear(doc, method, params)
    elseif method == 'caret/didChangeHunks'
      doc.review = params
    endif
  endfor
enddef

def Settle()
  for doc in values(documents)->filter((_, doc) => doc.held != null)
    views.Place(doc)
  endfor
enddef

def Lose(reason: string)
  for doc in values(documents)->filter((_, doc) => doc.state != 'closed')
    document.Detach(doc, reason)
  endfor
enddef

daemon.Listen({Hear: Hear, Settle: Settle, Lose: Lose})
