"""What is special to VS Code: its own reloading and saving, tabs, breakpoints and the keymap."""

import time

import pytest
import stories
from driver import wait_for
from driver_vscode import Driver
from stage import Stage, type_before, until_saved
from stories import CURSOR_WORD, MERGED, TIDY, TYPED, UNTIDY


def opened(stage: Stage, text: str) -> Driver:
    editor = stage.open(Driver, stage.file(text))
    assert isinstance(editor, Driver)
    return editor


def until_on_word(editor: Driver) -> None:
    editor.until("the cursor on its word", lambda state: state.after_cursor.startswith(CURSOR_WORD))


def test_each_group_keeps_its_selection_and_a_breakpoint_its_line(stage: Stage) -> None:
    editor = opened(stage, UNTIDY)
    editor.configure({"debug.allowBreakpointsEverywhere": True})
    editor.move_before(CURSOR_WORD)
    editor.press("F9", "Control+Shift+ArrowRight", "Control+Backslash")
    wait_for(lambda: editor.window.call("selected"), [["express"], ["express"]].__eq__, "a second group")
    editor.move_before("print")
    editor.press("Control+Shift+ArrowRight")
    wait_for(lambda: editor.window.call("selected"), [["express"], ["print"]].__eq__, "two selections")
    stage.rewrite(editor.setup.file, TIDY)
    editor.until_text(TIDY)
    wait_for(lambda: editor.window.call("selected"), [["express"], ["print"]].__eq__, "the same selections")
    line = TIDY[: TIDY.index(CURSOR_WORD)].count("\n")
    wait_for(lambda: editor.window.call("breakpoints"), [line].__eq__, "the breakpoint on its line")


def test_cursor_of_a_tab_that_was_behind_follows_its_text(stage: Stage) -> None:
    editor = opened(stage, UNTIDY)
    editor.move_before(CURSOR_WORD)
    editor.type(TYPED)
    editor.until("the typing", lambda state: TYPED in state.text)
    editor.window.call("show", str(stage.file("in front\n", "other.txt")))
    stage.rewrite(editor.setup.file, TIDY)
    editor.until_text(MERGED)
    editor.window.call("show", str(editor.setup.file))
    until_on_word(editor)


def test_keys_stay_together_while_their_function_moves_to_and_fro(stage: Stage) -> None:
    editor = opened(stage, UNTIDY)
    editor.move_before(CURSOR_WORD)
    keys = "".join(f"k{number:02} " for number in range(40))
    for index, key in enumerate(keys):
        editor.type(key)
        if index % 8 == 7:
            stage.rewrite(editor.setup.file, TIDY if index % 16 == 15 else UNTIDY)
    editor.until_text(TIDY.replace(CURSOR_WORD, keys + CURSOR_WORD))


def job(step: str, count: int, typed: str = "") -> str:
    rows = [f"{step}run({number})\n" for number in range(2 * count)]
    return "".join(["def job():\n", *rows[:count], f"{step}note({typed}; the end)\n", *rows[count:]])


@pytest.mark.parametrize("is_saved", [False, True], ids=["unsaved", "saved"])
@pytest.mark.parametrize("count", [20, 1500])
def test_cursor_never_leaves_the_typists_line(stage: Stage, count: int, is_saved: bool) -> None:
    """A key may come at any instant, so it is too late to put the cursor right afterwards."""
    editor = opened(stage, job("    ", count))
    type_before(editor, "; the end", "x")
    if is_saved:
        until_saved(editor, job("    ", count, "x"))
    editor.window.call("takeCursorLines")
    stage.rewrite(editor.setup.file, job("\t", count, "x" if is_saved else ""))
    editor.until("the rewrite", lambda state: state.text == job("\t", count, "x") and state.modified != is_saved)
    editor.until("the cursor", lambda state: state.after_cursor.startswith("; the end"))
    assert set(editor.window.call("takeCursorLines")) == {count + 1}
    editor.undo()
    editor.until_text(job("    ", count, "x"))
    editor.undo()
    editor.until_text(job("    ", count))


def test_keys_in_a_saved_file_need_no_quick_daemon(stage: Stage) -> None:
    editor = opened(stage, job("    ", 20))
    type_before(editor, "; the end", "x")
    until_saved(editor, job("    ", 20, "x"))
    with stage.daemon_paused():
        stage.rewrite(editor.setup.file, job("\t", 20, "x"))
        time.sleep(1)  # VS Code would have reloaded by now.
        editor.press("a", "b", "ArrowLeft", "c", "Backspace", "d")
    assert editor.until_text(job("\t", 20, "xadb")).warnings == ()


def test_key_that_lands_astray_in_a_reload_is_reported(stage: Stage) -> None:
    editor = opened(stage, job("    ", 20))
    editor.move_before("; the end")
    with stage.daemon_paused():
        stage.rewrite(editor.setup.file, job("\t", 20))
        editor.until_text(job("\t", 20))
        editor.type("a")
    editor.until("the cursor back", lambda state: state.after_cursor.startswith("; the end"))
    editor.type("b")
    assert "line 43" in editor.until_text(job("\t", 20, "b") + "a").warnings[0]


@pytest.mark.parametrize("place", ["def job", "; the end"], ids=["at the start", "in the middle"])
def test_keys_at_any_instant_after_a_saved_file_changes(stage: Stage, place: str) -> None:
    def text(step: str) -> str:
        return job(step, 20).replace(place, typed + place)

    editor = opened(stage, job("    ", 20))
    typed = "x"
    type_before(editor, place, typed)
    until_saved(editor, text("    "))
    for turn in range(12):
        step = ["  ", "    "][turn % 2]
        editor.move_before(typed + place)
        stage.rewrite(editor.setup.file, text(step))
        time.sleep(0.02 + turn * 0.02)
        for key in "abc":
            editor.type(key)
            time.sleep(0.02)
        typed = "abc" + typed
        assert editor.until_text(text(step)).warnings == ()
        until_saved(editor, text(step))


def test_file_that_was_only_read_is_never_marked(stage: Stage) -> None:
    """Autosave would write it."""
    editor = opened(stage, UNTIDY)
    editor.move_before(CURSOR_WORD)
    editor.autosave()
    stage.rewrite(editor.setup.file, TIDY)
    written = editor.setup.file.stat().st_mtime_ns
    assert not editor.until_text(TIDY).modified
    until_on_word(editor)
    time.sleep(0.5)
    assert editor.setup.file.stat().st_mtime_ns == written


def test_autosave_goes_on_after_the_daemon_was_slow(stage: Stage) -> None:
    editor = opened(stage, "one\ntwo\n")
    type_before(editor, "one", "1 ")
    stage.rewrite(editor.setup.file, "one\ntwo\nsix\n")
    editor.until_text("1 one\ntwo\nsix\n")
    with stage.daemon_paused():
        editor.autosave()
        editor.type("2 ")
        editor.until("VS Code's refusal", lambda state: state.asking)
    editor.until("a saved buffer and no question", lambda state: not state.modified and not state.asking)
    assert editor.setup.file.read_text() == "1 2 one\ntwo\nsix\n"


def test_redo_keeps_what_a_tool_wrote_since_the_undo(stage: Stage) -> None:
    editor = opened(stage, "one\ntwo\nsix\nten\nend\n")
    file = editor.setup.file
    type_before(editor, "one", "x")
    stage.rewrite(file, "one\ntwo\nsix\nten\nEND\n")
    editor.until_text("xone\ntwo\nsix\nten\nEND\n")
    editor.undo()
    editor.until_text("xone\ntwo\nsix\nten\nend\n")
    editor.undo()
    editor.until("a modified buffer", lambda state: state.text.startswith("one") and state.modified)
    stage.rewrite(file, "one\ntwo\nSIX\nten\nEND\n")
    editor.until_text("one\ntwo\nSIX\nten\nend\n")
    editor.redo()
    editor.until_text("xone\ntwo\nSIX\nten\nend\n")
    editor.until("the cursor behind its text", lambda state: state.cursor == (0, 1))


def test_typing_through_a_rename_loses_no_key(stage: Stage) -> None:
    editor = opened(stage, "one two\n")
    type_before(editor, "two", "x")
    renamed = editor.setup.file.rename(stage.project / "renamed.txt")
    for key in "0123456789abcdef":
        editor.type(key)
        time.sleep(0.07)
    stage.until_live(renamed, "one x0123456789abcdeftwo\n")


def test_a_change_of_line_ends_alone_is_saved(stage: Stage) -> None:
    editor = opened(stage, "one\ntwo\n")
    editor.window.call("start", "workbench.action.editor.changeEOL")
    editor.window.page.locator(".quick-input-list .monaco-list-row", has_text="CRLF").click()
    editor.until("a modified buffer", lambda state: state.modified)
    time.sleep(1)  # A mark that is false goes sooner.
    editor.save()
    wait_for(editor.setup.file.read_bytes, b"one\r\ntwo\r\n".__eq__, "the new line ends")


def test_autosave_goes_on_beside_a_tool_that_keeps_writing(stage: Stage) -> None:
    editor = opened(stage, "one two\nsix\n")
    editor.move_before("two")
    editor.autosave()
    keys = "abcdefghijklmnopqrstuvwxyz"
    for key in keys:
        editor.type(key)
        time.sleep(0.07)
        with editor.setup.file.open("a") as file:
            file.write(f"line {key}\n")
    editor.until("a saved buffer", lambda state: keys in state.text and not state.modified)
    assert keys in editor.setup.file.read_text()


def test_revert_file_takes_the_typing_away(stage: Stage) -> None:
    editor = stories.stale_write_over_typing(stage, "vscode")
    assert isinstance(editor, Driver)
    editor.until_text(MERGED)
    editor.window.call("run", "workbench.action.files.revert")
    stage.until_live(editor.setup.file, TIDY)
    assert not editor.until_text(TIDY).modified
    until_on_word(editor)


def test_change_comes_to_a_clean_buffer_that_vscode_does_not_watch(stage: Stage) -> None:
    (stage.project / ".vscode").mkdir()
    stage.file('{"files.watcherExclude": {"**": true}}', ".vscode/settings.json")
    editor = opened(stage, UNTIDY)
    editor.move_before(CURSOR_WORD)
    stage.rewrite(editor.setup.file, TIDY)
    editor.until_text(TIDY)
    until_on_word(editor)


def test_large_file_saves_after_a_merge(stage: Stage) -> None:
    text = "".join(f"row {number}\n" for number in range(40_000))
    editor = opened(stage, text)
    editor.type("x")
    stage.rewrite(editor.setup.file, text + "the end\n")
    editor.until("the merge", lambda state: state.text.endswith("the end\n"))
    until_saved(editor, f"x{text}the end\n")
    assert editor.setup.file.stat().st_mtime >= stage.project.stat().st_mtime


def test_write_that_vscode_saves_over_is_put_back(stage: Stage) -> None:
    """VS Code does not notice a change that keeps the file's size."""
    editor = opened(stage, "a = 1\nb = 2\n")
    type_before(editor, "a", "my_")
    editor.window.call("writeDuringNextSave", "a = 1\nb = 9\n")
    until_saved(editor, "my_a = 1\nb = 9\n")
    editor.until("both changes, saved", lambda state: state.text == "my_a = 1\nb = 9\n" and not state.modified)


def test_mixed_line_ends_are_kept(stage: Stage) -> None:
    editor = opened(stage, "one\ntwo\r\nsix\n")
    type_before(editor, "one", "1 ")
    until_saved(editor, "1 one\ntwo\r\nsix\n")
    type_before(editor, "two", "2 ")
    until_saved(editor, "1 one\n2 two\r\nsix\n")
    assert editor.state().warnings == ()


def test_file_that_vscode_misreads_is_left_to_it(stage: Stage) -> None:
    file = stage.file("")
    file.write_bytes("café\n".encode("cp1252"))
    editor = stage.launch(Driver, file)
    assert isinstance(editor, Driver)
    wait_for(stage.daemon_id, bool, "the daemon")

    def status() -> str:
        editor.press("Control+Alt+6")
        return editor.notifications()

    wait_for(status, lambda shown: "not UTF-8 text" in shown, "the reason")
    assert not editor.state().attached


def test_emacs_keymap_kills_yanks_and_reveals(stage: Stage) -> None:
    rest = "more\n" * 60
    editor = opened(stage, "one two three\n" + rest)
    editor.configure({"caretd.keymap": "emacs"})
    editor.press("Alt+f", "Control+k", "Control+a", "Control+y")
    editor.until_text(" two threeone\n" + rest)
    editor.until("the cursor after the yank", lambda state: state.cursor == (0, 10))
    editor.press(*["Control+n"] * 50)
    editor.until("the cursor in sight", lambda state: state.cursor == (50, 4) and 20 < state.top_line < 50)


def test_file_that_local_history_leaves_out_is_not_journaled(stage: Stage) -> None:
    editor = opened(stage, "plain\n")
    secrets = {"exclude": ("secret.txt", {"**/secret.*": True}), "enabled": ("other.txt", False)}
    for setting, (name, value) in secrets.items():
        file = stage.file("text\n", name)
        editor.configure({f"workbench.localHistory.{setting}": value})
        try:
            type_before(stage.open(Driver, file), "text", "hush ")
            stage.until_live(file, "hush text\n")
        finally:
            editor.configure({f"workbench.localHistory.{setting}": None})
        assert stage.history(file) == []
    assert stage.history(editor.setup.file) == ["plain\n"]
