if !has('vim9script') || !has('job') || !has('popupwin') || v:version < 900
  finish
endif
vim9script

import autoload '../autoload/caretd/buffers.vim'
import autoload '../autoload/caretd/commands.vim'

highlight default link CaretdSignChange DiffAdd
highlight default link CaretdSignUndone WarningMsg
highlight default link CaretdSignConflict ErrorMsg

command! -nargs=* -complete=custom,commands.Complete Caretd commands.Run(<q-args>)

augroup caretd
  autocmd!
  autocmd BufReadPre * buffers.WillRead(bufnr())
  autocmd BufReadPost,BufNewFile * buffers.WasRead(bufnr())
  autocmd BufWritePost * buffers.WasWritten(bufnr(), expand('<amatch>'))
  autocmd BufFilePost * buffers.Forget(bufnr())
  autocmd BufUnload * buffers.Unload(str2nr(expand('<abuf>')))
  autocmd CursorMoved,CursorMovedI,BufWinEnter * buffers.ReportSoon()
  autocmd OptionSet swapfile buffers.Reopen(bufnr())
  autocmd VimLeavePre * buffers.Leave()
augroup END
