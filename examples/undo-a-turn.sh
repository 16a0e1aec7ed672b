#!/usr/bin/env bash
# Lists and takes back a turn, in a temporary repository with a daemon, a journal and settings of its own.
# Its argument is the caretd to run.
set -euo pipefail
program=$(realpath "$(command -v "${1:-caretd}")")
caretd() { "$program" "$@"; }

scratch=$(mktemp -d)
export HOME=$scratch CARETD_SOCKET=$scratch/socket XDG_STATE_HOME=$scratch/state XDG_CONFIG_HOME=$scratch/config
unset "${!GIT_@}"
trap 'caretd stop >/dev/null 2>&1 || true; rm -rf "$scratch"' EXIT

say() { printf '\n# %s\n' "$1"; }
run() {
  printf '$ %s\n' "$1"
  eval "$1"
}

git init --quiet --initial-branch main "$scratch/shop"
cd "$scratch/shop"
printf 'def total(prices):\n    result = sum(prices)\n    return round(result)\n' >basket.py
printf 'from basket import total\n\nprint(total([1, 2]))\n' >main.py
printf 'apple 1\npear 2\n' >prices.txt
git add .
git -c user.name=demo -c user.email=demo@localhost commit --quiet --message Start
echo 'Ask about the fee.' >draft.txt

say 'A command stands in for an agent. It also deletes a draft that git never had.'
run "caretd turn -- sh -c 'sed -i s/total/cost/ *.py; mv prices.txt costs.txt; rm draft.txt'"
say 'You go on working in one of its files.'
run "sed -i 's/round(result)/round(result, 2)/' basket.py"
run 'caretd turns'
turn=$(caretd turns | awk '$1 == "turn" && $3 == "sh" { print $2 }')
say 'One undo takes back the turn, and your change stays.'
run "caretd undo $turn"
run 'git --no-pager diff'
run 'cat draft.txt'
