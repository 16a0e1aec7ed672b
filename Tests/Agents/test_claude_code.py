"""Claude Code, set up as docs/agents.md says, edits a function while Neovim types in it and autosaves."""

import importlib.util
import subprocess
import time
from pathlib import Path

import manual
from basket import BOTH, REWRITTEN, TYPED, check_end, type_on_with_autosave
from driver import PATIENCE, Editor
from model_apis import Messages
from scripted_model import PROMPT, Script, serving
from stage import Stage

# After such a pause typing counts as saved, and only the hook's base keeps it.
PAUSE = 3.5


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


def play_by_mcp(stage: Stage, script: Script) -> None:
    claude(stage, *manual.mcp_arguments("Claude Code"))
    play(stage, script, "mcp__caretd,Agent", "Add a fee.")


def play_by_hooks(stage: Stage, script: Script, prompt: str = "Add a fee.") -> None:
    (stage.project / ".claude").mkdir()
    stage.file(manual.hook_settings("Claude Code"), ".claude/settings.json")
    play(stage, script, "Read,Edit,Write", prompt)


def play(stage: Stage, script: Script, tools: str, prompt: str) -> None:
    with serving(Messages(), script) as address:
        claude(stage, "-p", prompt, "--permission-mode", "acceptEdits", "--allowedTools", tools, address=address)


def test_by_mcp(stage: Stage, editor: Editor) -> None:
    def script() -> Script:
        assert "round(1.result)" in (yield "mcp__caretd__read", {"path": "basket.py"})
        type_on_with_autosave(editor)
        text = REWRITTEN.replace("round(", "round(1.")
        assert "The change is on disk" in (yield "mcp__caretd__write", {"path": "basket.py", "text": text})
        assert editor.setup.file.read_text() == BOTH

    play_by_mcp(stage, script())
    check_end(stage, editor, "claude-code")


def test_a_subagents_read_is_not_its_parents_base(stage: Stage, editor: Editor) -> None:
    def script() -> Script:
        assert "round(1.result)" in (yield "mcp__caretd__read", {"path": "basket.py"})
        type_on_with_autosave(editor)
        task = {"description": "Look", "prompt": "Look at the basket.", "subagent_type": "general-purpose"}
        assert task["prompt"] in (yield "Agent", task | {"run_in_background": False})
        assert "round(1.2 * result)" in (yield "mcp__caretd__read", {"path": "basket.py"})
        report = yield None
        assert "Done." in report and "1.2" not in report
        text = REWRITTEN.replace("round(", "round(1.")
        answer = yield "mcp__caretd__write", {"path": "basket.py", "text": text}
        assert "They were KEPT" in answer and "+    return round(1.2 * result)" in answer
        assert editor.setup.file.read_text() == BOTH

    play_by_mcp(stage, script())
    check_end(stage, editor, "claude-code")


def test_by_hooks(stage: Stage, editor: Editor) -> None:
    path = str(editor.setup.file)

    def script() -> Script:
        assert "+    return round(1.result)" in (yield "Read", {"file_path": path})
        type_on_with_autosave(editor)
        time.sleep(PAUSE)
        yield "Edit", {"file_path": path, "old_string": "total(prices)", "new_string": "total(prices, fee)"}
        editor.until_text(TYPED.replace("total(prices)", "total(prices, fee)"))
        assert "updated successfully" in (yield "Write", {"file_path": path, "content": REWRITTEN})

    play_by_hooks(stage, script())
    check_end(stage, editor, "claude-code")


def test_a_mention_counts_as_a_read(stage: Stage, editor: Editor) -> None:
    path = str(editor.setup.file)

    def script() -> Script:
        prompt = yield PROMPT
        assert "result = sum(prices)" in prompt and "+    return round(1.result)" in prompt
        type_on_with_autosave(editor)
        time.sleep(PAUSE)
        # Claude Code refuses to overwrite a file that has changed, until it has read or edited it again.
        yield "Edit", {"file_path": path, "old_string": "total(prices)", "new_string": "total(prices, fee)"}
        editor.until_text(TYPED.replace("total(prices)", "total(prices, fee)"))
        assert "updated successfully" in (yield "Write", {"file_path": path, "content": REWRITTEN})

    play_by_hooks(stage, script(), "Add a fee to @basket.py, please.")
    check_end(stage, editor, "claude-code")
