#!/usr/bin/env bash
# extract.sh FOLDER PATH...: copies those paths, as the last release had them, out of git history into FOLDER.
set -euo pipefail
release=19779a56a168a9eec15431fca752dfd3df765093 # 0.2.0
folder=$1
shift

if ! git cat-file -e "$release^{commit}" 2>/dev/null; then
  echo "This clone lacks the released commit $release. Run: git fetch --unshallow" >&2
  exit 1
fi
mkdir -p "$folder"
git archive "$release" "$@" | tar --extract --touch --directory "$folder"
