"""The commands that every extension has."""

import shlex

from driver import Editor, wait_for
from stage import Stage, until_saved

MINE = "title: Fruit\ncolour = darkred\nsize = 3\n"


def in_conflict(stage: Stage, name: str) -> Editor:
    """Both sides change one word, and a later change moves the conflict down a line."""
    editor = stage.open(name, stage.file("colour = red\nsize = 2\n"))
    editor.move_before("red")
    editor.type("dark")
    stage.until_live(editor.setup.file, "colour = darkred\nsize = 2\n")
    editor.setup.file.write_text("colour = turquoise\nsize = 3\n")
    editor.until("a conflict", lambda state: state.conflicts == 1)
    editor.setup.file.write_text("title: Fruit\ncolour = turquoise\nsize = 3\n")
    assert editor.until_text(MINE).conflicts == 1
    editor.move_before("arkred")
    return editor


def test_conflict_is_shown_and_taken(stage: Stage, name: str) -> None:
    editor = in_conflict(stage, name)
    assert "turquoise" in editor.show_conflict()
    assert editor.state().text == MINE
    editor.take_conflict()
    taken = MINE.replace("darkred", "turquoise")
    editor.until_text(taken)
    editor.until("no conflict", lambda state: state.conflicts == 0)
    stage.until_live(editor.setup.file, taken)


def test_conflict_is_dismissed(stage: Stage, name: str) -> None:
    editor = in_conflict(stage, name)
    editor.dismiss_conflict()
    assert editor.until("no conflict", lambda state: state.conflicts == 0).text == MINE
    until_saved(editor, MINE)


def test_typing_goes_on_while_a_formatter_runs(stage: Stage, name: str) -> None:
    started, gate, script = stage.root / "started", stage.root / "gate", stage.root / "slow formatter"
    script.write_text(f"touch {started}\nwhile [ -e {gate} ]; do sleep 0.05; done\nsed 's/=/ = /; 1i # tidy'\n")
    gate.touch()
    editor = stage.open(name, stage.file("width=10\nheight=20 # tall\n"))
    editor.move_before("tall")
    editor.format_with(f"sh {shlex.quote(str(script))}")
    wait_for(started.exists, bool, "the formatter to start")
    editor.type("very ")
    editor.until_text("width=10\nheight=20 # very tall\n")
    gate.unlink()
    editor.until_text("# tidy\nwidth = 10\nheight = 20 # very tall\n")
    editor.until("the cursor on its word", lambda state: state.after_cursor.startswith("tall"))


def test_failing_formatter_changes_nothing(stage: Stage, name: str) -> None:
    editor = stage.open(name, stage.file("keep me\n"))
    editor.format_with("echo half; echo no such option >&2; exit 3")
    state = editor.until("the formatter's complaint", lambda state: "no such option" in "".join(state.warnings))
    assert state.text == stage.live_text(editor.setup.file) == "keep me\n"
