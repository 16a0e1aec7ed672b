"""What only the Vim extension has: its listener, modes, marks and hidden buffers."""

import random

import pytest
from driver import wait_for
from driver_vim import Driver
from stage import Stage, type_before, until_saved
from stories import CURSOR_WORD, TIDY, UNTIDY


def vim(stage: Stage, text: str) -> Driver:
    editor = stage.open(Driver, stage.file(text))
    assert isinstance(editor, Driver)
    return editor


def expect(editor: Driver, expression: str, value: object) -> None:
    wait_for(lambda: editor.evaluate(expression), lambda found: found == value, f"{expression} to be {value!r}")


@pytest.mark.parametrize(("seed", "end"), [(1, "\n"), (2, ""), (3, "\n")])
def test_daemon_follows_every_kind_of_edit(stage: Stage, seed: int, end: str) -> None:
    inserts = ["ié\r日", "otail", "Ohead", "A🎉", "ccnew", "Ia\x08\x08", "Rxyz", "\x16jIq", "Go", "A\x16\r"]
    others = ["x", "dd", "J", "yyp", "yyP", "u", "u", "\x12", "G", "gg", "w", "j", "Gdd", "dG", ">>", "~", "ddp", "vjd"]
    commands = ["%s/e/E/g", "%s/ /\\r/", "g/a/d", "sort", "m0", "%d"]
    choices = inserts + others + [f":silent! {command}\r" for command in commands]
    generator = random.Random(seed)
    editor = vim(stage, UNTIDY.rstrip("\n") + end)
    editor.normal(":set report=999\r")
    for turn in range(25):
        keys = "".join(generator.choice(choices) + "\x1b" for _ in range(4))
        editor.press(f"{keys}:let g:turn = {turn}\r")
        expect(editor, "g:turn", turn)
        stage.until_live(editor.setup.file, editor.state().text)


def test_buffer_follows_every_kind_of_rewrite(stage: Stage) -> None:
    generator = random.Random(4)
    editor = vim(stage, "")
    for _ in range(60):
        text = "".join(generator.choices(["a", "b ", "é", "\n", "\n", "\rc"], k=generator.randrange(7)))
        stage.rewrite(editor.setup.file, text)
        editor.until("a clean buffer", lambda state, text=text: state.text == text and not state.modified)
    assert editor.state().warnings == ()


def test_windows_selection_and_marks_follow_moved_text(stage: Stage) -> None:
    editor = vim(stage, UNTIDY)
    editor.move_before("20 else")
    editor.normal("ma:split\r")
    editor.move_before(CURSOR_WORD)
    editor.normal("vee")
    selected = "getline('.')[col('v') - 1 : col('.') - 1]"
    expect(editor, selected, CURSOR_WORD)
    editor.setup.file.write_text(TIDY)
    editor.until_text(TIDY)
    expect(editor, f"[mode(), {selected}]", ["v", CURSOR_WORD])
    place = [5, len("    return 2 if weight > ") + 1]
    expect(editor, """[getcurpos(win_getid(2))[1 : 2], getpos("'a")[1 : 2]]""", [place, place])


def test_change_waits_for_a_block_insert(stage: Stage) -> None:
    editor = vim(stage, "a\nb\nc\n")
    editor.normal("\x16jjI# ")
    stage.until_live(editor.setup.file, "# a\nb\nc\n")
    editor.setup.file.write_text("top\n\na\nb\nc\n")
    stage.until_live(editor.setup.file, "top\n\n# a\nb\nc\n")
    editor.press("> \x1b")
    editor.until_text("top\n\n# > a\n# > b\n# > c\n")


def test_write_hooks_run_once_and_hidden_buffers_follow(stage: Stage) -> None:
    editor = vim(stage, "one\n")
    editor.normal(":set hidden | let g:writes = 0 | autocmd BufWritePost * let g:writes += 1\r")
    editor.type("first ")
    editor.normal(":enew\r")
    editor.until_text("")
    editor.setup.file.write_text("one\ntwo")
    expect(editor, "getbufline(1, 1, '$')", ["first one", "two"])
    editor.normal(":wall\r")
    wait_for(editor.setup.file.read_text, "first one\ntwo\n".__eq__, "the save")
    expect(editor, "g:writes", 1)
    editor.normal(":buffer 1\r")
    assert editor.until_text("first one\ntwo\n").warnings == ()


def test_change_that_vim_did_not_announce_is_found_by_the_save(stage: Stage) -> None:
    editor = vim(stage, "one\ntwo\n")
    editor.normal(":call listener_remove(caretd#buffers#documents[1].listener)\r0rO")
    editor.until_text("One\ntwo\n")
    assert stage.live_text(editor.setup.file) == "one\ntwo\n"
    until_saved(editor, "One\ntwo\n")


def test_users_own_conversion_is_written(stage: Stage) -> None:
    editor = vim(stage, "привет\n")
    editor.normal(":set fileencoding=koi8-r fileformat=dos\r")
    until_saved(editor, "привет\r\n", "koi8-r")
    editor.setup.file.write_bytes("привет\r\nмир\r\n".encode("koi8-r"))
    assert editor.until_text("привет\nмир\n").warnings == ()


def test_new_file_and_save_under_another_name(stage: Stage) -> None:
    editor = stage.open(Driver, stage.project / "new.txt")
    assert isinstance(editor, Driver)
    editor.type("made here")
    editor.save()
    wait_for(editor.setup.file.exists, bool, "the file")
    editor.normal(":saveas copy.txt\r")
    editor.until("the copy to attach", lambda state: state.attached and state.file.endswith("copy.txt"))
    (stage.project / "copy.txt").write_text("made here, and changed\n")
    assert editor.until_text("made here, and changed\n").warnings == ()
    assert editor.setup.file.read_text() == "made here\n"


def test_plain_autosave_asks_nothing_after_a_merge(stage: Stage) -> None:
    editor = vim(stage, "one\n")
    editor.plain_autosave()
    stage.rewrite(editor.setup.file, "one\ntwo\n")
    editor.until("a clean buffer", lambda state: state.text == "one\ntwo\n" and not state.modified)
    type_before(editor, "one", "1 ")
    wait_for(editor.setup.file.read_text, "1 one\ntwo\n".__eq__, "the autosave")
