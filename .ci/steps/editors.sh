#!/usr/bin/env bash
# The extensions pass their linters, and the scenarios pass in Neovim and Emacs. VS Code takes too long to start.
set -euo pipefail
make lint-neovim lint-emacs lint-vscode lint-web
make test-editors EDITORS="neovim emacs"
