.PHONY: vsix lint-vscode

vsix: ## Pack the VS Code extension as .build/caretd.vsix
	$(call need,python3)
	python3 examples/vscode/pack.py .build/caretd.vsix

lint-vscode:
	$(call conda,typescript,tsc)
	$(call conda,biome,biome)
	CONDA_PREFIX="$(EDITORS_HOME)/typescript" PATH="$(EDITORS_HOME)/typescript/bin:$$PATH" tsc -p examples/vscode/jsconfig.json
	cd examples/vscode && "$(EDITORS_HOME)/biome/bin/biome" ci --error-on-warnings . ../../Tests/Editors/vscode-probe
