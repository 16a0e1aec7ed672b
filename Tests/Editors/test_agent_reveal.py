"""An agent points at some lines, and each editor shows them without moving the cursor."""

import json
import subprocess

from driver import PATIENCE, Editor, wait_for
from stage import Stage

TEXT = "".join(f"row {number}\n" for number in range(1, 301))


def reveal(stage: Stage, line: int) -> None:
    params = {"name": "reveal", "arguments": {"path": "notes.txt", "line": line, "endLine": line + 1}}
    call = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
    options = {"cwd": stage.project, "env": stage.environment, "capture_output": True, "timeout": PATIENCE}
    wait_for(
        lambda: subprocess.run([stage.caretd, "mcp"], input=call, text=True, **options).stdout,
        lambda answer: "Showed the user" in answer,
        "the editor to have a view",
    )


def tops(editor: Editor, name: str) -> list[int]:
    """The first line of each window, from 1."""
    if name == "neovim":
        return editor.evaluate("vim.tbl_map(function(win) return vim.fn.line('w0', win) end, vim.fn.win_findbuf(1))")
    if name == "vim":
        return editor.evaluate("win_findbuf(1)->mapnew((_, win) => line('w0', win))")
    if name == "emacs":
        windows = "(get-buffer-window-list)"
        return editor.evaluate(f"(vconcat (mapcar (lambda (it) (line-number-at-pos (window-start it))) {windows}))")
    return [editor.state().top_line + 1]


def test_near_lines_are_scrolled_to(stage: Stage, name: str) -> None:
    editor = stage.open(name, stage.file(TEXT))
    editor.move_before("row 150")
    top = editor.until("a scrolled view", lambda state: state.top_line > 100).top_line
    reveal(stage, top)
    state = editor.until("the line and one above it", lambda state: state.top_line <= top - 2)
    assert state.cursor == (149, 0)
    assert len(tops(editor, name)) == 1


def test_far_lines_are_shown_and_typing_goes_on_where_it_was(stage: Stage, name: str) -> None:
    editor = stage.open(name, stage.file(TEXT))
    editor.move_before("row 3")
    editor.type("a")
    stage.until_live(editor.setup.file, TEXT.replace("row 3\n", "arow 3\n"))
    for line in (200, 100):
        reveal(stage, line)
        wait_for(lambda: max(tops(editor, name) or [0]), lambda top, line=line: line - 30 < top < line, f"line {line}")
    assert len(tops(editor, name)) == (1 if name == "vscode" else 2)
    assert editor.state().cursor == (2, 1)
    editor.type("b")
    assert editor.until_text(TEXT.replace("row 3\n", "abrow 3\n")).warnings == ()
