# The scenarios in Tests/Editors, run in real editors.
EDITORS ?= neovim vim emacs vscode helix
# Each conda-forge package is installed in a folder of its name here, unless it is there already.
EDITORS_HOME ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/caretd/editors
CARETD ?= $(DEBUG_BIN)
PYTEST_FLAGS ?=
# The scenarios mostly wait, so several run at once. One VS Code serves all of its own.
EDITORS_JOBS ?= $(if $(filter vscode,$(EDITORS)),0,3)

# $(call conda,PACKAGE,PROGRAM) installs a package from conda-forge in $(EDITORS_HOME)/PACKAGE.
conda = @.packaging/need-conda.sh "$(EDITORS_HOME)" $(1) $(2)
EDITORS_PYTHON = EDITORS="$(EDITORS)" EDITORS_HOME="$(EDITORS_HOME)" CARETD="$(CARETD)" $(VENV)/bin/python
EDITORS_NEEDS = venv $(addprefix needs-,$(EDITORS)) $(if $(filter $(DEBUG_BIN),$(CARETD)),debug)

.PHONY: test-editors measure-editors lint-neovim lint-vim needs-neovim needs-vim needs-emacs needs-vscode needs-helix

test-editors: $(EDITORS_NEEDS) ## Install real editors and test the extensions in them (EDITORS)
	$(call need,git)
	$(EDITORS_PYTHON) -m pytest -q -p no:cacheprovider -n $(EDITORS_JOBS) $(PYTEST_FLAGS) Tests/Editors

measure-editors: $(EDITORS_NEEDS) ## Compare each editor with and without its extension
	@$(EDITORS_PYTHON) Tests/Editors/measure.py

needs-neovim:
	$(call conda,nvim,nvim)

needs-vim:
	$(call need,vim)

needs-emacs:
	$(call conda,emacs,emacs)

needs-helix:
	$(call conda,helix,hx)

needs-vscode:
	$(call conda,code-server,code-server)
	$(call need,chromium)

lint-neovim: needs-neovim ## Check the Lua sources and their types
	$(call need,lua-check)
	$(call conda,stylua,stylua)
	$(call conda,lua-language-server,lua-language-server)
	luacheck --quiet examples/neovim Tests/Editors
	"$(EDITORS_HOME)/stylua/bin/stylua" --check examples/neovim Tests/Editors
	VIMRUNTIME=$$("$(EDITORS_HOME)/nvim/bin/nvim" --clean -es '+call writefile([$$VIMRUNTIME], "/dev/stdout")' +q </dev/null) \
	  "$(EDITORS_HOME)/lua-language-server/bin/lua-language-server" --check examples/neovim --logpath .build/lua-log

lint-vim: needs-vim ## Compile the Vim extension, which checks its types
	.ci/lint-vim.sh
