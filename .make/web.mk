# The text view in examples/web.
WEB_NEEDS = venv $(if $(filter $(DEBUG_BIN),$(CARETD)),debug)

.PHONY: playground test-web lint-web

playground: $(WEB_NEEDS) ## Open a page of text views that run on caretd
	$(call need,hunspell-en-us wordnet-base)
	$(VENV)/bin/python examples/web/bridge.py $(CARETD)

test-web: $(WEB_NEEDS) ## Drive the playground in Chromium, with touch input
	$(call need,hunspell-en-us wordnet-base chromium fonts-noto-core fonts-noto-cjk)
	CARETD="$(CARETD)" $(VENV)/bin/python -m pytest -q -p no:cacheprovider $(PYTEST_FLAGS) Tests/Web

lint-web:
	$(call conda,typescript,tsc)
	$(call conda,biome,biome)
	CONDA_PREFIX="$(EDITORS_HOME)/typescript" PATH="$(EDITORS_HOME)/typescript/bin:$$PATH" tsc -p examples/web/jsconfig.json
	cd examples/web && "$(EDITORS_HOME)/biome/bin/biome" ci --error-on-warnings .
