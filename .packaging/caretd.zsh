#compdef caretd

local help='(- *)--help[print help]'
local encoding='--encoding=[what the file is in on disk]:encoding'
local json='--json[print JSON]'
local save='--save[write the result to the file]'
local socket='--socket=[socket of the shared daemon]:socket:_files'
local trace='--trace=[log the traffic]:file:_files'
local -a subcommands=(
  'serve:serve clients on a Unix socket'
  'connect:bridge stdio to the shared daemon'
  'run:play a JSON Lines session'
  'rebase:print where positions went'
  'text:print the live text of a file'
  'replace:merge standard input into a file'
  'filter:pipe a file through a formatter'
  'status:list documents and clients'
  'stop:stop the shared daemon'
  'log:list entries of the journal'
  'diff:print an entry as a diff'
  'revert:take back an entry'
  'restore:return a file to an entry'
  'recover:list or print unsaved texts that crashes left'
  'forget:erase a file from the journal'
  'turns:list the turns of this project'
  'show:print a turn as one patch'
  'undo:take back a turn'
  'blame:say which turn wrote each line'
  'turn:run a command as one turn'
  'watch:record every file of a folder'
  'setup:add caretd to the settings of a coding agent'
  'mcp:serve a coding agent the live text'
  'hook:take one event of the hooks of an agent'
)

if [[ $words[2] == -* ]]; then
  _arguments $help $trace '--journal[record files]' '--stdio[serve one client on stdio]' '(- *)--version[print the version]'
  return
elif (( CURRENT == 2 )); then
  _describe command subcommands
  return
fi

shift words
(( CURRENT-- ))
local dashes=$words[(i)--]
if [[ $words[1] == (filter|turn) ]] && (( CURRENT > dashes )); then
  shift $dashes words
  (( CURRENT -= dashes ))
  _normal
  return
fi

case $words[1] in
  serve) _arguments $help $socket $trace '--no-journal[record nothing]' '--idle-timeout=[exit after this long without a client]:seconds' ;;
  connect) _arguments $help $socket '--reconnect[outlast the daemon]' ;;
  stop | hook) _arguments $help $socket ;;
  mcp) _arguments $help $socket '*--root=[folder that the agent may touch]:folder:_files -/' ;;
  run) _arguments $help $trace '--show[draw each step]' ':script:_files' ;;
  rebase) _arguments $help $encoding $json ':old file:_files' ':new file:_files' '*:LINE\:COL: ' ;;
  text) _arguments $help '--at=[entry of the journal]:id' $encoding $json $socket ':file:_files' ;;
  replace)
    _arguments $help $encoding $json $save $socket '--base=[text from which the new one was made]:file:_files' \
      '--force[take input that is empty or lacks unsaved typing]' ':file:_files'
    ;;
  filter) _arguments $help $encoding $json $save $socket ':file:_files' ':separator:(--)' ;;
  status) _arguments $help $json $socket ;;
  log) _arguments $help $json $socket '--since=[only entries at most this old]:age' '::file:_files' ;;
  diff) _arguments $help $json $socket ':file:_files' ':id: ' ;;
  revert | restore) _arguments $help $json $save $socket ':file:_files' ':id: ' ;;
  recover) _arguments $help $json $save $socket '--discard[stop offering the text]' '::file:_files' '::id: ' ;;
  forget | blame) _arguments $help $json $socket ':file:_files' ;;
  turns) _arguments $help $json $socket '--limit=[list no more turns than this]:count' ;;
  show) _arguments $help $json $socket ':turn: ' ;;
  undo) _arguments $help $json $socket ':turn: ' '*:file:_files' ;;
  turn) _arguments $help $json $socket ':separator:(--)' ;;
  watch) _arguments $help $json $socket '::folder:_files -/' ;;
  setup) _arguments $help $json '--remove[take caretd out again]' ':agent:(claude codex gemini)' ;;
esac
