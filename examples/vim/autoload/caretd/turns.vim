vim9script
# A project's turns: their list, the diff of one, and who wrote a line.

import autoload './commands.vim'
import './daemon.vim'
import './text.vim'

# Taking a turn back writes all of its files before it answers.
const UNDO_MS = 60000

# The result of a request that needs no open file. A failure is told, and gives {}.
def Ask(method: string, params: dict<any>, milliseconds = 3000): dict<any>
  var answer = daemon.Start() ? daemon.Await(method, params, milliseconds) : {error: {message: daemon.fault}}
  if answer->has_key('error')
    daemon.Say(answer.error.message)
  endif
  return answer->get('result', {})
enddef

# Lists the turns of the current file's project, or else of the working folder's, newest first.
export def List()
  var answer = Ask('caret/turns', {uri: text.Uri(&buftype == '' && expand('%:p') =~ '^/' ? expand('%:p') : getcwd())})
  if answer->empty()
    return
  elseif answer.turns->empty()
    daemon.Say('this project has no turns yet', 'None')
    return
  endif
  commands.Scratch('below', (['<CR> diff   q close'] + answer.turns->mapnew((_, turn) => turn.row))->join("\n"), '')
  b:caretd_turns = answer.turns->mapnew((_, turn) => ({uri: answer.root, turn: turn.id}))
  cursor(2, 1)
  nnoremap <buffer> <CR> <ScriptCmd>Show()<CR>
enddef

def Show()
  var turn = line('.') > 1 ? Ask('caret/showTurn', b:caretd_turns[line('.') - 2]) : {}
  if turn->empty()
    return
  endif
  commands.Scratch('tab', "Kh Kf Ka keep this hunk, this file, all   Uh Uf Ua take it back   q close\n" .. turn.patch, 'diff')
  b:caretd_turn = {uri: turn.root, turn: turn.id, revision: turn.revision}
  cursor(2, 1)
  for scope in ['hunk', 'file', 'all']
    execute $'nnoremap <buffer> K{scope[0]} <ScriptCmd>Keep("{scope}")<CR>'
    execute $'nnoremap <buffer> U{scope[0]} <ScriptCmd>TakeBack("{scope}")<CR>'
  endfor
enddef

def AskOfPart(method: string, scope: string): dict<any>
  return scope == 'all' ? Ask(method, {uri: b:caretd_turn.uri, turn: b:caretd_turn.turn}, UNDO_MS)
    : line('.') > 1 ? Ask(method, extendnew(b:caretd_turn, {scope: scope, line: line('.') - 2}), UNDO_MS) : {}
enddef

def Keep(scope: string)
  var result = AskOfPart('caret/keepTurn', scope)
  if !result->empty()
    daemon.Say($'hunks kept: {result.resolved}', 'None')
  endif
enddef

def TakeBack(scope: string)
  var result = AskOfPart('caret/undoTurn', scope)
  if result->empty()
    return
  endif
  var rows = result.files->filter((_, file) => file.problem != null)->mapnew((_, file) => file.row)
  if !rows->empty()
    commands.Scratch('below', ([result.summary] + rows)->join("\n"), '')
  endif
  daemon.Say(result.summary, 'None')
enddef

# Says who wrote the cursor's line.
export def Blame()
  var lines = commands.Ask('caret/blame', {line: line('.') - 1}).lines
  daemon.Say(lines->empty() ? 'nobody has written this line' : lines[0].row, 'None')
enddef
