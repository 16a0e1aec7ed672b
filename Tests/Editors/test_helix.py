"""Helix as a stock LSP client, configured by the lines in docs/editors.md. It has no way in but keys, so what it holds
is read from a copy that it writes."""

import contextlib
import json
import re
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

import pytest
from driver import ROOT, chosen_editors, program, wait_for
from stage import Stage, type_before
from terminal import Terminal

# Escape as the kitty keyboard protocol spells it. A bare one would join the next key as Alt.
ESCAPE = "\x1b[27u"
TEXT = "width=10\nheight=20\n"


class Helix:
    def __init__(self, stage: Stage, file: Path) -> None:
        self.stage = stage
        self.file = file
        settings = stage.root / ".config/helix"
        settings.mkdir(parents=True)
        (lines,) = re.findall(r"```toml\n(.*?)```", (ROOT / "docs/editors.md").read_text(), re.DOTALL)
        (settings / "languages.toml").write_text(lines)
        (settings / "config.toml").write_text("[editor]\nauto-pairs = false\nauto-completion = false\n")
        self.terminal = Terminal([program("helix", "hx"), str(file)], stage.environment, stage.project)

    def press(self, keys: str) -> None:
        self.terminal.send(keys)

    def until_text(self, text: str) -> None:
        copy = self.stage.root / "copy"

        def read() -> str:
            self.press(f"{ESCAPE}%:pipe-to cat >{copy}.new && mv {copy}.new {copy}\r")
            wait_for(copy.exists, bool, "Helix to write a copy")
            found = copy.read_text()
            copy.unlink()
            return found

        wait_for(read, text.__eq__, f"the text {text!r}")
        self.stage.until_live(self.file, text)


@pytest.fixture
def helix(stage: Stage) -> Iterator[Helix]:
    editor = Helix(stage, stage.file(TEXT))
    try:
        wait_for(stage.daemon_id, bool, "a daemon")
        wait_for(lambda: stage.run(stage.caretd, "status"), lambda status: "notes.txt" in status, "the opening")
        yield editor
    finally:
        editor.terminal.close()


def test_filter_keeps_the_typing_and_the_cursor(stage: Stage, helix: Helix) -> None:
    helix.press("jA # very")
    stage.until_live(helix.file, "width=10\nheight=20 # very\n")
    stage.run(stage.caretd, "filter", helix.file, "--", "sed", "s/=/ = /; 1i # tidy")
    helix.press(" tall")
    expected = "# tidy\nwidth = 10\nheight = 20 # very tall\n"
    helix.until_text(expected)
    helix.press(":write\r")

    def saved() -> str:
        # Helix moves the file aside while it writes.
        with contextlib.suppress(FileNotFoundError):
            return helix.file.read_text()
        return ""

    wait_for(saved, expected.__eq__, "the save")


def test_reload_spares_another_editors_typing(stage: Stage, helix: Helix) -> None:
    if not (others := chosen_editors()):
        pytest.skip("it needs an editor with an extension")
    other = stage.open(others[0], helix.file)
    type_before(other, "height", "kept ")
    helix.until_text("width=10\nkept height=20\n")
    helix.press("ggiregretted ")
    other.until_text("regretted width=10\nkept height=20\n")
    helix.press(f"{ESCAPE}:reload\r")
    other.until_text("width=10\nkept height=20\n")
    helix.until_text("width=10\nkept height=20\n")


def test_a_conflict_is_a_diagnostic_with_code_actions(stage: Stage, helix: Helix) -> None:
    helix.press(f"jA5{ESCAPE}gg")
    stage.until_live(helix.file, "width=10\nheight=205\n")
    base, new = stage.file(TEXT, "base.txt"), stage.file(TEXT.replace("20", "30"), "new.txt")
    command = f"{stage.caretd} replace {helix.file} --base {base} <{new}"
    assert subprocess.run(command, shell=True, env=stage.environment, capture_output=True, check=False).returncode
    time.sleep(1)
    helix.press("]d a")
    time.sleep(1)
    helix.press("\t\r")
    stage.until_live(helix.file, "width=10\nheight=30\n")
    helix.until_text("width=10\nheight=30\n")


def test_late_reload_counts_once(stage: Stage, helix: Helix) -> None:
    """Another client has the daemon watch the file, so the daemon has the change long before Helix does."""
    changed = f"top\n{TEXT}depth=30\n"
    opening = {"uri": helix.file.as_uri()}
    messages = [("initialize", {"capabilities": {}}), ("caret/open", opening)]
    command = [stage.caretd, "connect"]
    with subprocess.Popen(command, env=stage.environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as watcher:
        assert watcher.stdin and watcher.stdout
        for number, (method, params) in enumerate(messages):
            watcher.stdin.write(
                json.dumps({"jsonrpc": "2.0", "id": number, "method": method, "params": params}).encode() + b"\n"
            )
            watcher.stdin.flush()
            assert "result" in json.loads(watcher.stdout.readline())
        stage.rewrite(helix.file, changed)
        stage.until_live(helix.file, changed)
        helix.press(":reload\r")
        helix.until_text(changed)
        helix.press("ggi# ")
        helix.until_text("# " + changed)
