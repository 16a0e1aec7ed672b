#!/usr/bin/env bash
# What was written for the last release works with this build: its example sessions, its Python client and its list
# of methods. embed.sh builds its Swift example.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

make debug
caretd=$PWD/.build/debug/caretd
.ci/release/extract.sh "$scratch" examples/sessions examples/python protocol

for session in "$scratch"/examples/sessions/*.jsonl; do
  "$caretd" run "$session" >/dev/null
done
output=$(python3 "$scratch/examples/python/caret_client.py" "$caretd")
diff <(echo "'noodles' is still selected, now on line 3") <(echo "$output")
python3 .ci/release/methods.py "$scratch/protocol" protocol "$caretd"
