#!/usr/bin/env bash
# Compiles every function of the Vim extension, which checks its types, and builds the tags of its help file.
set -euo pipefail
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
cp -r "$(dirname "$0")/../examples/vim/." "$copy"
for script in "$copy"/autoload/caretd/*.vim; do echo defcompile >>"$script"; done
vim -N -u NONE -i NONE -es -V1 --cmd "set runtimepath^=$copy" -c 'runtime plugin/caretd.vim' \
  -c 'call caretd#commands#Status()' -c 'call caretd#buffers#Leave()' \
  -c 'runtime autoload/caretd/turns.vim' -c 'runtime autoload/caretd/following.vim' -c "helptags $copy/doc" -c quit </dev/null >"$copy/log" 2>&1 || { cat "$copy/log"; exit 1; }
