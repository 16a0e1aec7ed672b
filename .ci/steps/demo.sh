#!/usr/bin/env bash
# The demo plays to its end.
set -euo pipefail
make demo >/dev/null
