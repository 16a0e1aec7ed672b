# The tests in Tests/Agents, which docs/agents.md describes.
AGENTS_PIP = $(VENV)/bin/pip install --quiet --disable-pip-version-check
AGENTS_PYTEST = $(EDITORS_PYTHON) -m pytest -q -p no:cacheprovider -o pythonpath=$(CURDIR)/Tests/Editors $(PYTEST_FLAGS)
AGENTS_NEEDS = venv $(if $(filter $(DEBUG_BIN),$(CARETD)),debug)

.PHONY: test-python test-agents

test-python: $(AGENTS_NEEDS) ## Test the Python package, and caretd mcp with the official client
	$(AGENTS_PIP) mcp==2.4.1 ./examples/python
	$(AGENTS_PYTEST) Tests/Agents/test_python_client.py Tests/Agents/test_official_client.py

test-agents: $(AGENTS_NEEDS) needs-neovim ## Install Claude Code and Codex, and run them against a scripted model beside Neovim
	$(call need,git)
	$(AGENTS_PIP) claude-agent-sdk==0.2.205 openai-codex-cli-bin==0.173.0
	$(AGENTS_PYTEST) Tests/Agents/test_claude_code.py Tests/Agents/test_codex.py Tests/Agents/test_turns.py
