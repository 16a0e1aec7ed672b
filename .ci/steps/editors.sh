#!/usr/bin/env bash
# The extensions pass their linters, and the scenarios pass in Neovim, Vim and Emacs. VS Code takes too long to start.
set -euo pipefail
make lint-neovim lint-vim lint-emacs lint-vscode lint-web
make test-emacs-keys
make test-editors EDITORS="neovim vim emacs"
