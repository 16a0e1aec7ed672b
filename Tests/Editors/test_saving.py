"""Saving beside other writers, in every encoding, and giving up typing that another editor shares."""

import time

import pytest
from driver import Editor, chosen_editors, wait_for
from stage import Stage, type_before, until_saved


def test_stale_write_does_not_erase_the_line_that_is_being_autosaved(stage: Stage, name: str) -> None:
    file = stage.file("a = 1\nb = 2\n")
    editor = stage.open(name, file)
    editor.autosave()
    editor.move_to(0, 4)
    editor.type("9 + comp")
    wait_for(file.read_text, "a = 9 + comp1\nb = 2\n".__eq__, "the autosave")
    stage.rewrite(file, "a = 1\nb = 2\nc = 3\n")
    editor.until_text("a = 9 + comp1\nb = 2\nc = 3\n")
    editor.until("the cursor where it was", lambda state: state.cursor == (0, 12))
    editor.type("ute() + ")
    expected = "a = 9 + compute() + 1\nb = 2\nc = 3\n"
    editor.until_text(expected)
    wait_for(file.read_text, expected.__eq__, "the next autosave")


def test_save_loses_nothing_of_a_writer_that_is_halfway(stage: Stage, name: str) -> None:
    """An editor either waits for the writer, or asks."""
    lines = [f"line {number}\n" for number in range(200)]
    file = stage.file("".join(lines))
    editor = stage.open(name, file)
    type_before(editor, "line 0", "my ")
    with file.open("w") as writer:
        writer.writelines(lines[:80])
        writer.flush()
        editor.save()
        time.sleep(0.5)  # The pace of a slow tool.
        writer.writelines([*lines[80:], "the end\n"])
    expected = f"my {''.join(lines)}the end\n"
    state = editor.until(
        "a save or a question", lambda state: state.text == expected and (state.asking or not state.modified)
    )
    assert file.read_text() == (expected.removeprefix("my ") if state.asking else expected)


@pytest.mark.parametrize(("encoding", "word"), [("shift_jis", "日本語"), ("koi8-r", "привет")])
def test_editors_encoding_is_the_daemons(stage: Stage, name: str, encoding: str, word: str) -> None:
    file = stage.file("")
    file.write_bytes(f"say {word}\n".encode(encoding))
    editor = stage.open(name, file, encoding=encoding)
    type_before(editor, "say", "I ")
    file.write_bytes(f"say {word}\nand {word[::-1]}\n".encode(encoding))
    expected = f"I say {word}\nand {word[::-1]}\n"
    assert editor.until_text(expected).warnings == ()
    until_saved(editor, expected, encoding)


@pytest.mark.parametrize(("encoding", "end"), [("utf-8-sig", "\n"), ("utf-16", "\r\n"), ("utf-8", "\r\n")])
def test_save_keeps_a_tools_conversion(stage: Stage, name: str, encoding: str, end: str) -> None:
    file = stage.file("one café\ntwo\n")
    editor = stage.open(name, file)
    type_before(editor, "one", "1 ")
    file.write_bytes(f"one café{end}two{end}three{end}".encode(encoding))
    editor.until_text("1 one café\ntwo\nthree\n")
    until_saved(editor, f"1 one café{end}two{end}three{end}", encoding)
    editor.until("the extension to be attached", lambda state: state.attached)
    type_before(editor, "two", "2 ")
    until_saved(editor, f"1 one café{end}2 two{end}three{end}", encoding)
    assert editor.state().warnings == ()


def test_stray_byte_leaves_the_text_and_saving_asks(stage: Stage, name: str) -> None:
    file = stage.file("one café\n")
    editor = stage.open(name, file)
    type_before(editor, "one", "1 ")
    broken = "one café\n".encode() + b"two \xff\n"
    file.write_bytes(broken)
    state = editor.until("a warning", lambda state: state.warnings)
    assert state.text == "1 one café\n" and "line 2" in state.warnings[0]
    editor.save()
    editor.until("a question", lambda state: state.asking)
    assert file.read_bytes() == broken


def sharing(stage: Stage, name: str) -> tuple[Editor, Editor]:
    """That editor and the next one chosen, each with unsaved typing in one file."""
    names = chosen_editors()
    file = stage.file("left\nright\n")
    other = stage.open(names[(names.index(name) + 1) % len(names)], file)
    editor = stage.open(name, file)
    type_before(other, "right", "kept ")
    editor.until_text("left\nkept right\n")
    type_before(editor, "left", "regretted ")
    other.until_text("regretted left\nkept right\n")
    return editor, other


def test_quitting_without_saving_takes_back_only_ones_own_typing(stage: Stage, name: str) -> None:
    editor, other = sharing(stage, name)
    editor.abandon()
    other.until_text("left\nkept right\n")
    until_saved(other, "left\nkept right\n")


def test_reverting_takes_back_only_ones_own_typing(stage: Stage, name: str) -> None:
    editor, other = sharing(stage, name)
    editor.revert()
    other.until_text("left\nkept right\n")
    editor.until("the other's typing", lambda state: state.text == "left\nkept right\n" and state.modified)
    type_before(editor, "left", "new ")
    other.until_text("new left\nkept right\n")
