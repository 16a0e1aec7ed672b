FUZZ_SECONDS ?= 600
FUZZ_JOBS ?= 2
FUZZ_TARGETS ?= framing json script key file journal rebase merge lines audit ledger projects session standins mcp hook
SEEDS ?= 1-500
SIMULATE_JOBS ?= 12
# The others run on one thread, so the thread sanitizer would only slow them.
THREADED_TESTS := CaretCLITests|CaretStorageTests|CaretSystemTests|SpellerTests

.PHONY: fuzz sanitize simulate test-mounts

# The compiler heeds only its last -sanitize, so one more flag names both.
fuzz: ## Run libFuzzer with the address sanitizer on each target (FUZZ_SECONDS, FUZZ_TARGETS, FUZZ_JOBS)
	$(call need,$(BUILD_PACKAGES) $(TEST_PACKAGES))
	CARETD_FUZZ=1 swift build -c release --scratch-path .build/fuzz --product caret-fuzz \
	  --sanitize=fuzzer --sanitize=address -Xswiftc -sanitize=fuzzer,address -Xswiftc -parse-as-library
	Tests/Fuzz/run.sh .build/fuzz/release/caret-fuzz .build/fuzz $(FUZZ_SECONDS) $(FUZZ_JOBS) $(FUZZ_TARGETS)

sanitize: ## Run the tests under the address sanitizer, then those with threads under the thread sanitizer
	$(call need,$(BUILD_PACKAGES) $(TEST_PACKAGES))
	swift test --scratch-path .build/address --sanitize=address --disable-xctest
	swift test --scratch-path .build/thread --sanitize=thread --disable-xctest --filter '$(THREADED_TESTS)'

simulate: release ## Check on seeded days of editors, agents and git that no edit is lost (SEEDS, SIMULATE_JOBS)
	$(call need,git python3)
	CARETD=$(RELEASE_BIN) python3 Tests/Simulation/simulate.py --seeds $(SEEDS) --jobs $(SIMULATE_JOBS)

test-mounts: venv $(if $(filter $(DEBUG_BIN),$(CARETD)),debug) ## Test beside a FUSE mount that hangs
	$(call need,git fuse3 libfuse2 strace e2fsprogs)
	CARETD="$(CARETD)" $(VENV)/bin/python -m pytest -q -rs -p no:cacheprovider -o pythonpath=$(CURDIR)/Tests/Bench $(PYTEST_FLAGS) Tests/Mounts
