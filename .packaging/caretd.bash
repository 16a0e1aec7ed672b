# shellcheck shell=bash
# Completion for caretd. Where it offers nothing, bash offers file names.

_caretd() {
  local word=${COMP_WORDS[COMP_CWORD]} options index
  COMPREPLY=()

  for ((index = 2; index < COMP_CWORD; index++)); do
    if [[ ${COMP_WORDS[index]} == -- ]]; then
      if [[ ${COMP_WORDS[1]} =~ ^(filter|turn)$ ]] && ((COMP_CWORD == index + 1)); then
        mapfile -t COMPREPLY < <(compgen -c -- "$word")
      fi
      return
    fi
  done

  if ((COMP_CWORD == 1)) && [[ $word != -* ]]; then
    local commands="serve connect run rebase text replace filter status stop"
    commands+=" log diff revert restore recover forget turns show undo blame turn watch setup mcp hook"
    mapfile -t COMPREPLY < <(compgen -W "$commands" -- "$word")
    return
  fi
  if [[ ${COMP_WORDS[1]} == setup && $word != -* ]]; then
    mapfile -t COMPREPLY < <(compgen -W "claude codex gemini" -- "$word")
  fi
  [[ $word == -* ]] || return 0

  case ${COMP_WORDS[1]} in
    serve) options="--socket --idle-timeout --no-journal --trace" ;;
    connect) options="--reconnect --socket" ;;
    stop | hook) options="--socket" ;;
    mcp) options="--root --socket" ;;
    run) options="--show --trace" ;;
    rebase) options="--encoding --json" ;;
    text) options="--at --encoding --json --socket" ;;
    status) options="--json --socket" ;;
    replace) options="--base --save --force --encoding --json --socket" ;;
    filter) options="--save --encoding --json --socket" ;;
    log) options="--since --json --socket" ;;
    turns) options="--limit --json --socket" ;;
    setup) options="--remove --json" ;;
    diff | forget | show | undo | blame | turn | watch) options="--json --socket" ;;
    revert | restore) options="--save --json --socket" ;;
    recover) options="--save --discard --json --socket" ;;
    *) options="--stdio --journal --trace --version" ;;
  esac
  mapfile -t COMPREPLY < <(compgen -W "$options --help" -- "$word")
}

complete -o default -F _caretd caretd
