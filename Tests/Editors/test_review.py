"""Reviewing outside changes, conflicts that last, the file's history, and recovery after a crash."""

import time

from driver import Editor, wait_for
from stage import Stage, type_before, until_saved

BEFORE = "apples = 1\n\npears = 2\n\nplums = 3\n\nnote: ;\n"
AFTER = "apples = 10\n\npears = 20\n\nplums = 30\n\nnote: ;\n"


def with_three_hunks(stage: Stage, name: str) -> Editor:
    editor = stage.open(name, stage.file(BEFORE))
    type_before(editor, ";", "mine")
    stage.rewrite(editor.setup.file, AFTER)
    editor.until("three hunks", lambda state: state.hunks == 3 and "plums = 30" in state.text)
    return editor


def test_change_is_reviewed_and_half_taken_back(stage: Stage, name: str) -> None:
    editor = with_three_hunks(stage, name)
    wait_for(editor.signs, (3).__eq__, "a sign on each")
    editor.review("next")
    editor.until("the first hunk", lambda state: state.cursor == (0, 0))
    editor.review("keep")
    editor.until("one hunk less", lambda state: state.hunks == 2)
    editor.review("previous")
    editor.until("the last hunk", lambda state: state.cursor == (4, 0))
    wait_for(editor.shown_other, lambda shown: "plums = 3" in shown.replace("\xa0", " "), "its other text")
    editor.review("take back")
    expected = AFTER.replace("30", "3").replace(";", "mine;")
    editor.until_text(expected)
    wait_for(editor.signs, (1).__eq__, "one sign")
    editor.review("keep all")
    wait_for(editor.signs, (0).__eq__, "no sign")
    assert editor.until("no hunk", lambda state: state.hunks == 0).warnings == ()
    until_saved(editor, expected)


def test_signs_can_be_turned_off_and_hunks_listed(stage: Stage, name: str) -> None:
    other = stage.open(name, stage.file("old\n", "other.txt"))
    stage.rewrite(other.setup.file, "new\n")
    other.until("a hunk", lambda state: state.hunks == 1)
    editor = with_three_hunks(stage, name)
    wait_for(editor.signs, (3).__eq__, "signs")
    editor.turn_signs_off()
    editor.type("!")
    wait_for(editor.signs, (0).__eq__, "no sign")
    listed = editor.list_hunks()
    assert all(words in listed for words in ["notes.txt", "pears = 20", "other.txt", "new"])


def test_conflict_outlasts_saving_and_quitting(stage: Stage, name: str) -> None:
    file = stage.file("colour = red\n")
    editor = stage.open(name, file)
    type_before(editor, "red", "dark")
    stage.until_live(file, "colour = darkred\n")
    stage.rewrite(file, "colour = turquoise\n")
    editor.until_told("notes.txt:1")
    editor.save_and_quit()
    assert file.read_text() == "colour = darkred\n"

    again = stage.open(name, file)
    again.until("the conflict", lambda state: state.conflicts == 1)
    again.take_conflict()
    again.until_text("colour = turquoise\n")
    again.revert()
    again.until("the conflict again", lambda state: state.conflicts == 1 and state.text == "colour = darkred\n")


def take_with_cursor_at_line_end(editor: Editor, line: int, before: str, after: str) -> None:
    """The text is `before`, with one conflict earlier in that line. The typist takes it, and types on."""
    state = editor.until("the conflict", lambda state: state.conflicts == 1 and state.text == before)
    assert state.cursor == (line, len(before.split("\n")[line]))
    editor.take_conflict()
    editor.until("no conflict", lambda state: state.conflicts == 0 and state.text == after)
    editor.type("  # more")
    lines = after.split("\n")
    lines[line] += "  # more"
    editor.until_text("\n".join(lines))


def test_conflict_of_one_word_is_taken_from_the_end_of_its_line(stage: Stage, name: str) -> None:
    file = stage.file("paint(red, wall, door)\n")
    typed = "paint(darkred, wall, door)\n"
    editor = stage.open(name, file)
    type_before(editor, "red", "dark")
    editor.move_to_line_end()
    editor.until("the cursor at the end", lambda state: state.after_cursor == "\n")
    stage.until_live(file, typed)
    after = typed.replace("darkred", "turquoise")
    stage.rewrite(file, after)
    take_with_cursor_at_line_end(editor, 0, typed, after)


def test_typed_line_takes_the_new_name_of_a_variable(stage: Stage, name: str) -> None:
    saved = "total = sum(prices)\ntotal += tip\nshow(total)\n"
    typed = "total = sum(prices)\ntotal += tip\nlog(total, tip)\nshow(total)\n"
    file = stage.file(saved)
    editor = stage.open(name, file)
    editor.move_before("total +=")
    editor.move_to_line_end()
    editor.type("\nlog(total, tip)")
    stage.until_live(file, typed)
    stage.rewrite(file, saved.replace("total", "amount"))
    after = typed.replace("total", "amount")
    take_with_cursor_at_line_end(editor, 2, after.replace("log(amount", "log(total"), after)


def test_saved_typing_that_a_stale_write_took_back_is_told_of(stage: Stage, name: str) -> None:
    file = stage.file(BEFORE)
    editor = stage.open(name, file)
    type_before(editor, ";", "mine")
    until_saved(editor, BEFORE.replace(";", "mine;"))
    time.sleep(3.2)  # The pause that ends a run of typing.
    stage.rewrite(file, BEFORE.replace("= 1", "= 10"))
    editor.until_told("taken back")
    editor.until_text(BEFORE.replace("= 1", "= 10"))
    editor.move_before("note")
    editor.review("take back")
    editor.until_text(BEFORE.replace("= 1", "= 10").replace(";", "mine;"))


def test_history_shows_a_diff_and_restores(stage: Stage, name: str) -> None:
    editor = with_three_hunks(stage, name)
    assert "pears = 20" in editor.restore_oldest().replace("\xa0", " ")
    stage.until_live(editor.setup.file, BEFORE)
    editor.until_text(BEFORE)


def test_unsaved_text_is_recovered_after_editor_and_daemon_are_killed(stage: Stage, name: str) -> None:
    file = stage.file(BEFORE)
    editor = stage.open(name, file)
    type_before(editor, ";", "never saved")
    stage.until_journaled(file, "never saved")
    stage.stop_daemons()
    editor.crash()
    stage.allow_daemons()
    stage.rewrite(file, AFTER)

    again = stage.open(name, file)
    again.recover()
    expected = AFTER.replace(";", "never saved;")
    assert again.until_text(expected).modified
    until_saved(again, expected)


def test_buffer_that_outlives_its_daemon_leaves_nothing_to_recover(stage: Stage, name: str) -> None:
    file = stage.file(BEFORE)
    editor = stage.open(name, file)
    type_before(editor, ";", "mine")
    stage.until_journaled(file, "mine")
    stage.stop_daemons()
    editor.until("the loss to be noticed", lambda state: not state.attached)
    type_before(editor, "ne;", "gh")
    stage.allow_daemons()
    editor.reconnect()
    stage.until_journaled(file, "mighne")
    wait_for(lambda: stage.run(stage.caretd, "recover"), lambda listed: "notes.txt" not in listed, "the offer to end")
