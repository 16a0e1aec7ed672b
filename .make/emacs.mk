# The extension in examples/emacs, and the keys of the emacs profile.
.PHONY: lint-emacs test-emacs-keys

test-emacs-keys: needs-emacs ## Compare the emacs profile with GNU Emacs by keyboard macros (MACROS)
	EMACS="$(EDITORS_HOME)/emacs/bin/emacs" swift test $(SWIFT_FLAGS) --filter EmacsMacroTests

lint-emacs: needs-emacs ## Byte-compile the Emacs extension and run checkdoc
	PATH="$(EDITORS_HOME)/emacs/bin:$$PATH" emacs -Q --batch -L examples/emacs -l $(CURDIR)/.ci/lint-emacs.el \
	  examples/emacs/*.el Tests/*/*.el .ci/lint-emacs.el
