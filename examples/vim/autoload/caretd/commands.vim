vim9script
# :Caretd and its subcommands. The daemon finds the hunk that is meant, and words the lists.

import autoload './buffers.vim'
import './daemon.vim'
import './document.vim'
import autoload './following.vim'
import autoload './turns.vim'
import './views.vim'

# For a status line: {attached, hunks, conflicts, reason}.
export def Status(buf = bufnr()): dict<any>
  var doc = buffers.documents->get(buf, {state: 'closed', review: {}, reason: 'it was not read from a file'})
  return {
    attached: doc.state == 'attached', reason: doc.state == 'attached' ? '' : doc.reason,
    hunks: len(doc.review->get('hunks', [])), conflicts: doc.review->get('conflicts', 0),
  }
enddef

# The result of a request about that buffer. A failure ends the command.
export def Ask(method: string, params: dict<any> = {}, buf = bufnr()): any
  if !Status(buf).attached
    throw 'caretd: this buffer is not attached: ' .. Status(buf).reason
  endif
  var doc = buffers.documents[buf]
  document.Flush(doc)
  var answer = daemon.Await(method, document.Params(doc, params))
  if answer->has_key('error')
    throw 'caretd: ' .. answer.error.message
  endif
  return answer.result
enddef

def AtCursor(kind: string, more: dict<any>): dict<any>
  return more->extend({position: views.Position(getcurpos()), kinds: kind == '' ? null : [kind]})
enddef

# The popup that shows a hunk's other text.
var preview = 0

def Show(direction: string, kind = '')
  var hunk = Ask('caret/findHunk', AtCursor(kind, {direction: direction}))
  if direction != 'here' || line('.') <= hunk.firstLine || line('.') > hunk.lastLine + 1
    normal! m'
    cursor(hunk.firstLine + 1, hunk.range.start.character + 1)
    normal! zv
  endif
  # Without this, Vim asks for Enter over the popup.
  redraw
  popup_close(preview)
  preview = popup_atcursor([hunk.title .. '  :Caretd keep | takeback'] + hunk.other->split("\n"), {maxheight: 16, moved: 'any'})
enddef

def Resolve(use: string, argument: string, kind = '')
  popup_close(preview)
  if argument == ''
    Ask('caret/resolveHunk', AtCursor(kind, {use: use}))
  elseif argument =~ '^all$\|^everywhere$'
    Ask('caret/resolveAllHunks', {use: use, kinds: [kind ?? 'change'], everywhere: argument == 'everywhere'})
  else
    throw $'caretd: {argument} is not an argument here; see :help caretd-review'
  endif
enddef

# Opens a read-only window that `q` closes.
export def Scratch(split: string, content: string, syntax: string)
  execute split 'new'
  setlocal buftype=nofile bufhidden=wipe noswapfile nomodeline
  setline(1, content->substitute('\n$', '', '')->split("\n", true))
  setlocal nomodifiable
  &l:syntax = syntax
  nnoremap <buffer> <nowait> q <Cmd>close<CR>
enddef

def Compare(content: string)
  diffthis
  Scratch('leftabove vertical', content, &syntax)
  diffthis
enddef

def List()
  var items = []
  for file in Ask('caret/allHunks').documents->filter((_, file) => file.path != null)
    items += file.hunks->mapnew((_, hunk) => ({filename: file.path, lnum: hunk.firstLine + 1, text: hunk.row}))
  endfor
  setqflist([], ' ', {title: 'caretd: hunks', items: items})
  botright copen
enddef

def History()
  var [buf, entries] = [bufnr(), Ask('caret/history').entries]
  var keys = '<CR> diff   R restore this text   U take back this entry   q close'
  Scratch('below', ([keys] + entries->mapnew((_, entry) => entry.row))->join("\n"), '')
  b:caretd_history = {buf: buf, ids: entries->mapnew((_, entry) => entry.id)}
  cursor(2, 1)
  nnoremap <buffer> <CR> <Cmd>Caretd entry entryDiff<CR>
  nnoremap <buffer> R <Cmd>Caretd entry restore<CR>
  nnoremap <buffer> U <Cmd>Caretd entry revert<CR>
enddef

def Entry(method: string)
  if line('.') > 1
    var result = Ask('caret/' .. method, {id: b:caretd_history.ids[line('.') - 2]}, b:caretd_history.buf)
    if method == 'entryDiff'
      Scratch('below vertical', result.diff, 'diff')
    else
      close
    endif
  endif
enddef

def Recover(argument: string)
  var texts = Ask('caret/recoverable').texts
  if texts->empty()
    daemon.Say('nothing to recover here', 'None')
  elseif argument == 'diff'
    Compare(texts[0].text)
  else
    Ask(argument == 'decline' ? 'caret/declineRecovery' : 'caret/recover', {id: texts[0].id})
  endif
enddef

def Format(command: string)
  # The filter has a connection of its own, so the daemon must have all typing before it starts.
  Ask('caret/status')
  var said = []
  job_start([daemon.Program(), 'filter', expand('%:p'), '--', &shell, &shellcmdflag, command ?? &formatprg ?? 'exit 1'], {
    in_io: 'null', env: {CARETD_FILE: expand('%:p')},
    err_cb: (_, line) => add(said, line),
    close_cb: (channel) => {
      if !said->empty()
        daemon.Say(said->join())
      endif
    },
  })
enddef

def TellStatus()
  var status = Status()
  var state = status.attached ? 'attached' : 'not attached: ' .. status.reason
  echomsg $'caretd: {state}; hunks: {status.hunks}; conflicts: {status.conflicts}'
enddef

def Detach()
  b:caretd = false
  if buffers.documents->has_key(bufnr())
    document.Close(buffers.documents[bufnr()], 'b:caretd is false')
  endif
enddef

const SUBCOMMANDS: dict<func> = {
  status: (_) => TellStatus(), reconnect: (_) => buffers.Reconnect(), detach: (_) => Detach(), format: Format,
  next: (_) => Show('next'), previous: (_) => Show('previous'), show: (_) => Show('here'),
  keep: (which) => Resolve('current', which), takeback: (which) => Resolve('other', which),
  conflict: (_) => Show('here', 'conflict'),
  dismiss: (which) => Resolve('current', which, 'conflict'), take: (which) => Resolve('other', which, 'conflict'),
  diff: (_) => Compare(Ask('caret/otherText').text), list: (_) => List(),
  history: (_) => History(), entry: Entry, recover: Recover,
  turns: (_) => turns.List(), blame: (_) => turns.Blame(), follow: (_) => following.Follow(),
}

export def Run(line: string)
  var [name, argument] = matchlist(line, '^\(\S*\)\s*\(.*\)')[1 : 2]
  try
    if !SUBCOMMANDS->has_key(name ?? 'status')
      throw $'caretd: no subcommand {name}; see :help :Caretd'
    endif
    SUBCOMMANDS[name ?? 'status'](argument)
  catch /^caretd: /
    daemon.Say(v:exception[8 :])
  endtry
enddef

export def Complete(..._): string
  return keys(SUBCOMMANDS)->filter((_, name) => name != 'entry')->sort()->join("\n")
enddef
