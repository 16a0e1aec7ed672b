#!/usr/bin/env bash
# Checks every Swift, Python and shell file. Its argument is a virtual environment with ruff and mypy.
set -euo pipefail
tools=$1/bin

# Prints the files that match a pattern, committed or not yet, each ended by a NUL.
sources() { git ls-files -z --cached --others --exclude-standard -- "$@"; }

sources '*.swift' | xargs -0 swift format lint --strict --parallel
if git grep --untracked -nE 'import (Glibc|Foundation)' -- Sources ':!Sources/CaretSystem'; then
  echo "Only CaretSystem calls the operating system." >&2
  exit 1
fi
sources '*.sh' '*.bash' .ci/run | xargs -0 shellcheck
sources '*.py' | xargs -0r "$tools/ruff" check --quiet
sources '*.py' | xargs -0r "$tools/ruff" format --quiet --diff
# A folder at a time: scripts in different folders may share a name. Tests need no types.
sources '*.py' ':!Tests/Editors' ':!Tests/Agents' ':!Tests/Web' ':!Tests/Mounts' | xargs -0r dirname -z | sort -zu | xargs -0rn1 "$tools/mypy" --strict --no-error-summary
