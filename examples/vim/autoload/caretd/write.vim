vim9script
# :write. The daemon does it where it can: it waits for a program that is writing the file, and loses nothing of that.

import './daemon.vim'
import './document.vim'
import './text.vim'

# The daemon begins no write later than this after the command, and Vim waits a little longer.
const SAVE_SECONDS = 5

# Sends a request with a check of the text. If that fails, the buffer is opened again, and so is the request.
def AskChecked(doc: dict<any>, method: string, params: dict<any>): dict<any>
  var error = {}
  for _ in range(2)
    document.Flush(doc)
    params.check = text.Check()->extend({sha256: sha256(text.Whole())})
    error = daemon.Await(method, document.Params(doc, params), (SAVE_SECONDS + 2) * 1000)->get('error', {})
    if error->get('data', {})->get('reason', '') != 'outOfSync' || doc.state == 'closed'
      break
    endif
  endfor
  return error
enddef

# False if Vim is to write by itself.
def SaveInDaemon(doc: dict<any>): bool
  &l:endofline = &endofline || &fixendofline
  var params = text.Form()->filter((key, value) => value != doc.form[key])
  if params->has_key('encoding')
    params.bom = &bomb
  endif
  var [said, error] = [daemon.said, AskChecked(doc, 'caret/save', params->extend({deadline: (localtime() + SAVE_SECONDS) * 1000}))]
  if error->get('data', {})->get('reason', '') == 'io' && !v:cmdbang
    throw $'caretd: {error.message} (add ! to let Vim write)'
  elseif !error->empty()
    return false
  endif
  doc.form = text.Form()
  setlocal nomodified
  if &undofile
    execute 'silent! wundo!' fnameescape(undofile(expand('%')))
  endif
  # A second message would raise a prompt, and so would one under the command.
  if said == daemon.said
    redraw
  endif
  if said == daemon.said && doc.review->get('warning', null) != null
    daemon.Say(doc.review.warning .. '; see :Caretd conflict')
  elseif said == daemon.said && &shortmess !~ 'W'
    echomsg $'"{expand('%:~:.')->pathshorten()}" {line('$')}L written'->strtrans()->strcharpart(0, v:echospace)
  endif
  return true
enddef

def Write(doc: dict<any>, path: string): bool
  var is_own = path == expand('%:p')
  var command = $'write{v:cmdbang ? '!' : ''} {v:cmdarg} {is_own ? '' : fnameescape(path)}'
  if !is_own || doc.state != 'attached'
    return WriteInVim(command, 'BufWriteCmd') || !is_own
  endif
  silent doautocmd <nomodeline> BufWritePre
  if v:cmdarg == '' && !&backup && &patchmode == '' && filewritable(path) == 1 && SaveInDaemon(doc)
    silent doautocmd <nomodeline> BufWritePost
    return true
  endif
  # Vim asks if the file has changed. The daemon has the buffer again once it is written.
  if text.Form() != doc.form || v:cmdarg != ''
    document.Close(doc, 'it is being converted')
  endif
  var is_written = WriteInVim(command, 'BufWriteCmd,BufWritePre')
  if is_written && doc.state != 'closed'
    document.Flush(doc)
    document.Notify(doc, 'textDocument/didSave')
  endif
  return is_written
enddef

def WriteInVim(command: string, ignored: string): bool
  var before = &eventignore
  execute 'set eventignore+=' .. ignored
  try
    execute command
  finally
    &eventignore = before
  endtry
  &l:endofline = &endofline || &fixendofline && !&modified
  return !&modified
enddef

# For a BufWriteCmd autocommand. Only an interrupt keeps Vim from taking the file for seen after a refused write.
export def Run(doc: dict<any>, path: string)
  var is_written: bool = doc->has_key('is_acknowledging')
  try
    is_written = is_written || Write(doc, path)
  catch
    echohl ErrorMsg
    echomsg v:exception->substitute('^Vim(\a*):', '', '')
    echohl None
  endtry
  if !is_written
    interrupt()
  endif
enddef
