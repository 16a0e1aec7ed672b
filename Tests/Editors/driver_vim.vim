vim9script
# The vimrc of the Vim under test. It answers each expression that comes on $PROBE_SOCKET.
set nocompatible noautoindent backspace=indent,eol,start ttimeout ttimeoutlen=5 noesckeys shortmess+=F laststatus=2
set encoding=utf-8 viminfo= belloff=all

if $EXTENSION != ''
  g:caretd_command = $CARETD
  &runtimepath = $EXTENSION .. ',' .. &runtimepath
  imap <C-_> <Cmd>Caretd take<CR>
  nmap <C-_> <Cmd>Caretd take<CR>
else
  set autoread
endif

def g:State(): dict<any>
  const status = $EXTENSION != '' ? call('caretd#commands#Status', []) : {}
  const is_about_hunks = ':Caretd \(show\|conflict\|rec\a*er\)\|was renamed to\|merging changes again\|your text'
  return {
    text: getline(1, '$')->join("\n") .. (&endofline && wordcount().bytes > 0 ? "\n" : ''),
    file: expand('%:p'), cursor: [line('.') - 1, strchars(getline('.')->strpart(0, col('.') - 1))],
    top_line: line('w0') - 1, modified: &modified, attached: status->get('attached', false),
    conflicts: status->get('conflicts', 0), hunks: status->get('hunks', 0),
    warnings: execute('messages')->split("\n")->filter((_, line) => line =~ '^caretd: \|^E\d' && line !~ is_about_hunks),
  }
enddef

def Answer(channel: channel, expression: string)
  var value: any
  try
    value = mode() =~ '^r' ? null : eval(expression)
  catch
    value = v:exception
  endtry
  ch_sendraw(channel, json_encode(value) .. "\n")
enddef

autocmd VimEnter * g:probe = ch_open('unix:' .. $PROBE_SOCKET, {mode: 'nl', callback: Answer})
