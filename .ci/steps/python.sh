#!/usr/bin/env bash
# The Python package installs and passes its tests, and the official client of MCP drives `caretd mcp` in both eras.
set -euo pipefail
make test-python
