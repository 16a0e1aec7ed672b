"""The buffer is safe whatever becomes of the daemon."""

import time

from stage import Stage, until_saved


def test_daemon_killed_in_the_middle_of_typing(stage: Stage, name: str) -> None:
    """The extension comes back by itself, and no key is lost or doubled."""
    file = stage.file("top\nsay: ;\nbottom\n")
    editor = stage.open(name, file)
    editor.move_before(";")
    keys = "every one of these keys must arrive exactly once"
    for index, key in enumerate(keys):
        editor.type(key)
        if index == len(keys) // 2:
            stage.kill_daemon()
            stage.rewrite(file, "top\nsay: ;\nbottom, changed\n")
        time.sleep(0.02)  # The pace of typing.
    expected = f"top\nsay: {keys};\nbottom, changed\n"
    state = editor.until("a merged text", lambda state: state.attached and state.text == expected)
    assert len(state.warnings) == 1
    stage.until_live(file, expected)
    until_saved(editor, expected)


def test_unsaved_text_is_merged_when_the_daemon_is_back(stage: Stage, name: str) -> None:
    file = stage.file("one\ntwo: ;\nthree\n")
    editor = stage.open(name, file)
    editor.move_before(";")
    editor.type("earl ")
    stage.rewrite(file, "zero\none\ntwo: ;\nthree\n")
    editor.until_text("zero\none\ntwo: earl ;\nthree\n")
    stage.run(stage.caretd, "filter", file, "--", "sed", "s/earl/early/")
    editor.until_text("zero\none\ntwo: early ;\nthree\n")
    stage.stop_daemons()
    editor.until("the loss to be noticed", lambda state: not state.attached)
    editor.type("late")
    editor.until_text("zero\none\ntwo: early late;\nthree\n")
    stage.rewrite(file, "nought\none\ntwo: ;\nthree\nfour\n")
    stage.allow_daemons()
    editor.reconnect()
    expected = "nought\none\ntwo: early late;\nthree\nfour\n"
    state = editor.until_text(expected)
    assert (len(state.warnings), state.conflicts) == (1, 0)
    until_saved(editor, expected)
    assert "has unsaved text" not in editor.messages() and ":Caretd recover" not in editor.messages()


def test_editors_own_protection_returns_without_the_daemon(stage: Stage, name: str) -> None:
    file = stage.file("mine: ;\n")
    editor = stage.open(name, file)
    editor.move_before(";")
    editor.type("a")
    stage.rewrite(file, "mine: ;\ntheirs\n")
    editor.until_text("mine: a;\ntheirs\n")
    stage.stop_daemons()
    editor.until("the loss to be noticed", lambda state: not state.attached)
    stage.rewrite(file, "mine: ;\ntheirs, and more\n")
    editor.save()
    editor.until("a question", lambda state: state.asking)
    assert file.read_text() == "mine: ;\ntheirs, and more\n"


def test_missing_daemon_gives_one_message(stage: Stage, name: str) -> None:
    stage.remove_caretd()
    editor = stage.launch(name, stage.file("plain\n"))
    editor.until("a message", lambda state: state.warnings)
    editor.type("still ")
    editor.until_text("still plain\n")
    until_saved(editor, "still plain\n")
    (warning,) = editor.state().warnings
    assert "caretd" in warning
