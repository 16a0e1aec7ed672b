vim9script
# A buffer's lines, as the daemon has them.

# Calls a function with that buffer as the current one.
export def Within(buf: number, Action: func())
  if buf == bufnr()
    Action()
    return
  endif
  var popup = win_findbuf(buf)->empty() ? popup_create(buf, {hidden: true}) : 0
  Pending = Action
  win_execute(popup ?? win_findbuf(buf)[0], 'Pending()')
  if popup > 0
    popup_close(popup)
  endif
enddef

var Pending: func()

# An empty file and a single blank line show alike, and differ only in what they would write.
export def HasFinalEol(): bool
  return &endofline && (line('$') > 1 || getline(1) != '' || wordcount().bytes > 0)
enddef

export def Whole(): string
  return getline(1, '$')->join("\n") .. (HasFinalEol() ? "\n" : '')
enddef

# By this the daemon sees whether it has the current buffer's text.
export def Check(): dict<any>
  var before_last = max([line2byte('$') - 1, 0]) - (&fileformat == 'dos' ? line('$') - 1 : 0)
  return {lines: line('$'), length: before_last + len(getline('$')) + (HasFinalEol() ? 1 : 0)}
enddef

# Applies a `caret/didChange` to the current buffer, as one undo step.
export def Apply(change: dict<any>)
  var [modifiable, readonly] = [&modifiable, &readonly]
  noautocmd setlocal modifiable noreadonly
  noautocmd &l:undolevels = &l:undolevels
  for swap in reverse(change.lines)
    var both = min([swap.end - swap.start, len(swap.lines)])
    append(swap.start + both, swap.lines[both :])
    if both > 0
      setline(swap.start + 1, swap.lines[: both - 1])
    endif
    if swap.end - swap.start > both
      silent deletebufline('%', swap.start + both + 1, swap.end)
    endif
  endfor
  var is_blank = line('$') == 1 && getline(1) == ''
  &l:endofline = change.finalEol || is_blank
  if is_blank && change.finalEol
    setline(1, '')
  elseif is_blank
    silent deletebufline('%', 1)
  endif
  noautocmd &l:undolevels = &l:undolevels
  noautocmd [&l:modifiable, &l:readonly] = [modifiable, readonly]
  # U knows its line by a number that a merge does not update, and would overwrite another.
  b:caretd_merge = changenr()
  if maparg('U', 'n') == ''
    nnoremap <buffer> <expr> U changenr() == get(b:, 'caretd_merge') ? '' : 'U'
  endif
enddef

const LINE_ENDS = {dos: "\r\n", unix: "\n", mac: "\r"}

# How Vim would write the current buffer.
export def Form(): dict<any>
  return {encoding: &fileencoding ?? &encoding, bom: &bomb, eol: LINE_ENDS[&fileformat]}
enddef

export def TakeForm(form: dict<any>)
  var modifiable = &modifiable
  &l:modifiable = true
  &l:fileencoding = tolower(form.encoding)->substitute('^windows-', 'cp', '')
  &l:bomb = form.bom
  &l:fileformat = keys(LINE_ENDS)->filter((_, name) => [LINE_ENDS[name]] == [form.eol])->get(0, &fileformat)
  &l:modifiable = modifiable
enddef

export def Uri(path: string): string
  return 'file://' .. path->substitute('[^-./_~0-9A-Za-z]',
    (found) => range(len(found[0]))->mapnew((_, at) => printf('%%%02X', char2nr(strpart(found[0], at, 1))))->join(''), 'g')
enddef

export def Path(uri: string): string
  return uri[7 :]->substitute('%\(\x\x\)', (found) => printf('%c', str2nr(found[1], 16)), 'g')
enddef
