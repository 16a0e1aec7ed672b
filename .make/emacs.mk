# The extension in examples/emacs.
.PHONY: lint-emacs

lint-emacs: needs-emacs ## Byte-compile the Emacs extension and run checkdoc
	PATH="$(EDITORS_HOME)/emacs/bin:$$PATH" emacs -Q --batch -L examples/emacs -l $(CURDIR)/.ci/lint-emacs.el \
	  examples/emacs/*.el Tests/*/*.el .ci/lint-emacs.el
