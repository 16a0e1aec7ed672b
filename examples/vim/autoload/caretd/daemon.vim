vim9script
# JSON-RPC with `caretd connect`, one message a line. That finds a daemon, and another when it goes.

# Why the program is not running, once the user has been told.
export var fault = ''
# How many messages the user has been shown.
export var said = 0

var listener: dict<func>
var job: job
var inbox: list<string>
var answers: dict<func(dict<any>)>
var last_id = 0
var is_handling = false
var complaint = ''
# Set while the text being typed is to be repeated: by a count, or in the other lines of a Visual block.
var is_repeated_insert = false
var left_block: list<any>

augroup caretd_modes
  autocmd!
  autocmd ModeChanged * NoteMode(v:event.old_mode, v:event.new_mode)
augroup END

def NoteMode(old: string, new: string)
  if old == "\<C-V>"
    left_block = reltime()
  endif
  is_repeated_insert = new[0] == 'i' && (is_repeated_insert || old[0] == 'n' && old != 'no' && v:count > 1
    || !left_block->empty() && reltimefloat(reltime(left_block)) < 0.01)
enddef

# It takes each notification (`Hear`), the end of each batch of messages (`Settle`), and that of the program (`Lose`).
export def Listen(functions: dict<func>)
  listener = functions
enddef

# A message that wraps would raise a prompt, which swallows a key.
export def Say(message: string, highlight = 'WarningMsg')
  said += 1
  execute 'echohl' highlight
  echomsg strtrans('caretd: ' .. message->substitute('\s*\n\s*', ' ', 'g'))->matchstr($'^.*\%<{v:echospace}v')
  echohl None
enddef

export def Program(): string
  return expand(get(g:, 'caretd_command', 'caretd')->escape('*?[{`%#<'))
enddef

def IsRunning(): bool
  return job != null && ch_status(job) =~ 'open\|buffered'
enddef

# False if the program cannot be run.
export def Start(): bool
  if IsRunning()
    return true
  elseif !executable(Program())
    Ended($'cannot run {Program()}')
    return false
  endif
  complaint = 'the program has ended'
  job = job_start([Program(), 'connect', '--reconnect'], {
    noblock: true, stoponexit: '',
    out_cb: (_, line) => {
      inbox->add(line)
      HandleWhenIdle()
    },
    err_cb: (_, line) => {
      complaint = line
    },
    close_cb: (_) => Ended(complaint),
  })
  Request('initialize', {
    clientInfo: {name: 'caretd.vim'}, initializationOptions: {hunks: true},
    capabilities: {general: {positionEncodings: ['utf-8']}, experimental: {caret: {}}},
  }, (_) => Forgive())
  return true
enddef

# The next failure is news again.
export def Forgive()
  fault = ''
enddef

def Ended(reason: string)
  [inbox, answers] = [[], {}]
  listener.Lose(reason)
  if fault == '' && v:exiting == null
    Say($'not merging changes: {reason}; see :Caretd reconnect')
  endif
  fault = reason
enddef

export def Notify(method: string, params: dict<any>, more: dict<any> = {})
  if IsRunning()
    ch_sendraw(job, json_encode(extendnew({jsonrpc: '2.0', method: method, params: params}, more)) .. "\n")
  endif
enddef

export def Request(method: string, params: dict<any>, Answer: func(dict<any>) = null_function)
  last_id += 1
  if Answer != null_function
    answers[last_id] = Answer
  endif
  Notify(method, params, {id: last_id})
enddef

# Handles messages, but no keys, until the answer has come. That has a `result` or an `error`.
export def Await(method: string, params: dict<any>, milliseconds = 3000): dict<any>
  var answer: dict<any> = {}
  var [start, was_handling] = [reltime(), is_handling]
  Request(method, params, (message) => {
    answer->extend(message)
  })
  is_handling = true
  try
    while answer->empty() && IsRunning() && reltimefloat(reltime(start)) * 1000 < milliseconds
      if inbox->empty()
        inbox += [ch_read(job, {timeout: 10})]->filter((_, line) => line != '')
      endif
      Drain(answer)
    endwhile
    if !was_handling
      Drain()
      listener.Settle()
    endif
  finally
    is_handling = was_handling
  endtry
  return answer ?? {error: {message: 'the daemon does not answer'}}
enddef

def Drain(until: dict<any> = {})
  while !inbox->empty() && until->empty()
    var message = json_decode(inbox->remove(0))
    if message->has_key('method')
      listener.Hear(message.method, message.params)
    elseif answers->has_key(string(message.id))
      call(answers->remove(message.id), [message])
    endif
  endwhile
enddef

# In some states Vim holds positions of its own, which an edit would leave behind, or waits for the rest of a command.
export def IsBusy(): bool
  return is_handling || state('moax') != '' || state('S') != '' && !pumvisible() || mode() =~ '[cr]' || is_repeated_insert
enddef

def HandleWhenIdle()
  if IsBusy()
    timer_start(30, (_) => HandleWhenIdle())
  elseif !inbox->empty()
    is_handling = true
    try
      while !inbox->empty()
        Drain()
        listener.Settle()
      endwhile
    finally
      is_handling = false
    endtry
  endif
enddef
