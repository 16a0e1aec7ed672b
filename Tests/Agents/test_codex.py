"""Codex, set up by `caretd setup`, edits a function while Neovim types in it."""

import json
import re

import pytest
from basket import BEGUN, BOTH, CODE, REWRITTEN, check_end, type_on_with_autosave
from codex_cli import CALLS_DIRECTLY, CALLS_FROM_CODE, UNKNOWN, Codex
from driver import Editor
from scripted_model import Call, Script
from stage import Stage

both_ways = pytest.mark.parametrize("model", [CALLS_FROM_CODE, CALLS_DIRECTLY])


@pytest.fixture
def codex(stage: Stage) -> Codex:
    return Codex(stage)


def tool(model: str, name: str, **arguments: object) -> Call:
    if model == CALLS_FROM_CODE:
        return "exec", f"text((await tools.mcp__caretd__{name}({json.dumps(arguments)})).content[0].text)"
    return f"mcp__caretd.{name}", arguments


def patch(model: str, lines: str) -> Call:
    text = f"*** Begin Patch\n*** Update File: basket.py\n@@\n{lines}*** End Patch\n"
    if model == CALLS_FROM_CODE:
        return "exec", f"text(await tools.apply_patch({json.dumps(text)}))"
    return "apply_patch", text


@both_ways
def test_by_mcp(stage: Stage, editor: Editor, codex: Codex, model: str) -> None:
    def script() -> Script:
        assert "round(1.result)" in (yield tool(model, "read", path="basket.py"))
        type_on_with_autosave(editor)
        text = REWRITTEN.replace("round(", "round(1.").replace("fee", "tip")
        assert "The change is on disk" in (yield tool(model, "write", path="basket.py", text=text))
        assert "The change is on disk" in (yield tool(model, "edit", path="basket.py", old="tip", new="fee"))
        assert editor.setup.file.read_text() == BOTH

    codex.play(script(), model)
    check_end(stage, editor, "codex-mcp-client")


@pytest.mark.parametrize("model", [CALLS_FROM_CODE, CALLS_DIRECTLY, UNKNOWN])
def test_pages_reach_the_model_uncut(stage: Stage, editor: Editor, codex: Codex, model: str) -> None:
    lines = [f'\t\t"key {number}":\t["a", "b\\\\c", "é"],' for number in range(1000)]
    stage.file("\n".join(lines) + "\n", "long.txt")

    def script() -> Script:
        last = 0
        while last < len(lines):
            page = yield tool(model, "read", path="long.txt", line=last + 1)
            first, last = last, int(re.search(rf"long.txt, lines {last + 1}-(\d+) of", page)[1])
            assert last - first < len(lines)
            assert "\n".join(f"{index + 1}\t{lines[index]}" for index in range(first, last)) in page

    codex.play(script(), model)


@both_ways
def test_by_hooks(stage: Stage, editor: Editor, codex: Codex, model: str) -> None:
    def script() -> Script:
        type_on_with_autosave(editor)
        lines = '-def total(prices):\n+def total(prices, fee):\n+    """What the basket costs."""\n'
        assert "Conflict" not in (yield patch(model, lines))
        stage.until_journaled(editor.setup.file, "fee")
        newest = json.loads(stage.run(stage.caretd, "log", "--json", editor.setup.file))["entries"][0]
        assert newest["author"] == "codex"

    codex.play(script(), model)
    check_end(stage, editor, "codex")


@both_ways
def test_the_hook_tells_of_a_conflict(editor: Editor, codex: Codex, model: str) -> None:
    def script() -> Script:
        answer = yield patch(model, "-    return round(result)\n+    return 0\n")
        assert "basket.py at line 3: someone else changed the same text" in answer
        assert "It is now:\n|     return round(1.result)\nYours, not applied:\n|     return 0\n" in answer

    codex.play(script(), model)
    assert editor.until("the conflict", lambda state: state.conflicts == 1).text == BEGUN
    assert editor.setup.file.read_text() == CODE.replace("round(result)", "0")
