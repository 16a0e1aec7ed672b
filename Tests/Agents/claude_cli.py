"""Runs Claude Code with the stage's home, and nothing of this process's environment but the PATH."""

import importlib.util
import subprocess
from pathlib import Path

from driver import PATIENCE
from model_apis import Messages
from scripted_model import Script, serving
from stage import Stage


class Claude:
    def __init__(self, stage: Stage) -> None:
        self.stage = stage
        stage.environment["CLAUDE_CONFIG_DIR"] = str(stage.root / "claude")
        stage.run(stage.caretd, "setup", "claude")

    def play(self, script: Script, tools: str, prompt: str = "Add a fee.") -> None:
        program = Path(importlib.util.find_spec("claude_agent_sdk").origin).with_name("_bundled") / "claude"
        command = [program, "-p", prompt, "--permission-mode", "acceptEdits", "--allowedTools", tools]
        with serving(Messages(), script) as address:
            environment = self.stage.environment | {
                "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
                "ANTHROPIC_BASE_URL": address,
                "ANTHROPIC_API_KEY": "scripted",
            }
            options = {"cwd": self.stage.project, "env": environment, "stdin": subprocess.DEVNULL}
            subprocess.run(command, check=True, timeout=10 * PATIENCE, **options)
