vim9script
# One buffer and the daemon's document. It follows "Writing an extension" in the protocol's manual.

import './daemon.vim'
import './text.vim'
import './views.vim'

# One counter for all buffers, so that no reopening repeats a version.
var last_version = 0

sign_define([
  {name: 'caretd_change', text: '|', texthl: 'CaretdSignChange'},
  {name: 'caretd_undone', text: '<', texthl: 'CaretdSignUndone'},
  {name: 'caretd_conflict', text: '!', texthl: 'CaretdSignConflict'},
])

# For the current buffer. `state` is 'closed', 'opening' or 'attached'.
export def New(): dict<any>
  return {
    buf: bufnr(), uri: text.Uri(expand('%:p')), state: 'closed', reason: 'it is being opened', version: 0, opening: 0,
    applied: 0, listener: 0, changed: {}, read_at: null, form: text.Form(), told: {}, review: {}, views: {}, held: null,
  }
enddef

export def Params(doc: dict<any>, more: dict<any> = {}): dict<any>
  return extendnew({uri: doc.uri, applied: doc.applied}, more)
enddef

export def Notify(doc: dict<any>, method: string, more: dict<any> = {})
  daemon.Notify(method, extendnew({textDocument: {uri: doc.uri, version: doc.version}, applied: doc.applied}, more))
enddef

def Fault(): string
  return !get(b:, 'caretd', true) ? 'b:caretd is false'
    : &buftype != '' || expand('%:p') !~ '^/' || isdirectory(expand('%')) ? 'it is not a file'
    : &binary || &key != '' ? 'it is binary or encrypted'
    : &encoding != 'utf-8' ? "'encoding' is not utf-8"
    : line2byte('$') > get(g:, 'caretd_max_bytes', 16 * 1024 * 1024) ? 'it is larger than g:caretd_max_bytes' : ''
enddef

# Sends the buffer's text, to be merged with whatever has become of the file.
export def Open(doc: dict<any>)
  text.Within(doc.buf, () => OpenHere(doc))
enddef

def OpenHere(doc: dict<any>)
  if Fault() != '' || !daemon.Start()
    Close(doc, Fault() ?? daemon.fault)
    return
  endif
  last_version += 1
  var version = last_version
  daemon.Request('caret/open', Params(doc, {
    text: text.Whole(), finalEol: text.HasFinalEol(), check: text.Check(), modified: &modified, readAt: doc.read_at,
    version: version, encoding: doc.form.encoding, fileEol: doc.form.eol, journal: &swapfile,
  }), (answer) => Opened(doc, version, answer->get('error', {})))
  listener_remove(doc.listener)
  doc->extend({version: version, opening: version, applied: 0, views: {}, held: null})
  doc.listener = Listen(doc)
  doc.state = doc.state == 'attached' ? 'attached' : 'opening'
  Review(doc, {})
  Forget(doc)
  views.Report(doc)
  setlocal noautoread
enddef

def Opened(doc: dict<any>, version: number, error: dict<any>)
  if version != doc.opening || doc.state == 'closed'
    return
  elseif error->get('data', {})->get('reason', '') == 'disconnected'
    Detach(doc, error.message)
  elseif !error->empty()
    Close(doc, error.message)
    daemon.Say($'{bufname(doc.buf)->fnamemodify(':t')} is left to Vim: {error.message}')
  else
    doc.state = 'attached'
    if !doc->has_key('was_shared')
      doc.was_shared = true
      daemon.Request('caret/recoverable', Params(doc), (answer) => {
        for found in answer->get('result', {texts: []}).texts[: 0]
          daemon.Say(found.notice .. '; see :Caretd recover')
        endfor
      })
    endif
  endif
enddef

# Leaves the buffer to Vim until it is opened again.
export def Detach(doc: dict<any>, reason: string)
  if doc.state != 'closed' && bufloaded(doc.buf) && v:exiting == null
    text.Within(doc.buf, () => {
      set autoread<
    })
  endif
  listener_remove(doc.listener)
  doc->extend({state: 'closed', reason: reason, held: null})
  Review(doc, {})
enddef

export def Close(doc: dict<any>, reason: string)
  if doc.opening > 0
    Notify(doc, 'textDocument/didClose')
  endif
  doc.opening = 0
  Detach(doc, reason)
enddef

# The changed lines are all but `first` at the start and `last` at the end. A long undo calls the listener once for each
# line, so it sets one timer for all, and does not pass `doc` on: Vim may walk all of a dictionary to check its type.
def Listen(doc: dict<any>): number
  var changed: dict<number> = doc.changed
  var Later = () => timer_start(0, (_) => Flush(doc))
  return listener_add((_, _, _, _, changes: list<dict<number>>) => {
    if changed.first == v:numbermax
      Later()
    endif
    for change in changes
      changed.first = min([changed.first, change.lnum - 1])
      changed.last = min([changed.last, changed.count - change.end + 1])
      changed.count += change.added
    endfor
  })
enddef

def Forget(doc: dict<any>)
  listener_flush()
  doc.changed->extend({first: v:numbermax, last: v:numbermax, count: line('$')})
  doc->extend({tick: b:changedtick, final_eol: text.HasFinalEol()})
enddef

# Sends the changes made here. Whatever else is sent or received comes after this.
export def Flush(doc: dict<any>)
  if doc.state != 'closed' && bufloaded(doc.buf)
    listener_flush(doc.buf)
    if doc.changed.first < v:numbermax || doc.buf == bufnr() && doc.final_eol != text.HasFinalEol()
      text.Within(doc.buf, () => FlushHere(doc))
    elseif doc.tick != getbufvar(doc.buf, 'changedtick') && !getbufvar(doc.buf, '&modified')
      # An autocommand has read the file again, which raises no event.
      doc.read_at = localtime() * 1000
      Open(doc)
    endif
  endif
enddef

def FlushHere(doc: dict<any>)
  var [first, last] = doc.changed.count != line('$') || doc.changed.last < 0 ? [0, 0]
    : doc.changed.first == v:numbermax ? [line('$') - 1, 0] : [doc.changed.first, doc.changed.last]
  Forget(doc)
  last_version += 1
  doc.version = last_version
  var lines = (getline(first + 1, line('$') - last) + [''])->join("\n")
  Notify(doc, 'textDocument/didChange', {
    contentChanges: [{keepFirst: first, keepLast: last, text: lines, finalEol: doc.final_eol}], check: text.Check()})
enddef

# Takes a notification. One that was meant for an earlier text is dropped, and comes again.
export def Hear(doc: dict<any>, method: string, params: dict<any>)
  Flush(doc)
  if method == 'caret/outOfSync' && doc.opening > 0
    Open(doc)
  elseif doc.state == 'closed'
    return
  elseif method == 'caret/didChangeHunks'
    Review(doc, params)
  elseif params->get('version') != doc.version
    return
  elseif method == 'caret/didChange'
    views.Hold(doc)
    text.Within(doc.buf, () => {
      text.Apply(params)
      Forget(doc)
    })
    doc.applied += 1
    if doc.buf == bufnr() && mode() =~ '[iR]'
      # Without this, Vim would not record the next keys for undo.
      feedkeys("\<C-G>u", 'in')
    endif
  elseif method == 'caret/didChangeState'
    Follow(doc, params)
  elseif method == 'caret/revealRange' && params.cause == 'agent'
    views.Show(doc, params)
  endif
enddef

def Follow(doc: dict<any>, told: dict<any>)
  if doc.told->get('file', {}) == told.file && [doc.told.stamp] == [told.stamp] && doc.buf != bufnr()
    setbufvar(doc.buf, '&modified', !told.saved || doc.is_converted)
    return
  endif
  text.Within(doc.buf, () => {
    if doc.told->get('file', {}) != told.file && text.Form() == doc.form
      text.TakeForm(told.file)
      doc.form = text.Form()
    endif
    var stamp = [getftime(expand('%')), getfsize(expand('%'))]
    if told.stamp != null && [doc.told->get('stamp')] != [told.stamp] && stamp == [told.stamp.seconds, told.stamp.size]
      Acknowledge(doc)
    endif
    doc->extend({told: told, is_converted: text.Form() != doc.form})
    &l:modified = !told.saved || doc.is_converted
  })
enddef

# Makes Vim take the file as it is now for the one that it read. It does that after a :write that a BufWriteCmd has
# taken over, and this one writes nothing.
def Acknowledge(doc: dict<any>)
  if &eventignore == '' && state('x') == '' && exists('#caretd_buffer#BufWriteCmd#<buffer>')
    doc.is_acknowledging = true
    silent! lockmarks keepalt write!
    doc->remove('is_acknowledging')
  endif
enddef

def Review(doc: dict<any>, review: dict<any>)
  doc.review = review
  var hunks = review->get('hunks', [])
  if review->get('notice', null) != null
    daemon.Say(review.notice .. '; see :Caretd show')
  endif
  if bufexists(doc.buf) && (hunks->empty() || review.version == doc.version)
    sign_unplace('caretd', {buffer: doc.buf})
    for hunk in get(g:, 'caretd_signs', true) ? hunks : hunks->copy()->filter((_, hunk) => hunk.label != null)
      sign_placelist(range(hunk.firstLine + 1, min([hunk.lastLine + 1, hunk.firstLine + 500]))->mapnew((_, line) => ({
        group: 'caretd', buffer: doc.buf, lnum: line, name: 'caretd_' .. hunk.kind, priority: hunk.label == null ? 8 : 12})))
    endfor
  endif
enddef
