"""Neovim's own LSP client, with no extension, configured by the lines in docs/editors.md."""

import re
import subprocess
import time

import pytest
from driver import PATIENCE, ROOT, Setup, wait_for
from driver_neovim import Driver
from stage import Stage, until_saved
from stories import CURSOR_WORD, UNTIDY


class StockNeovim(Driver):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        (lines,) = re.findall(r"```lua\n(vim\.lsp.*?)```", (ROOT / "docs/editors.md").read_text(), re.DOTALL)
        script = setup.home / "stock.lua"
        script.write_text(lines)
        self.arguments = ["--cmd", f"source {script}", "-c", "setfiletype text"]


def stock(stage: Stage, text: str) -> Driver:
    editor = stage.launch(StockNeovim, stage.file(text), extension=False)
    assert isinstance(editor, Driver)
    wait_for(stage.daemon_id, bool, "a daemon")
    wait_for(lambda: stage.run(stage.caretd, "status"), lambda status: "notes.txt" in status, "the opening")
    return editor


def pipe_through(stage: Stage, editor: Driver, script: str) -> None:
    stage.run(stage.caretd, "filter", editor.setup.file, "--", "sh", "-c", script)


@pytest.mark.parametrize("ending", ["\n", "\r\n"], ids=["LF", "CRLF"])
def test_typing_while_a_filter_reformats(stage: Stage, ending: str) -> None:
    started, gate = stage.root / "started", stage.root / "gate"
    gate.touch()
    editor = stock(stage, UNTIDY.replace("\n", ending))
    editor.move_before(CURSOR_WORD)
    script = f"touch {started}; while [ -e {gate} ]; do sleep 0.05; done; sed 's/=/ = /; s/^  /    /; 1d'"
    command = [str(stage.caretd), "filter", str(editor.setup.file), "--", "sh", "-c", script]
    with subprocess.Popen(command, env=stage.environment) as formatter:
        try:
            wait_for(started.exists, bool, "the formatter to start")
            editor.type("not ")
            editor.until("the typing", lambda state: "not express" in state.text)
        finally:
            gate.unlink()
        editor.type("is_")
        assert formatter.wait(PATIENCE) == 0
    expected = UNTIDY.removeprefix("import sys\n").replace("=", " = ").replace("\n  ", "\n    ")
    expected = expected.replace(CURSOR_WORD, "not is_" + CURSOR_WORD)
    assert editor.until_text(expected).after_cursor.startswith(CURSOR_WORD)
    stage.until_live(editor.setup.file, expected.replace("\n", ending))
    until_saved(editor, expected.replace("\n", ending))


@pytest.mark.parametrize("ending", ["\n", "\r\n"], ids=["LF", "CRLF"])
def test_changes_at_the_end_of_the_text(stage: Stage, ending: str) -> None:
    editor = stock(stage, "one" + ending)
    for text in ["one\ntwo\n", "one\ntwo\n\n", "one\ntwo\n\n\nfive\n", "one\n", "uno\ndos\n", "uno\n\n", "tres\n"]:
        wanted = text.replace("\n", ending)
        pipe_through(stage, editor, f"cat >/dev/null; printf '{wanted}'")
        editor.until_text(text)
        stage.until_live(editor.setup.file, wanted)


def test_empty_file(stage: Stage) -> None:
    editor = stock(stage, "")
    pipe_through(stage, editor, "cat >/dev/null; printf 'one\\ntwo\\n'")
    editor.until_text("one\ntwo\n")
    editor.move_before("two")
    editor.type("and ")
    stage.until_live(editor.setup.file, "one\nand two\n")


@pytest.mark.parametrize("pause", [0.0, 0.25], ids=["steady", "in bursts"])
def test_many_rewrites_during_typing(stage: Stage, pause: float) -> None:
    editor = stock(stage, "edition 0\ndiary: ; the end\n")
    editor.move_before("; the end")
    words = [f"w{number:02} " for number in range(30)]
    for edition, word in enumerate(words, start=1):
        editor.type(word[:2])
        pipe_through(stage, editor, f"sed 's/^edition .*/note {edition}\\nedition {edition}/'")
        editor.type(word[2:])
        time.sleep(pause * (edition % 3))  # Neovim sends typing, and so can take an edit, after 150 ms without a key.
    notes = "".join(f"note {edition}\n" for edition in range(1, 31))
    expected = f"{notes}edition 30\ndiary: {''.join(words)}; the end\n"
    assert editor.until_text(expected).after_cursor == "; the end\n"
    stage.until_live(editor.setup.file, expected)
