"""Runs Codex with the stage's home, and nothing of this process's environment but the PATH."""

import json
import subprocess

from codex_cli_bin import bundled_codex_path
from driver import PATIENCE
from model_apis import Responses
from scripted_model import Script, serving
from stage import Stage

# Only the name is given to Codex, which chooses by it how tools are called, and how long an answer may be.
CALLS_FROM_CODE = "gpt-6.2-sol"
CALLS_DIRECTLY = "gpt-5.5"
UNKNOWN = "script"

SETTINGS = """\
model_provider = "script"
check_for_update_on_startup = false
web_search = "disabled"
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"

[features]
api_key_model_discovery = false
apps = false
daemon_auto_start = false
daemon_updates = false
plugins = false
remote_plugin = false
shell_snapshot = false
unbounded_connection_retries = false

[model_providers.script]
name = "script"
base_url = "http://127.0.0.1:1/v1"
env_key = "SCRIPT_KEY"
"""


class Codex:
    def __init__(self, stage: Stage) -> None:
        self.stage = stage
        self.home = stage.root / "codex"
        self.home.mkdir()
        self._configure(SETTINGS)
        stage.environment["CODEX_HOME"] = str(self.home)
        self._options = {"cwd": stage.project, "env": stage.environment | {"SCRIPT_KEY": "scripted"}}
        stage.run(stage.caretd, "setup", "codex")
        # What `caretd setup` leaves to a person. The server's table is the last.
        self._configure('default_tools_approval_mode = "approve"\n')
        self._trust_hooks()

    def _trust_hooks(self) -> None:
        for hook in self._ask("hooks/list", {"cwds": [str(self.stage.project)]})["data"][0]["hooks"]:
            self._configure(f'[hooks.state."{hook["key"]}"]\ntrusted_hash = "{hook["currentHash"]}"\n')

    def play(self, script: Script, model: str, prompt: str = "Add a fee.") -> None:
        with serving(Responses(), script) as address:
            options = ["--config", f'model_providers.script.base_url="{address}/v1"', "--model", model]
            self._run("exec", *options, "--skip-git-repo-check", "--sandbox", "workspace-write", prompt)

    def _configure(self, lines: str) -> None:
        with (self.home / "config.toml").open("a") as settings:
            settings.write(lines)

    def _run(self, *arguments: str) -> None:
        command = [bundled_codex_path(), *arguments]
        subprocess.run(command, check=True, stdin=subprocess.DEVNULL, timeout=3 * PATIENCE, **self._options)

    def _ask(self, method: str, params: dict) -> dict:
        """One request to the server that Codex's own interfaces use."""
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen([bundled_codex_path(), "app-server"], **pipes, **self._options) as server:

            def request(name: str, given: dict) -> dict:
                print(json.dumps({"id": name, "method": name, "params": given}), file=server.stdin, flush=True)
                return next(answer for answer in map(json.loads, server.stdout) if answer.get("id") == name)["result"]

            request("initialize", {"clientInfo": {"name": "tests", "version": "1"}})
            return request(method, params)
