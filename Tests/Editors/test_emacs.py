"""What is particular to Emacs: its windows, marks, folds, undo, reverting and coding systems."""

import os
import signal
import subprocess
import time
from pathlib import Path

import pytest
from driver import ROOT, wait_for
from driver_emacs import Driver, lisp_string
from stage import Stage, until_saved
from stories import CURSOR_WORD, TIDY, UNTIDY


def emacs_on(stage: Stage, file: Path) -> Driver:
    emacs = stage.open(Driver, file)
    assert isinstance(emacs, Driver)
    return emacs


def until_value(emacs: Driver, form: str, value: object) -> None:
    wait_for(lambda: emacs.evaluate(form), lambda seen: seen == value, f"{form} to be {value!r}")


def until_word_at(emacs: Driver, place: str, word: str) -> None:
    until_value(emacs, f"(buffer-substring {place} (min (point-max) (+ {place} {len(word)})))", word)


def run(emacs: Driver, form: str) -> None:
    emacs.press(f"\x1b:{form}\r")


def test_windows_region_and_register_follow_moved_text(stage: Stage) -> None:
    emacs = emacs_on(stage, stage.file(UNTIDY))
    emacs.move_before("rate+")
    emacs.press("\x18r a\x182")
    emacs.move_before("handling_fee(weight)\n")
    emacs.press("\x18o")
    emacs.move_before(CURSOR_WORD)
    emacs.press("\x00" + "\x06" * len(CURSOR_WORD))
    region = '(if (region-active-p) (buffer-substring (mark) (point)) "")'
    until_value(emacs, region, CURSOR_WORD)
    emacs.setup.file.write_text(TIDY)
    emacs.until_text(TIDY)
    assert emacs.evaluate(region) == CURSOR_WORD
    until_word_at(emacs, "(get-register ?a)", "rate +")
    until_word_at(emacs, "(window-point (next-window))", "handling_fee(weight)\n")


def test_point_of_a_buffer_out_of_sight_follows_moved_text(stage: Stage) -> None:
    emacs = emacs_on(stage, stage.file(UNTIDY))
    emacs.move_before(CURSOR_WORD)
    emacs.press("\x18b*scratch*\r")
    until_value(emacs, "(buffer-name (window-buffer))", "*scratch*")
    emacs.setup.file.write_text(TIDY)
    emacs.until_text(TIDY)
    emacs.press("\x18b\r")
    until_value(emacs, "(buffer-name (window-buffer))", "notes.txt")
    assert emacs.state().after_cursor.startswith(CURSOR_WORD)


def test_fold_moves_with_its_section(stage: Stage) -> None:
    body = "\nplant the beans in May\nwater them twice a week"
    garden, kitchen = f"* Garden{body}\n", "* Kitchen\n" + "".join(f"wash plate {n} and dry it\n" for n in range(6))
    emacs = emacs_on(stage, stage.file(garden + kitchen))
    emacs.command("outline-mode")
    emacs.command("outline-hide-subtree")
    hidden = """(mapconcat (lambda (o) (and (overlay-get o 'invisible)
        (buffer-substring-no-properties (overlay-start o) (overlay-end o)))) (overlays-in 1 (point-max)))"""
    until_value(emacs, hidden, body)
    emacs.until("the new mode to attach", lambda state: state.attached)
    emacs.setup.file.write_text(kitchen + garden)
    emacs.until_text(kitchen + garden)
    assert emacs.evaluate(hidden) == body


def test_outside_change_is_highlighted_for_a_while(stage: Stage) -> None:
    emacs = emacs_on(stage, stage.file("one three\n"))
    lit = """(mapconcat (lambda (o) (and (eq (overlay-get o 'face) 'caretd-change)
        (buffer-substring (overlay-start o) (overlay-end o)))) (overlays-in 1 (point-max)))"""
    emacs.evaluate("(setq caretd-highlight-seconds 3)")
    emacs.setup.file.write_text("one two three\n")
    until_value(emacs, f"(string-trim {lit})", "two")
    until_value(emacs, lit, "")


def test_narrowed_read_only_buffer_takes_changes(stage: Stage) -> None:
    emacs = emacs_on(stage, stage.file("head\nmiddle\nfoot\n"))
    run(emacs, "(progn (narrow-to-region 6 12) (insert ?>) (read-only-mode))")
    stage.until_live(emacs.setup.file, "head\n>middle\nfoot\n")
    emacs.setup.file.write_text("new head\nmiddle\nnew foot\n")
    emacs.until_text("new head\n>middle\nnew foot\n")
    assert emacs.evaluate("(buffer-string)") == ">middle"


@pytest.mark.parametrize(
    ("form", "text"),
    [
        ("(upcase-region 1 12)", "ONE STRASSE\ntwo\n"),
        ("(subst-char-in-region 1 15 ?t ?T)", "one sTraße\nTwo\n"),
        ("(transpose-regions 1 4 12 15)", "two straße\none\n"),
        ("(with-silent-modifications (insert ?x))", "xone straße\ntwo\n"),
        ('(with-current-buffer (make-indirect-buffer (current-buffer) "i") (insert ?x))', "xone straße\ntwo\n"),
        ("(progn (kill-buffer (clone-indirect-buffer nil nil)) (insert ?x))", "xone straße\ntwo\n"),
    ],
)
def test_irregular_changes_reach_the_daemon(stage: Stage, form: str, text: str) -> None:
    emacs = emacs_on(stage, stage.file("one straße\ntwo\n"))
    run(emacs, form)
    assert emacs.until_text(text).attached
    stage.until_live(emacs.setup.file, text)


def test_undoing_an_outside_change_leaves_something_to_save(stage: Stage) -> None:
    emacs = emacs_on(stage, stage.file("old\n"))
    emacs.setup.file.write_text("new\n")
    emacs.until_text("new\n")
    emacs.undo()
    emacs.until("a modified buffer", lambda state: state.text == "old\n" and state.modified)
    until_saved(emacs, "old\n")


@pytest.mark.parametrize("keeps_modes", ["nil", "t"])
def test_revert_right_after_a_write_counts_once(stage: Stage, keeps_modes: str) -> None:
    emacs = emacs_on(stage, stage.file("a\nb\n"))
    run(emacs, f'(progn (shell-command "echo c >> notes.txt") (sleep-for 0.3) (revert-buffer t t {keeps_modes}))')
    emacs.type("x")
    emacs.until_text("xa\nb\nc\n")
    emacs.setup.file.write_text("a\nb\nc\nd\n")
    emacs.until_text("xa\nb\nc\nd\n")
    until_saved(emacs, "xa\nb\nc\nd\n")


def test_save_merges_a_write_that_has_not_arrived(stage: Stage) -> None:
    emacs = emacs_on(stage, stage.file("a\nb\n"))
    run(emacs, '(progn (insert ?x) (shell-command "echo c >> notes.txt") (save-buffer))')
    wait_for(emacs.setup.file.read_text, "xa\nb\nc\n".__eq__, "both changes in the file")


def test_save_asks_before_overwriting_what_is_not_text(stage: Stage) -> None:
    emacs = emacs_on(stage, stage.file("a\n"))
    emacs.type("x")
    emacs.until_text("xa\n")
    stage.rewrite(emacs.setup.file, "\0\1\2")
    for _ in range(2):
        emacs.save()
        emacs.until("a question", lambda state: state.asking)
        emacs.type("no\n")
        emacs.until("the question to go", lambda state: not state.asking)
    assert emacs.setup.file.read_text() == "\0\1\2"


def test_windows_1252_file_is_not_changed_by_opening(stage: Stage) -> None:
    file = stage.file("")
    file.write_bytes("say “café”\n".encode("cp1252"))
    emacs = emacs_on(stage, file)
    stage.until_live(file, emacs.state().text)
    assert not emacs.state().modified
    emacs.type("I ")
    until_saved(emacs, "I say “café”\n", "cp1252")


def test_users_own_conversion_is_written_and_a_backup_made(stage: Stage) -> None:
    emacs = emacs_on(stage, stage.file("привет\n"))
    run(emacs, "(setq make-backup-files t backup-inhibited nil)")
    emacs.type("1 ")
    until_saved(emacs, "1 привет\n")
    assert (stage.project / "notes.txt~").read_text() == "привет\n"
    run(emacs, "(set-buffer-file-coding-system 'koi8-r-dos)")
    until_saved(emacs, "1 привет\r\n", "koi8-r")
    emacs.until("the extension to attach again", lambda state: state.attached)
    emacs.setup.file.write_bytes("1 привет\r\nмир\r\n".encode("koi8-r"))
    assert emacs.until_text("1 привет\nмир\n").warnings == ()


def test_buffer_that_is_not_auto_saved_is_not_journaled(stage: Stage) -> None:
    emacs, secret = emacs_on(stage, stage.file("plain\n")), stage.file("code\n", "secret.txt")
    run(emacs, '(let ((auto-save-default nil)) (find-file "secret.txt"))')
    emacs.type("hush ")
    stage.until_live(secret, "hush code\n")
    emacs.press("\x18b\rlater ")
    stage.until_journaled(emacs.setup.file, "later")
    assert stage.history(secret) == []


def test_buffer_follows_a_save_under_another_name(stage: Stage) -> None:
    emacs, copy = emacs_on(stage, stage.file("a\n")), stage.project / "copy.txt"
    emacs.press("x\x18\x17copy.txt\r")
    wait_for(lambda: copy.exists() and copy.read_text(), lambda text: text == "xa\n", "the copy")
    emacs.until("the copy to attach", lambda state: state.attached)
    stage.rewrite(emacs.setup.file, "unrelated\n")
    stage.rewrite(copy, "xa\nb\n")
    assert emacs.until_text("xa\nb\n").warnings == ()


@pytest.mark.parametrize(
    ("contents", "reason"),
    [
        (b"-*- coding: raw-text -*-\nplain\n", "plain text"),
        (b"-*- coding: utf-8 -*-\n\xff\n", "raw byte"),
    ],
    ids=["raw", "raw byte"],
)
def test_status_says_why_a_file_is_left_to_emacs(stage: Stage, contents: bytes, reason: str) -> None:
    emacs = emacs_on(stage, stage.file("plain\n"))
    (stage.project / "odd.txt").write_bytes(contents)
    emacs.press("\x18\x06odd.txt\r")
    emacs.command("caretd-status")
    lines = emacs.shown("*caretd status*").splitlines()
    assert "notes.txt: attached" in lines
    assert any(line.startswith("odd.txt: left to Emacs") and reason in line for line in lines)


def test_buffer_that_outgrows_the_limit_is_left_to_emacs(stage: Stage) -> None:
    emacs = emacs_on(stage, stage.file("12345\n"))
    emacs.evaluate("(setq caretd-size-limit 8)")
    emacs.type("abcdef")
    state = emacs.until_text("abcdef12345\n")
    assert not state.attached and len(state.warnings) == 1
    until_saved(emacs, "abcdef12345\n")


def test_out_of_sync_buffer_is_sent_again(stage: Stage) -> None:
    emacs = emacs_on(stage, stage.file("a\n"))
    run(emacs, "(setf (caretd--doc-applied caretd--doc) 99)")
    emacs.type("x")
    emacs.type("y")
    emacs.setup.file.write_text("a\nb\n")
    assert emacs.until_text("xya\nb\n").warnings == ()
    stage.until_live(emacs.setup.file, "xya\nb\n")


def test_typing_and_saving_go_on_while_the_daemon_hangs(stage: Stage) -> None:
    emacs = emacs_on(stage, stage.file("a\n"))
    daemon = stage.daemon_id()
    assert daemon
    os.kill(daemon, signal.SIGSTOP)
    emacs.type("xyz")
    until_saved(emacs, "xyza\n")
    os.kill(daemon, signal.SIGCONT)
    emacs.until("the extension to come back", lambda state: state.attached)
    stage.rewrite(emacs.setup.file, "xyza\nb\n")
    assert emacs.until_text("xyza\nb\n").warnings == ()


def test_words_keys_and_commands(stage: Stage) -> None:
    emacs = emacs_on(stage, stage.file("snake_case.readCSV\nsecond\n"))
    emacs.command("caretd-keys-mode")
    emacs.press("\x1bd\x05 \x19")
    emacs.until_text(".readCSV snake_case\nsecond\n")
    emacs.press("\x01\x1bf\x03;\x1bOC|")
    emacs.until_text(".read|CSV snake_case\nsecond\n")
    emacs.press("\x03;k\x1bl!")
    emacs.until_text(".read|csv! snake_case\nsecond\n")
    emacs.press("\x03;xmoveLineDown\r?")
    assert emacs.until_text("second\n.read|csv!? snake_case\n").warnings == ()


def test_command_reveals_point_with_padding(stage: Stage) -> None:
    emacs = emacs_on(stage, stage.file("".join(f"line {n}\n" for n in range(200))))
    run(emacs, '(caretd-command "moveDown" 100)')
    state = emacs.until("point to move", lambda state: state.cursor == (100, 0))
    assert state.top_line + emacs.evaluate("(window-body-height)") - 1 == 101


def test_viewport_is_reported(stage: Stage) -> None:
    trace = stage.root / "trace"
    with subprocess.Popen([stage.caretd, "serve", "--trace", trace], env=stage.environment) as daemon:
        try:
            wait_for(stage.daemon_id, bool, "the daemon to listen")
            emacs = emacs_on(stage, stage.file("line\n" * 200))
            emacs.move_to(100, 0)
            top = emacs.until("a scrolled view", lambda state: state.top_line > 0).top_line
            wait_for(trace.read_text, lambda seen: f'"scrollTop":{top}' in seen, "the viewport in the trace")
            emacs.command("caretd-forward-word")
            emacs.until("a later answer", lambda state: state.cursor == (100, 4))
            assert '"error"' not in trace.read_text()
        finally:
            daemon.kill()


def test_installs_as_a_package_with_help(stage: Stage) -> None:
    class Installed(Driver):
        def configuration(self) -> str:
            return f"(package-install-file {lisp_string(ROOT / 'examples/emacs')}) (global-caretd-mode)"

    emacs = stage.open(Installed, stage.file("a\n"))
    assert isinstance(emacs, Driver)
    emacs.command("caretd-help")
    assert "caretd-take-conflict" in emacs.shown("*Finder-package*")


FUNCTION = "def one():\n    return 1\n\n"
OTHERS = "def bravo(x):\n    print(x, os.name)\n    return 2\n\ndef charlie(y):\n    return y * 3\n\n"


@pytest.mark.parametrize("keys", ["\x1b:(narrow-to-region 1 25)\r", "\x184c\x181"], ids=["narrowed", "indirect"])
def test_point_follows_moved_text_in_a_buffer_that_is(stage: Stage, keys: str) -> None:
    emacs = emacs_on(stage, stage.file(FUNCTION + OTHERS))
    emacs.press("\x0e\x05" + keys)
    until_value(
        emacs, "(with-current-buffer (window-buffer) (if (or (buffer-narrowed-p) (buffer-base-buffer)) 1 0))", 1
    )
    stage.rewrite(emacs.setup.file, OTHERS + FUNCTION)
    until_value(emacs, "(window-point)", len(OTHERS + FUNCTION) - 1)
    emacs.press("00")
    stage.until_live(emacs.setup.file, OTHERS + FUNCTION.replace("1", "100"))


@pytest.mark.parametrize(
    ("first", "rest", "expected"),
    [("\x0e\x13six", "\r\x17", "one\n\n"), ("\x0e\x06\x18 \x0e\x06\x18rtZ", "\r", "one\ntZo\nsZx\n")],
    ids=["search", "rectangle"],
)
def test_change_waits_for_a_prompt(stage: Stage, first: str, rest: str, expected: str) -> None:
    emacs = emacs_on(stage, stage.file("one\ntwo\nsix\n"))
    emacs.press(first)
    time.sleep(0.3)
    stage.rewrite(emacs.setup.file, "a long top line\none\ntwo\nsix\n")
    time.sleep(0.5)
    emacs.press(rest)
    emacs.until_text("a long top line\n" + expected)


def test_renaming_with_unsaved_typing_makes_no_conflict(stage: Stage) -> None:
    emacs = emacs_on(stage, stage.file("one\n"))
    emacs.type("my ")
    run(emacs, '(rename-visited-file "other.txt")')
    wait_for((stage.project / "other.txt").exists, bool, "the renaming")
    stage.until_live(stage.project / "other.txt", "my one\n")
    assert "conflict" not in stage.run(stage.caretd, "status")
