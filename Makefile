PREFIX ?= /usr/local
DESTDIR ?=
SWIFT_FLAGS ?=

DEBUG_BIN := .build/debug/caretd
RELEASE_BIN := .build/release/caretd
VENV := .build/venv

ZSH_COMPLETIONS ?= share/zsh/site-functions
INSTALLED_BIN = $(DESTDIR)$(PREFIX)/bin/caretd
INSTALLED_MAN = $(DESTDIR)$(PREFIX)/share/man/man1/caretd.1
INSTALLED_BASH = $(DESTDIR)$(PREFIX)/share/bash-completion/completions/caretd
INSTALLED_ZSH = $(DESTDIR)$(PREFIX)/$(ZSH_COMPLETIONS)/_caretd

BUILD_PACKAGES := pkg-config libjansson-dev libicu-dev libhunspell-dev libsqlite3-dev libzstd-dev nettle-dev
TEST_PACKAGES := git hunspell-en-us wordnet-base unicode-data python3 zsh
DEMO_SESSIONS := $(wildcard $(patsubst %,examples/sessions/%.jsonl,reformat stale-read review typed-line renamed whole-conflict words-and-keys keyboard))

# $(call need,PACKAGE...) installs those Debian packages that are missing.
need = @.packaging/need-packages.sh $(1)

# SwiftPM locks .build, and is parallel by itself.
.NOTPARALLEL:
.PHONY: help debug release demo test lint venv install uninstall deb clean

help: ## List these targets
	@sed -n 's/^\([a-z-]*\):.*## \(.*\)/\1\t\2/p' $(MAKEFILE_LIST) | expand -t 16

debug: ## Build .build/debug/caretd
	$(call need,$(BUILD_PACKAGES))
	swift build $(SWIFT_FLAGS) --product caretd

release: ## Build .build/release/caretd
	$(call need,$(BUILD_PACKAGES))
	swift build $(SWIFT_FLAGS) -c release --product caretd

demo: debug ## Play example sessions, and then list and undo a turn
	@for session in $(DEMO_SESSIONS); do \
	  printf '\n$$ caretd run --show %s\n' $$session && $(DEBUG_BIN) run --show $$session || exit; \
	done
	$(call need,git)
	@examples/undo-a-turn.sh $(DEBUG_BIN)

test: ## Run the tests
	$(call need,$(BUILD_PACKAGES) $(TEST_PACKAGES))
	swift test $(SWIFT_FLAGS)

lint: venv ## Check the Swift, Python and shell sources
	$(call need,shellcheck)
	.ci/lint.sh $(VENV)

venv: $(VENV)/requirements.txt

$(VENV)/requirements.txt: .ci/requirements.txt
	$(call need,python3-venv)
	python3 -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --disable-pip-version-check -r $<
	cp $< $@

# Under sudo, swift is seldom on the PATH. Then this installs what `make release` has built.
install: $(if $(shell command -v swift),release) ## Install the binary, the man page and completions (PREFIX, DESTDIR)
	install -D -m 755 $(RELEASE_BIN) "$(INSTALLED_BIN)"
	install -D -m 644 docs/caretd.1 "$(INSTALLED_MAN)"
	install -D -m 644 .packaging/caretd.bash "$(INSTALLED_BASH)"
	install -D -m 644 .packaging/caretd.zsh "$(INSTALLED_ZSH)"

uninstall: ## Remove what install installed
	rm -f "$(INSTALLED_BIN)" "$(INSTALLED_MAN)" "$(INSTALLED_BASH)" "$(INSTALLED_ZSH)"

deb: ## Build a Debian package in .build
	$(call need,dpkg-dev binutils)
	rm -rf .build/deb
	$(MAKE) install DESTDIR=.build/deb/debian/caretd PREFIX=/usr ZSH_COMPLETIONS=share/zsh/vendor-completions
	.packaging/build-deb.sh .build/deb .build

clean: ## Remove all that was built
	rm -rf .build

-include .make/*.mk
