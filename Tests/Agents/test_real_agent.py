"""Claude Code, set up as docs/agents.md says, edits a function while Neovim types in it and autosaves."""

import importlib.util
import json
import re
import subprocess
import time
from pathlib import Path

import pytest
from driver import PATIENCE, ROOT, Editor, wait_for
from scripted_model import Script, serving
from stage import Stage, type_before

CODE = "def total(prices):\n    result = sum(prices)\n    return round(result)\n"
TYPED = CODE.replace("round(result", "round(1.2 * result")
REWRITTEN = CODE.replace("def total(prices):\n", 'def total(prices, fee):\n    """What the basket costs."""\n')
BOTH = REWRITTEN.replace("round(result", "round(1.2 * result")
MANUAL = (ROOT / "docs/agents.md").read_text()


def claude(stage: Stage, *arguments: str, address: str = "http://127.0.0.1:1") -> None:
    """Runs with the stage's home, and nothing of this process's environment but the PATH."""
    program = Path(importlib.util.find_spec("claude_agent_sdk").origin).with_name("_bundled") / "claude"
    environment = stage.environment | {
        "CLAUDE_CONFIG_DIR": str(stage.root / "claude"),
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "ANTHROPIC_BASE_URL": address,
        "ANTHROPIC_API_KEY": "scripted",
    }
    options = {"cwd": stage.project, "env": environment, "stdin": subprocess.DEVNULL, "timeout": 10 * PATIENCE}
    subprocess.run([program, *arguments], check=True, **options)


def play(stage: Stage, script: Script, tools: str) -> None:
    with serving(script) as address:
        claude(stage, "-p", "Add a fee.", "--permission-mode", "acceptEdits", "--allowedTools", tools, address=address)


@pytest.fixture
def editor(stage: Stage) -> Editor:
    """It has typed a little, and not saved that."""
    editor = stage.open("neovim", stage.file(CODE, "basket.py"))
    type_before(editor, "result)", "1.")
    stage.until_live(editor.setup.file, CODE.replace("round(", "round(1."))
    return editor


def type_on_with_autosave(editor: Editor) -> None:
    editor.autosave()
    editor.type("2 * ")
    wait_for(editor.setup.file.read_text, TYPED.__eq__, "the autosave")


def check_end(stage: Stage, editor: Editor) -> None:
    state = editor.until_text(BOTH)
    assert state.after_cursor == "result)\n"
    assert (state.conflicts, state.warnings) == (0, ())
    editor.type("fee + ")
    wait_for(editor.setup.file.read_text, BOTH.replace("* result", "* fee + result").__eq__, "both changes on disk")
    assert "(claude-code)" in stage.run(stage.caretd, "log", editor.setup.file)


def test_by_mcp(stage: Stage, editor: Editor) -> None:
    def script() -> Script:
        assert "round(1.result)" in (yield "mcp__caretd__read", {"path": "basket.py"})
        type_on_with_autosave(editor)
        text = REWRITTEN.replace("round(", "round(1.")
        assert "The change is on disk" in (yield "mcp__caretd__write", {"path": "basket.py", "text": text})
        assert editor.setup.file.read_text() == BOTH

    claude(stage, *re.search("^claude (mcp add .*)", MANUAL, re.MULTILINE)[1].split())
    play(stage, script(), "mcp__caretd")
    check_end(stage, editor)


def test_by_hooks(stage: Stage, editor: Editor) -> None:
    path = str(editor.setup.file)

    def script() -> Script:
        assert "+    return round(1.result)" in (yield "Read", {"file_path": path})
        type_on_with_autosave(editor)
        # After a pause the typing counts as saved, and only the hook's base keeps it.
        time.sleep(3.5)
        yield "Edit", {"file_path": path, "old_string": "total(prices)", "new_string": "total(prices, fee)"}
        editor.until_text(TYPED.replace("total(prices)", "total(prices, fee)"))
        assert "updated successfully" in (yield "Write", {"file_path": path, "content": REWRITTEN})

    settings = stage.project / ".claude/settings.json"
    settings.parent.mkdir()
    settings.write_text(json.dumps(json.loads(re.search('```json\n({\n  "hooks".*?)```', MANUAL, re.DOTALL)[1])))
    play(stage, script(), "Read,Edit,Write")
    check_end(stage, editor)
