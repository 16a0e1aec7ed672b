"""Claude Code, set up by `caretd setup`, edits a function while Neovim types in it and autosaves."""

import time

from basket import BOTH, REWRITTEN, TYPED, check_end, type_on_with_autosave
from claude_cli import Claude
from driver import Editor
from scripted_model import PROMPT, Script
from stage import Stage

# After such a pause typing counts as saved, and only the hook's base keeps it.
PAUSE = 3.5
MCP_TOOLS, FILE_TOOLS = "mcp__caretd,Agent", "Read,Edit,Write"


def test_by_mcp(stage: Stage, editor: Editor) -> None:
    def script() -> Script:
        assert "round(1.result)" in (yield "mcp__caretd__read", {"path": "basket.py"})
        type_on_with_autosave(editor)
        text = REWRITTEN.replace("round(", "round(1.")
        assert "The change is on disk" in (yield "mcp__caretd__write", {"path": "basket.py", "text": text})
        assert editor.setup.file.read_text() == BOTH

    Claude(stage).play(script(), MCP_TOOLS)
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

    Claude(stage).play(script(), MCP_TOOLS)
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

    Claude(stage).play(script(), FILE_TOOLS)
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

    Claude(stage).play(script(), FILE_TOOLS, "Add a fee to @basket.py, please.")
    check_end(stage, editor, "claude-code")
