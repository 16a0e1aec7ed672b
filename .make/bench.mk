# The benchmark in Tests/Bench, which docs/performance.md describes.
BENCH ?= typing merges carets speed merge_speed stalls journal rows hooks projects scale soak limits

.PHONY: bench

bench: release venv $(if $(filter carets,$(BENCH)),needs-emacs) ## Measure accuracy, speed and memory (BENCH, CLONES, FILES, MISSES)
	$(call need,git g++ python3-dev)
	$(VENV)/bin/pip install --quiet --disable-pip-version-check -r Tests/Bench/requirements.txt
	@PATH="$(EDITORS_HOME)/emacs/bin:$$PATH" CARETD=$(RELEASE_BIN) $(VENV)/bin/python Tests/Bench/bench.py $(BENCH)
