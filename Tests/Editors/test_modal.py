"""Merges that come in the middle of a command, in Vim and Neovim."""

import time

import pytest
from driver import wait_for
from stage import Stage

TEXT = "import os\n\nlimit = 10\nprint(limit)\n"
ESCAPE = "\x1b"


@pytest.mark.parametrize(
    ("first", "written", "rest", "expected"),
    [
        (":3s/10/20/", TEXT.replace("10", "99"), "\r", TEXT.replace("10", "20")),
        (":3s/^/#/", TEXT.replace("limit =", "y = 2\nlimit ="), "\r", TEXT.replace("limit =", "y = 2\n#limit =")),
        ("r", TEXT + "end\n", "D", TEXT.replace("import", "Dmport") + "end\n"),
        ("yiwA \x12", TEXT + "end\n", "0" + ESCAPE, TEXT.replace("os", "os import") + "end\n"),
        ("jj\x16j$", TEXT + "end\n", "A;" + ESCAPE, "import os\n\nlimit = 10;\nprint(limit);\nend\n"),
        (
            "jjl",
            TEXT.replace("\nl", "\n    l").replace("\np", "\n    p"),
            "jx",
            "import os\n\n    limit = 10\n    pint(limit)\n",
        ),
        ("wve" + ESCAPE, "from a " + TEXT, "gvd", "from a " + TEXT.replace("os", "")),
        ("yjGp", "top\n" + TEXT, "'[V']d", "top\n" + TEXT),
        ("3Aab", TEXT + "end\n", "c" + ESCAPE, TEXT.replace("os", "osabcabcabc") + "end\n"),
        ("3GA0" + ESCAPE, "top\n" + TEXT, "UA1" + ESCAPE, "top\n" + TEXT.replace("10", "1001")),
    ],
    ids=[
        "same word",
        "line above",
        "replace",
        "register",
        "block to the ends",
        "column after an indent",
        "reselect",
        "pasted",
        "count",
        "undo the line",
    ],
)
def test_command_ends_as_it_was_meant(
    stage: Stage, name: str, first: str, written: str, rest: str, expected: str
) -> None:
    if name not in ("vim", "neovim"):
        pytest.skip("needs Vim's commands")
    editor = stage.open(name, stage.file(TEXT))
    editor.press(first)
    time.sleep(0.3)  # An editor that waits for a key answers no question.
    editor.setup.file.write_text(written)
    wait_for(lambda: stage.run(stage.caretd, "log", editor.setup.file), lambda log: "disk" in log, "the merge")
    time.sleep(0.5)
    editor.press(rest)
    editor.until_text(expected)
    stage.until_live(editor.setup.file, expected)


def test_reading_again_inside_an_autocommand_is_noticed(stage: Stage, name: str) -> None:
    if name not in ("vim", "neovim"):
        pytest.skip("needs Vim's commands")
    editor = stage.open(name, stage.file("one\n"))
    tidy = "call system('sed -i \"s/ *$//\" ' .. shellescape(expand('%')))"
    hooks = f":au BufWritePost * {tidy}\r:au BufWritePost * silent edit\r"
    editor.press(f"{hooks}A x  {ESCAPE}:w\r")
    editor.until("the tidy text", lambda state: state.text == "one x\n" and not state.modified)
    stage.until_live(editor.setup.file, "one x\n")


def test_typing_on_either_side_of_a_change_is_undone_apart(stage: Stage, name: str) -> None:
    if name not in ("vim", "neovim"):
        pytest.skip("needs Vim's commands")
    editor = stage.open(name, stage.file("x\nend\n"))
    editor.type("a")
    editor.until_text("ax\nend\n")
    editor.setup.file.write_text("x\nend\nmore\n")
    editor.until_text("ax\nend\nmore\n")
    editor.type("b")
    editor.until_text("abx\nend\nmore\n")
    for text in ["ax\nend\nmore\n", "ax\nend\n", "x\nend\n"]:
        editor.undo()
        editor.until_text(text)
    editor.until("a buffer that differs from its file to say so", lambda state: state.modified)
