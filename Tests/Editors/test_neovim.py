"""What only the Neovim extension has: modes, windows, marks, folds, and Neovim's own ways with files."""

import os
import random
import signal
import sys
import time

import pytest
from driver import wait_for
from driver_neovim import ESCAPE, Driver
from stage import Stage, type_before, until_saved
from stories import CURSOR_WORD, TIDY, UNTIDY


def neovim(stage: Stage, text: str) -> Driver:
    editor = stage.open(Driver, stage.file(text))
    assert isinstance(editor, Driver)
    return editor


def expect(editor: Driver, expression: str, value: object) -> None:
    wait_for(lambda: editor.evaluate(expression), lambda found: found == value, f"{expression} to be {value!r}")


def test_each_window_keeps_its_cursor_and_the_selection_its_text(stage: Stage) -> None:
    editor = neovim(stage, UNTIDY)
    editor.move_before("20 else")
    editor.normal(":split\r")
    editor.move_before(CURSOR_WORD)
    editor.normal("vee")
    selected = "vim.fn.getregion(vim.fn.getpos('v'), vim.fn.getpos('.'))"
    expect(editor, selected, [CURSOR_WORD])
    editor.setup.file.write_text(TIDY)
    editor.until_text(TIDY)
    expect(editor, f"{{vim.fn.mode(), {selected}}}", ["v", [CURSOR_WORD]])
    expect(editor, "vim.api.nvim_win_get_cursor(vim.fn.win_getid(2))", [5, len("    return 2 if weight > ")])


def test_block_cursor_stays_on_its_character(stage: Stage) -> None:
    editor = neovim(stage, "rate=7\n")
    editor.move_before("=")
    editor.setup.file.write_text("rate = 7\n")
    editor.until("the cursor on the sign", lambda state: state.after_cursor == "= 7\n")


@pytest.mark.parametrize("fold", ["zfj", ":set foldmethod=indent shiftwidth=2 foldlevel=9\rzc"])
def test_marks_and_folds_follow_a_moved_function(stage: Stage, fold: str) -> None:
    editor = neovim(stage, UNTIDY)
    editor.move_before(CURSOR_WORD)
    editor.normal(f"mamB{fold}gg")
    closed = "vim.fn.filter(vim.fn.range(1, vim.fn.line('$')), 'foldclosed(v:val) > 0')"
    expect(editor, closed, [3, 4])
    editor.setup.file.write_text(TIDY)
    editor.until_text(TIDY)
    expect(editor, closed, [13, 14])
    for mark in "aB":
        expect(editor, f"vim.api.nvim_buf_get_mark(0, '{mark}')", [13, len("    rate = 7 if ")])


def test_change_is_highlighted_for_a_moment(stage: Stage) -> None:
    editor = neovim(stage, "one three\n")
    editor.normal(":lua require('caretd').setup({highlight_ms = 2000})\r")
    expect(editor, "vim.g.caretd.highlight_ms", 2000)
    editor.setup.file.write_text("one two three\n")
    count = "#vim.api.nvim_buf_get_extmarks(0, vim.api.nvim_create_namespace('caretd.changes'), 0, -1, {})"
    expect(editor, count, 1)
    expect(editor, count, 0)


def test_emacs_keys_and_word_movement(stage: Stage) -> None:
    control_a, control_e, control_y, alt_d, alt_right = "\x01", "\x05", "\x19", "\x1b[100;3u", "\x1b[1;3C"
    editor = neovim(stage, "red green blue\ndon't stop\n")
    editor.type(f"{control_e}!{control_a}{alt_d}{alt_d}{control_e} {control_y}.")
    editor.until_text(" blue! red green.\ndon't stop\n")
    editor.normal(f"j0{alt_right}")
    assert editor.until("the end of a word", lambda state: state.after_cursor == " stop\n").warnings == ()


def test_command_reveals_the_cursor_with_padding(stage: Stage) -> None:
    editor = neovim(stage, "".join(f"row {line}\n" for line in range(100)))
    editor.normal("L:Caretd command moveDown\r")
    expect(editor, "{vim.fn.line('w0'), vim.fn.line('w$') - vim.fn.line('.'), vim.o.scrolloff}", [3, 1, 0])


def test_change_waits_for_a_pending_operator(stage: Stage) -> None:
    editor = neovim(stage, "cut keep\n")
    editor.normal("d")
    editor.setup.file.write_text("new line\ncut keep\n")
    stage.until_live(editor.setup.file, "new line\ncut keep\n")
    editor.press("w")
    editor.until_text("new line\nkeep\n")


@pytest.mark.parametrize(("seed", "end"), [(1, "\n"), (2, ""), (3, "\n")])
def test_daemon_follows_every_kind_of_edit(stage: Stage, seed: int, end: str) -> None:
    inserts = ["ié\r日", "otail", "Ohead", "A🎉", "ccnew", "Ia\x08\x08", "Rxyz", "\x16jIq", "Go"]
    others = ["x", "dd", "J", "yyp", "yyP", "u", "u", "\x12", "G", "gg", "w", "j", "Gdd", "dG", ">>", "~", "ddp", "vjd"]
    commands = ["%s/e/E/g", "%s/ /\\r/", "g/a/d", "sort", "m0", "%!tac", "%d"]
    choices = inserts + others + [f":silent! {command}\r" for command in commands]
    generator = random.Random(seed)
    editor = neovim(stage, UNTIDY.rstrip("\n") + end)
    editor.normal(":set report=999 belloff=all\r")
    for turn in range(25):
        keys = "".join(generator.choice(choices) + ESCAPE for _ in range(4))
        editor.press(f"{keys}:let g:turn = {turn}\r")
        expect(editor, "vim.g.turn", turn)
        stage.until_live(editor.setup.file, editor.state().text)


def test_buffer_follows_every_kind_of_rewrite(stage: Stage) -> None:
    generator = random.Random(4)
    editor = neovim(stage, "")
    for _ in range(60):
        text = "".join(generator.choices(["a", "b ", "é", "\n", "\n"], k=generator.randrange(7)))
        stage.rewrite(editor.setup.file, text)
        editor.until_text(text)
        editor.until("a clean buffer", lambda state: not state.modified)
    assert editor.state().warnings == ()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings_are_kept(stage: Stage, encoding: str) -> None:
    file = stage.file("")
    file.write_bytes("“café”\r\nend\r\n".encode(encoding))
    editor = stage.open(Driver, file, encoding="cp1252" if encoding == "cp1252" else None)
    editor.type("a ")
    editor.until_text("a “café”\nend\n")
    file.write_bytes("“café”\r\nend: 5 €\r\n".encode(encoding))
    editor.until_text("a “café”\nend: 5 €\n")
    editor.save()
    wait_for(file.read_bytes, "a “café”\r\nend: 5 €\r\n".encode(encoding).__eq__, "the save")


def test_line_ends_converted_on_disk_stay_converted(stage: Stage) -> None:
    editor = neovim(stage, "one\r\ntwo\r\n")
    editor.type("1 ")
    editor.until_text("1 one\ntwo\n")
    editor.setup.file.write_text("one\ntwo\n")
    until_saved(editor, "1 one\ntwo\n")


@pytest.mark.parametrize(
    ("content", "reason"),
    [(b"a\0b\n", "binary"), (b"0123456\n" * (2**21 + 1), "larger than")],
    ids=["binary", "large"],
)
def test_some_files_are_left_to_neovim(stage: Stage, content: bytes, reason: str) -> None:
    file = stage.file("")
    file.write_bytes(content)
    editor = stage.launch(Driver, file)
    assert isinstance(editor, Driver)
    expect(editor, f"require('caretd').status().reason:match('{reason}')", reason)
    assert editor.evaluate("vim.o.autoread") is True


def test_file_that_appears_after_its_buffer(stage: Stage) -> None:
    editor = stage.open(Driver, stage.project / "new.txt")
    editor.setup.file.write_text("made elsewhere\n")
    editor.until("a clean buffer", lambda state: state.text == "made elsewhere\n" and not state.modified)
    editor.refocus()
    editor.move_before("made")
    editor.type("not ")
    editor.until_text("not made elsewhere\n")
    until_saved(editor, "not made elsewhere\n")


def test_reloading_renaming_and_closing(stage: Stage) -> None:
    editor = neovim(stage, "kept\n")
    file, copy = editor.setup.file, stage.project / "copy.txt"
    editor.type("regretted ")
    stage.until_live(file, "regretted kept\n")
    editor.normal(":edit!\r0")
    stage.until_live(file, "kept\n")
    editor.type("well ")
    stage.until_live(file, "well kept\n")
    editor.normal(":saveas copy.txt\r")
    stage.until_live(file, "kept\n")
    wait_for(copy.exists, bool, "the copy")
    editor.until("the copy to attach", lambda state: state.attached and not state.modified)
    copy.write_text("well kept, and changed\n")
    assert editor.until_text("well kept, and changed\n").warnings == ()
    editor.normal(":bdelete\r")
    wait_for(lambda: stage.run(stage.caretd, "status"), lambda status: "copy.txt" not in status, "the closing")


def test_write_hooks_run_once_and_hidden_buffers_follow(stage: Stage) -> None:
    editor = neovim(stage, "one\n")
    editor.normal(":let g:writes = 0 | autocmd BufWritePost * let g:writes += 1\r")
    editor.type("first ")
    editor.normal(":enew\r")
    editor.until_text("")
    editor.setup.file.write_text("one\ntwo\n")
    expect(editor, "vim.fn.getbufline(1, 1, '$')", ["first one", "two"])
    editor.normal(":wall\r")
    wait_for(editor.setup.file.read_text, "first one\ntwo\n".__eq__, "the save")
    expect(editor, "vim.g.writes", 1)


@pytest.mark.parametrize("option", ["nobackup", "backup"], ids=["by the daemon", "by Neovim"])
def test_write_hook_that_fails_stops_neither_the_save_nor_the_next_hook(stage: Stage, option: str) -> None:
    editor = neovim(stage, "one\n")
    editor.normal(f":set {option} cmdheight=10\r:autocmd BufWritePre *.txt %s/absent//\r")
    editor.normal(":autocmd BufWritePre *.txt %s/one/two/\r")
    editor.type("1 ")
    editor.save()
    wait_for(editor.setup.file.read_text, "1 two\n".__eq__, "the save")


def test_frozen_daemon_lets_no_unseen_change_be_overwritten(stage: Stage) -> None:
    editor = neovim(stage, "one\n")
    daemon = stage.daemon_id()
    assert daemon
    os.kill(daemon, signal.SIGSTOP)
    editor.type("first ")
    editor.until_text("first one\n")
    editor.setup.file.write_text("one\ntwo\n")
    editor.save()
    editor.until("a question", lambda state: state.asking)
    assert editor.setup.file.read_text() == "one\ntwo\n"


def test_change_waits_for_a_block_insert(stage: Stage) -> None:
    editor = neovim(stage, "a\nb\nc\n")
    editor.normal("\x16jjI# ")
    stage.until_live(editor.setup.file, "# a\nb\nc\n")
    editor.setup.file.write_text("top\n\na\nb\nc\n")
    stage.until_live(editor.setup.file, "top\n\n# a\nb\nc\n")
    editor.press("> ")
    editor.until("the last keys", lambda state: ">" in state.text)
    editor.press(ESCAPE)
    editor.until_text("top\n\n# > a\n# > b\n# > c\n")


def test_writing_a_part_over_the_file_leaves_the_buffer_whole(stage: Stage) -> None:
    editor = neovim(stage, "one\ntwo\n")
    editor.normal(":1write!\r")
    stage.until_live(editor.setup.file, "one\n")
    editor.type("1 ")
    editor.until_text("1 one\ntwo\n")
    until_saved(editor, "1 one\ntwo\n")
    editor.until("the extension to attach again", lambda state: state.attached)


def test_plain_autosave_asks_nothing_after_a_merge(stage: Stage) -> None:
    editor = neovim(stage, "one\n")
    editor.plain_autosave()
    for text in ["one\ntwo\n", "one\ntwo\nthree\n"]:
        stage.rewrite(editor.setup.file, text)
        editor.until_text(text)
    editor.type("1 ")
    wait_for(editor.setup.file.read_text, "1 one\ntwo\nthree\n".__eq__, "the autosave")


def test_plain_autosave_asks_nothing_of_a_change_just_before_a_key(stage: Stage) -> None:
    editor = neovim(stage, "one\n")
    file = editor.setup.file
    editor.plain_autosave()
    editor.type("a")
    wait_for(file.read_text, "aone\n".__eq__, "the autosave")
    editor.until("a clean buffer", lambda state: not state.modified)
    # The write comes so close before the key that Neovim has no turn between them.
    editor.evaluate(f"vim.keymap.set('i', 'b', [[<Cmd>call writefile(['two'], '{file}', 'a')<CR>b]])")
    editor.type("b")
    wait_for(file.read_text, "abone\ntwo\n".__eq__, "the next autosave")
    assert not editor.state().asking


def test_what_a_plain_autosave_writes_over_is_put_back(stage: Stage) -> None:
    editor = neovim(stage, "one\n")
    file = editor.setup.file
    # A tool writes after Neovim's check of the file, which `write!` stands for. The daemon reads before it answers.
    tool = f"call writefile([getline(1)[:-5] . 'one', 'two'], '{file}') | call system('{stage.caretd} status')"
    save = f"if getline(1) =~ 'bone' && !exists('g:met') | let g:met = 1 | {tool} | endif | silent write!"
    editor.evaluate(f"vim.cmd([==[autocmd TextChangedI <buffer> if &modified | {save} | endif]==])")
    editor.type("a")
    wait_for(file.read_text, "aone\n".__eq__, "the autosave")
    editor.until("a clean buffer", lambda state: not state.modified)
    editor.type("b")
    editor.until_text("abone\ntwo\n")
    wait_for(file.read_text, "abone\ntwo\n".__eq__, "both changes in the file")


def test_return_of_the_daemon_replaces_the_warning(stage: Stage) -> None:
    editor = neovim(stage, "one\n")
    stage.kill_daemon()
    editor.until_told("merging changes again")


def test_saves_lose_no_line_of_a_log_and_change_no_line_end(stage: Stage) -> None:
    editor = neovim(stage, "top\nlog\n")
    file = editor.setup.file
    editor.normal(":set undofile\r")
    lines = [f"entry {number}" + ("\r\n" if number == 5 else "\n") for number in range(40)]
    for number, line in enumerate(lines):
        if number % 4 == 0:
            editor.normal(f"ggIx{ESCAPE}:write\r")
        with file.open("ab") as log:
            log.write(line.encode())
        time.sleep(0.02)  # The pace of the log.
    expected = f"{'x' * 10}top\nlog\n{''.join(lines)}"
    editor.until_text(expected.replace("\r", ""))
    until_saved(editor, expected)
    expect(editor, "vim.fn.filereadable(vim.fn.undofile(vim.fn.expand('%')))", 1)


def test_refused_write_does_not_quit_and_is_asked_about_again(stage: Stage) -> None:
    editor = neovim(stage, "one\n")
    type_before(editor, "one", "1 ")
    stage.rewrite(editor.setup.file, "\0\1\2")
    for _ in range(2):
        assert editor.terminal
        terminal, since = editor.terminal, editor.terminal.mark()
        editor.normal(":wq\r")
        wait_for(lambda: terminal.printed(since), lambda shown: "(y/n)" in shown, "a question")  # noqa: B023
        editor.press("n")
        wait_for(lambda: editor.press(ESCAPE) or editor.evaluate("vim.bo.modified"), bool, "Neovim to go on")
    assert editor.setup.file.read_text() == "\0\1\2"


def test_users_own_conversion_is_written(stage: Stage) -> None:
    editor = neovim(stage, "привет\n")
    editor.normal(":set fileencoding=koi8-r fileformat=dos\r")
    until_saved(editor, "привет\r\n", "koi8-r")
    editor.until("the extension to attach again", lambda state: state.attached)
    editor.setup.file.write_bytes("привет\r\nмир\r\n".encode("koi8-r"))
    assert editor.until_text("привет\nмир\n").warnings == ()


def test_line_typed_into_a_loop_stays_there_when_black_reindents(stage: Stage) -> None:
    source = "def total(rows):\n  n=0\n  for row in rows:\n    n+=row\n  return n\n"
    editor = stage.open(Driver, stage.file(source, "total.py"))
    editor.move_before("  return")
    editor.type("    print(row)\n")
    stage.until_live(editor.setup.file, source.replace("  return", "    print(row)\n  return"))
    stage.run(sys.executable, "-m", "black", "--quiet", editor.setup.file)
    expected = "def total(rows):\n    n = 0\n    for row in rows:\n        n += row\n        print(row)\n    return n\n"
    assert editor.until_text(expected).conflicts == 0


def test_buffer_with_no_swap_file_is_not_journaled(stage: Stage) -> None:
    secret = stage.file("-- vim: noswapfile\n", "secret.txt")
    editor = neovim(stage, "plain\n")
    editor.normal(":set modeline | edit secret.txt\r")
    editor.until("the second file", lambda state: state.attached and state.file == str(secret))
    type_before(editor, "--", "hush ")
    editor.normal(":buffer 1\r")
    editor.until_text("plain\n")
    type_before(editor, "plain", "later ")
    stage.until_journaled(editor.setup.file, "later")
    assert stage.history(secret) == []


def test_journal_adds_what_the_swap_file_lacks(stage: Stage) -> None:
    editor = neovim(stage, "one\ntwo\n")
    editor.normal(":set updatetime=999999\r")
    type_before(editor, "one", "swapped ")
    editor.normal(":preserve\r")
    type_before(editor, "two", "later ")
    stage.until_journaled(editor.setup.file, "later")
    editor.crash()
    editor.return_to_backup()
    editor.until_text("swapped one\ntwo\n")
    editor.recover()
    assert editor.until_text("swapped one\nlater two\n").conflicts == 0


def test_hunks_are_compared_side_by_side(stage: Stage) -> None:
    editor = neovim(stage, "one\n\ntwo\n\nthree")
    stage.rewrite(editor.setup.file, "uno\n\ntwo\n\ntres")
    editor.until("two hunks", lambda state: state.hunks == 2)
    editor.normal(":Caretd diff\r")
    editor.until_text("one\n\ntwo\n\nthree\n")
    editor.normal("q:Caretd takeback all\r")
    editor.until_text("one\n\ntwo\n\nthree")
    expect(editor, "vim.wo.diff", False)


def test_long_warning_swallows_no_key(stage: Stage) -> None:
    editor = neovim(stage, "\n")
    editor.format_with("seq 500 >&2; false")
    editor.until("the warning", lambda state: state.warnings)
    editor.press("i \r")
    editor.until_text(" \n\n")


def test_health(stage: Stage) -> None:
    editor = neovim(stage, "text\n")
    editor.normal(":checkhealth caretd\r")
    report = editor.until("the report", lambda state: "notes.txt: attached" in state.text).text
    assert "ERROR" not in report and "WARNING" not in report
