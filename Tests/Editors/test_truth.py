"""The buffer, the document and the modified mark agree, however the editor came by its text."""

import pytest
from driver import chosen_editors, wait_for
from stage import Stage, type_before, until_saved

LONG = "".join(f"row {number}\n" for number in range(200))


def test_keys_go_on_in_their_line_after_a_stale_write_on_the_heels_of_a_save(stage: Stage, name: str) -> None:
    file = stage.file("one\ntwo\n")
    editor = stage.open(name, file)
    editor.move_before("two")
    editor.type("my line\nand ")
    until_saved(editor, "one\nmy line\nand two\n")
    stage.rewrite(file, "zero\none\ntwo\n")
    # Sooner than any wait for the editor's own reloading would end.
    editor.until("the merge", lambda state: state.text == "zero\none\nmy line\nand two\n" and state.modified, 2)
    editor.until("the cursor on its word", lambda state: state.after_cursor == "two\n")
    editor.type("more ")
    stage.until_live(file, "zero\none\nmy line\nand more two\n")


def test_undo_shows_what_it_undid_and_the_mark_stays_true(stage: Stage, name: str) -> None:
    file = stage.file(LONG)
    editor = stage.open(name, file)
    type_before(editor, "row 0", "x")
    stage.rewrite(file, LONG.replace("row 150", "the agent's"))
    editor.until("the merge", lambda state: "agent" in state.text)
    editor.undo()
    editor.until("that line in sight", lambda state: state.text == "x" + LONG and 110 < state.top_line <= 150)
    editor.undo()
    stage.until_live(file, LONG)
    editor.until("a modified buffer", lambda state: state.text == LONG and state.modified)
    editor.redo()
    stage.until_live(file, "x" + LONG)


def test_mark_clears_when_the_file_comes_to_hold_the_buffer(stage: Stage, name: str) -> None:
    editor = stage.open(name, stage.file("one\n"))
    type_before(editor, "one", "1 ")
    stage.until_live(editor.setup.file, "1 one\n")
    stage.rewrite(editor.setup.file, "1 one\n")
    editor.until("a clean buffer", lambda state: state.text == "1 one\n" and not state.modified)


@pytest.mark.parametrize("is_shared", [False, True], ids=["alone", "beside another editor"])
def test_restored_text_keeps_a_commit_that_came_meanwhile(stage: Stage, name: str, is_shared: bool) -> None:
    if name == "emacs":
        pytest.skip("Emacs restores no text over a file that is newer than its auto-save file")
    if is_shared and chosen_editors()[0] == "vscode":
        pytest.skip("needs an editor besides VS Code")
    file = stage.file("")
    stage.commit(file, "one\n\ntwo\n\nsix\n")
    other = stage.open(chosen_editors()[0], file) if is_shared else None
    editor = stage.open(name, file)
    type_before(editor, "one", "unsaved ")
    stage.until_journaled(file, "unsaved")
    editor.leave_with_backup()
    stage.commit(file, "one\n\ntwo\n\nsix and the commit\n", "later")
    expected = "unsaved one\n\ntwo\n\nsix and the commit\n"
    editor.return_to_backup()
    assert editor.until("the merge", lambda state: state.attached and state.text == expected).conflicts == 0
    until_saved(other or editor, expected)


def test_closing_without_saving_closes_the_document(stage: Stage, name: str) -> None:
    editor = stage.open(name, stage.file("one\n"))
    type_before(editor, "one", "1 ")
    stage.until_live(editor.setup.file, "1 one\n")
    editor.abandon()
    wait_for(lambda: stage.run(stage.caretd, "status"), lambda status: "notes.txt" not in status, "the closing")
    assert "notes.txt" not in stage.run(stage.caretd, "recover")


def test_changes_are_kept_in_all_files_at_once(stage: Stage, name: str) -> None:
    editors = [stage.open(name, stage.file("old\n", each)) for each in ["a.txt", "b.txt"]]
    for editor in editors:
        stage.rewrite(editor.setup.file, "new\n")
        editor.until("a hunk", lambda state: state.hunks == 1)
    editors[1].review("keep everywhere")
    for editor in editors:
        editor.until("no hunk", lambda state: state.hunks == 0 and state.text == "new\n")


@pytest.mark.parametrize("odd", ["a\rb\n", "a\r\nb\n"], ids=["lone CR", "mixed line ends"])
def test_odd_line_ends_are_shared_and_kept(stage: Stage, name: str, odd: str) -> None:
    file = stage.file(f"top\n{odd}mid\nend\n")
    editor = stage.open(name, file)
    state = editor.state()
    # VS Code makes a line end of each as it reads the file.
    shown = "a\nb\n" if name == "vscode" else odd
    assert (state.text, state.modified) == (f"top\n{shown}mid\nend\n", False)
    type_before(editor, "mid", "my ")
    stage.rewrite(file, f"new\ntop\n{odd}mid\nend\r!\n")
    editor.until("the merge", lambda state: state.text.startswith(f"new\ntop\n{shown}my mid\nend"))
    editor.type("own ")
    until_saved(editor, f"new\ntop\n{odd}my own mid\nend\r!\n")
    assert editor.state().warnings == ()


@pytest.mark.parametrize(
    ("encoding", "line"),
    [
        ("shift_jis", b"\x81\x60 \x81\x7c \\ ~"),
        ("euc-jp", b"\xa1\xc1 \xa1\xdd"),
        ("cp437", b"5 \xe6m"),
        ("cp949", b"\xb0\xa1 \\"),
    ],
)
def test_opening_changes_no_character_of_an_old_encoding(stage: Stage, name: str, encoding: str, line: bytes) -> None:
    if (name, encoding) == ("vscode", "euc-jp"):
        line = line[3:]  # VS Code's own encoder writes the wave dash back as another character.
    file = stage.file("")
    file.write_bytes(b"top\n" + line + b"\n")
    editor = stage.open(name, file, encoding=encoding)
    opened = editor.state()
    stage.until_live(file, opened.text)
    type_before(editor, "top", "\\")
    file.write_bytes(b"top\n" + line + b"\n" + line + b"\n")
    editor.until("the merge", lambda state: state.text.split("\n")[1:3] == opened.text.split("\n")[1:2] * 2)
    editor.save()
    wait_for(file.read_bytes, (b"\\top\n" + line + b"\n" + line + b"\n").__eq__, "the same bytes")
    assert not opened.modified and editor.state().warnings == ()


def test_user_is_told_of_the_daemons_loss_and_no_longer_after_its_return(stage: Stage, name: str) -> None:
    editor = stage.open(name, stage.file("one\n"))
    stage.stop_daemons()
    editor.until_told("not merging")
    stage.allow_daemons()
    editor.until("the return", lambda state: state.attached)
    wait_for(editor.messages, lambda said: "merging changes again" in said or "not merging" not in said, "good news")
