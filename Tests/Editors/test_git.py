"""Real git changes and renames the file under unsaved typing."""

import pytest
from driver import Editor
from stage import Stage, type_before, until_saved

MAIN = """\
def area(width, height):
    return width * height


def volume(width, height, depth):
    return area(width, height) * depth
"""
OTHER = """\
def perimeter(sides):
    return sum(sides)


def volume(width, height, depth):
    return area(width, height) * depth
"""
TYPED = MAIN.replace("width * height", "abs(width) * height")


def typing_on_main(stage: Stage, name: str) -> Editor:
    file = stage.file("")
    stage.commit(file, MAIN)
    stage.commit(file, OTHER, "other")
    stage.git("checkout", "main")
    editor = stage.open(name, file)
    type_before(editor, "width * height", "abs(")
    type_before(editor, " * height", ")")
    stage.until_live(file, TYPED)
    return editor


def test_checkout_and_back_keeps_what_was_typed_before_and_meanwhile(stage: Stage, name: str) -> None:
    editor = typing_on_main(stage, name)
    stage.git("checkout", "other")
    editor.until("the other branch", lambda state: "perimeter" in state.text or state.conflicts)
    type_before(editor, "depth):", "*, ")
    stage.git("checkout", "main")
    expected = TYPED.replace("depth):", "*, depth):")
    editor.until("the text with no conflict", lambda state: state.text == expected and state.conflicts == 0)
    until_saved(editor, expected)


def test_stash_and_pop(stage: Stage, name: str) -> None:
    editor = typing_on_main(stage, name)
    until_saved(editor, TYPED)
    type_before(editor, ") * height", " + 1")
    expected = editor.state().text
    stage.until_live(editor.setup.file, expected)
    stage.git("stash")
    editor.until("the stash to show", lambda state: state.text != expected or state.conflicts)
    stage.git("stash", "pop")
    editor.until("the text as it was", lambda state: state.text == expected and state.conflicts == 0)
    until_saved(editor, expected)


def test_aborted_rebase_leaves_no_markers(stage: Stage, name: str) -> None:
    file = stage.file("")
    stage.commit(file, MAIN)
    stage.commit(file, MAIN.replace("* depth", "* depth / 3"), "other")
    stage.git("checkout", "main")
    mine = MAIN.replace("* depth", "* max(depth, 0)")
    stage.commit(file, mine, "mine")
    editor = stage.open(name, file)
    type_before(editor, "depth, 0", "2 * ")
    expected = mine.replace("depth, 0", "2 * depth, 0")
    stage.until_live(file, expected)
    stage.git("rebase", "other", status=1)
    editor.until("git's markers", lambda state: "<<<<<<<" in state.text or state.conflicts)
    stage.git("rebase", "--abort")
    editor.until("the text as it was", lambda state: state.text == expected and state.conflicts == 0)
    until_saved(editor, expected)


@pytest.mark.parametrize(("old", "new"), [("src/a.txt", "src/b 100% é.txt"), ("src", "lib")], ids=["file", "folder"])
def test_buffer_follows_git_mv(stage: Stage, name: str, old: str, new: str) -> None:
    (stage.project / "src").mkdir()
    file = stage.file("", "src/a.txt")
    stage.commit(file, MAIN)
    editor = stage.open(name, file)
    type_before(editor, "width * height", "2 * ")
    stage.git("mv", old, new)
    moved = stage.project / "src/a.txt".replace(old, new)
    editor.until_told("was renamed to")
    editor.until("the new name", lambda state: state.file == str(moved) and state.attached and state.modified)
    editor.type("3 * ")
    expected = MAIN.replace("width * height", "2 * 3 * width * height")
    editor.until_text(expected)
    stage.rewrite(moved, "import math\n" + MAIN)
    assert editor.until_text("import math\n" + expected).warnings == ()
    until_saved(editor, "import math\n" + expected)
    assert not file.exists()
