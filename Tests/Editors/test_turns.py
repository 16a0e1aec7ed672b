"""Listing, showing, keeping and taking back turns, who wrote a line, and following text into another file."""

import json
import subprocess
import time
from pathlib import Path

import pytest
from driver import PATIENCE, Editor, wait_for
from stage import Stage, type_before, until_saved

BEFORE = "apples = 1\n" + "".join(f"row {number}\n" for number in range(8)) + "plums = 3\nnote: ;\n"
AFTER = BEFORE.replace("= 1", "= 10").replace("= 3", "= 30")
# A format string, a Markdown link, an icon and a command, each to one of the editors.
ODD_WORDS = "%s [a](b) $(x) |q"

STAYS = "import bill\nimport os\n\n\ndef home():\n    return os.environ['HOME']\n"
MOVES = (
    "def total(prices, tip):\n    # Adds up the bill; the tip comes last.\n"
    "    amount = sum(price for price in prices)\n    return round(amount + tip, 2)\n"
)
HEADING = '"""Money."""\n\n\n'
NEW_NAME = "bill %s #1 |é.txt"


def turn(stage: Stage, script: str) -> None:
    stage.run(stage.caretd, "turn", "--", "sh", "-c", script)


def after_a_turn(stage: Stage, name: str) -> Editor:
    """The turn has changed two places of the open file and one of a closed file, and has made a third."""
    stage.file("old\rline\n", "closed.txt")
    editor = stage.open(name, stage.file(BEFORE))
    type_before(editor, ";", "mine")
    turn(stage, "sed -i 's/= [13]/&0/' notes.txt; sed -i s/old/new/ closed.txt; echo made > made.txt")
    editor.until("the turn's hunks", lambda state: state.hunks == 2 and state.text == AFTER.replace(";", "mine;"))
    return editor


def newest_diff(editor: Editor) -> list[str]:
    editor.list_turns()
    return editor.show_turn(0).split("\n")


def test_turn_is_taken_back_by_hunk_by_file_and_whole(stage: Stage, name: str) -> None:
    editor = after_a_turn(stage, name)
    file, closed, made = editor.setup.file, stage.project / "closed.txt", stage.project / "made.txt"
    diff = newest_diff(editor)
    # The last line of the first hunk. Counted one too far, it would be the second's.
    editor.judge_turn("take back", "hunk", diff.index(" row 2"))
    editor.until_told("Took back")
    stage.until_live(file, BEFORE.replace("= 3", "= 30").replace(";", "mine;"))
    editor.judge_turn("take back", "file", diff.index("+made"))
    wait_for(made.exists, False.__eq__, "the new file to go")
    assert closed.read_bytes() == b"new\rline\n"
    editor.judge_turn("take back", "all", 0)
    stage.until_live(file, BEFORE.replace(";", "mine;"))
    wait_for(closed.read_bytes, b"old\rline\n".__eq__, "the closed file's old text")
    assert file.read_text() == BEFORE


def test_turn_is_kept_by_hunk_by_file_and_whole(stage: Stage, name: str) -> None:
    editor = stage.open(name, stage.file(BEFORE + BEFORE.upper()))
    other = stage.open(name, stage.file("apples = 1\n", "other.txt"))
    turn(stage, "sed -i 's/= 1/&0/; s/PLUMS = 3/&0/' notes.txt other.txt")
    editor.until("three hunks", lambda state: state.hunks == 3)
    other.until("a hunk", lambda state: state.hunks == 1)
    diff = newest_diff(editor)
    editor.judge_turn("keep", "hunk", diff.index("+apples = 10"))
    editor.until_told("kept: 1")
    editor.judge_turn("keep", "file", diff.index("+apples = 10"))
    editor.until_told("kept: 2")
    assert other.state().hunks == 1
    editor.judge_turn("keep", "all", 0)
    assert other.until("no hunk", lambda state: state.hunks == 0).text == "apples = 10\n"


def test_older_turn_is_chosen_and_what_stays_of_it_is_named(stage: Stage, name: str) -> None:
    editor = after_a_turn(stage, name)
    turn(stage, f": '{ODD_WORDS}\n'; sed -i s/new/newer/ closed.txt")
    listed = editor.list_turns()
    assert listed.index(ODD_WORDS) < listed.index("3 files")
    assert "+made" in editor.show_turn(1)
    editor.judge_turn("take back", "all", 0)
    problems = editor.turn_problems()
    assert "closed.txt" in problems
    assert "made.txt" not in problems
    assert (stage.project / "closed.txt").read_bytes() == b"newer\rline\n"
    stage.until_live(editor.setup.file, BEFORE.replace(";", "mine;"))


def test_writer_of_a_line_is_named(stage: Stage, name: str) -> None:
    editor = stage.open(name, stage.file(BEFORE))
    turn(stage, f": '{ODD_WORDS}'; sed -i 's/= 3/&0/' notes.txt")
    editor.until("the change", lambda state: "= 30" in state.text)
    type_before(editor, "row 0", "mine\n")
    rows = [line["row"] for line in json.loads(stage.run(stage.caretd, "blame", "--json", "notes.txt"))["lines"]]
    editor.move_before("plums")
    editor.blame()
    wait_for(lambda: editor.messages().replace("] (", "]("), lambda said: ODD_WORDS in said, "the turn's words")
    editor.move_before("apples")
    editor.blame()
    editor.until_told(rows[0])


def before_a_move(stage: Stage, name: str) -> tuple[Editor, list[str | Path]]:
    """Gives an editor, and the command of a turn that moves the second function into a new file."""
    editor = stage.open(name, stage.file(STAYS + "\n\n" + MOVES))
    script = 'printf %s "$1" > "$2"; printf %s "$3" > notes.txt'
    return editor, [stage.caretd, "turn", "--", "sh", "-c", script, "sh", HEADING + MOVES, NEW_NAME, STAYS]


def until_followed(stage: Stage, editor: Editor) -> None:
    editor.until_told("ollowed your text")
    editor.look_at_front()
    assert editor.until("the other file", lambda state: state.attached).file == str(stage.project / NEW_NAME)


def test_unsaved_typing_goes_along_into_the_other_file(stage: Stage, name: str) -> None:
    editor, move = before_a_move(stage, name)
    type_before(editor, "; the tip", " of one")
    stage.run(*move)
    until_followed(stage, editor)
    editor.type(" table")
    expected = HEADING + MOVES.replace(";", " of one table;")
    state = editor.until_text(expected)
    assert (state.modified, state.conflicts, state.warnings) == (True, 0, ())
    assert (stage.project / NEW_NAME).read_text() == HEADING + MOVES
    stage.until_live(editor.setup.file, STAYS)
    editor.undo()
    editor.until("the last keys to be undone", lambda state: " of one" in state.text and "table" not in state.text)
    editor.redo()
    editor.until_text(expected)
    until_saved(editor, expected)


def test_no_key_is_lost_while_the_text_moves(stage: Stage, name: str) -> None:
    editor, move = before_a_move(stage, name)
    typed = " for"
    type_before(editor, "; the tip", typed)
    with subprocess.Popen(move, cwd=stage.project, env=stage.environment, stderr=subprocess.DEVNULL) as mover:
        deadline = time.monotonic() + PATIENCE
        while "ollowed your text" not in editor.messages() and time.monotonic() < deadline:
            for key in f" table {len(typed)}":
                editor.type(key)
                typed += key
                time.sleep(0.02)
    assert mover.returncode == 0
    until_followed(stage, editor)
    editor.type("!")
    editor.until_text(HEADING + MOVES.replace(";", typed + "!;"))
    stage.until_live(editor.setup.file, STAYS)


def test_reader_is_offered_to_follow(stage: Stage, name: str) -> None:
    editor, move = before_a_move(stage, name)
    editor.move_before("sum(")
    stage.run(*move)
    editor.until_told(NEW_NAME)
    assert editor.until_text(STAYS).file == str(editor.setup.file)
    editor.follow_text()
    until_followed(stage, editor)
    state = editor.until("the cursor on its word", lambda state: state.after_cursor.startswith("sum("))
    assert (state.text, state.modified) == (HEADING + MOVES, False)


def test_a_key_that_is_not_yet_sent_goes_along(stage: Stage, name: str) -> None:
    if name != "vim":
        pytest.skip("only Vim sends a key later than it runs the next")
    editor, move = before_a_move(stage, name)
    type_before(editor, "; the tip", " for")
    # With a selection, Vim only offers to follow.
    editor.press("\x1bv")
    stage.run(*move)
    editor.until_told(NEW_NAME)
    editor.press("\x1c\x0ea two\x0f:Caretd follow\r!")
    editor.until_text(HEADING + MOVES.replace(";", " for two!;"))
