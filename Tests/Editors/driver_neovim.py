"""Neovim in a pseudo-terminal. It stays in Insert mode once something is typed, as a person's would."""

import json
import re
import socket
import subprocess
from typing import Any

from driver import PATIENCE, ROOT, Editor, Review, Scope, Setup, State, Verdict, program, wait_for
from terminal import Terminal

# Escape as the kitty keyboard protocol spells it. A bare one would join the next key as Alt.
ESCAPE = "\x1b[27u"
ALT_A = "\x1b[97;3u"
FOCUS_GAINED = "\x1b[I"
QUESTION = re.compile(r"\[O\]K,\s*\(L\)oad|\(y/n\)")


class Driver(Editor):
    escape = ESCAPE
    state_expression = "state"

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.terminal: Terminal | None = None
        self.arguments: list[str] = []
        self.swap_folder = setup.home
        self._probe = setup.home / "probe"
        self._inserting = False

    def start(self) -> None:
        environment = {**self.setup.environment, "PROBE_SOCKET": str(self._probe), "CARETD": str(self.setup.caretd)}
        if self.setup.extension:
            environment["EXTENSION"] = str(ROOT / "examples/neovim")
        if self.setup.encoding:
            self.arguments += ["--cmd", f"set fileencodings=utf-8,{self.setup.encoding}"]
        self.arguments += ["--cmd", f"set directory={self.swap_folder}"]
        init = str(ROOT / "Tests/Editors/driver_neovim.lua")
        command = [program("nvim", "nvim"), "-i", "NONE", "-u", init, *self.arguments, "--", str(self.setup.file)]
        self.terminal = Terminal(command, environment, self.setup.file.parent)
        wait_for(lambda: self.evaluate("vim.v.vim_did_enter"), bool, "Neovim to start")

    def stop(self) -> None:
        if self.terminal:
            self.terminal.close()

    def version(self) -> str:
        printed = subprocess.run([program("nvim", "nvim"), "--version"], capture_output=True, text=True, check=True)
        return "Neovim " + printed.stdout.split()[1].removeprefix("v")

    def evaluate(self, expression: str) -> Any:
        """The value of a Lua expression; None while Neovim is starting or waiting at a prompt."""
        with socket.socket(socket.AF_UNIX) as probe:
            probe.settimeout(2)
            try:
                probe.connect(str(self._probe))
                probe.sendall(expression.encode())
                return json.loads(probe.makefile("rb").read())
            except (FileNotFoundError, ConnectionRefusedError, TimeoutError):
                return None

    def state(self) -> State:
        assert self.terminal
        terminal = self.terminal

        def read() -> State | str:
            if isinstance(found := self.evaluate(self.state_expression), dict):
                return State(**{**found, "cursor": tuple(found["cursor"]), "warnings": tuple(found["warnings"])})
            screen = re.sub(r"[ ~]{2,}", " ", terminal.printed()[-20000:])[-1000:]
            return State(asking=True) if QUESTION.search(screen) else found or screen

        state = wait_for(read, lambda value: isinstance(value, State), "an answer")
        assert isinstance(state, State)
        return state

    def press(self, keys: str) -> None:
        assert self.terminal
        self.terminal.send(keys)

    def normal(self, keys: str) -> None:
        """Leaves Insert mode without the cursor stepping back, and presses keys."""
        if self._inserting:
            self.press(self.escape + "`^")
        self._inserting = False
        self.press(keys)

    def type(self, text: str) -> None:
        if not self._inserting:
            self.press("i")
        self._inserting = True
        self.press(text.replace("\n", "\r"))

    def move_to(self, line: int, column: int) -> None:
        self.normal(f"{line + 1}G{column + 1}|")

    def move_to_line_end(self) -> None:
        self.normal("A")
        self._inserting = True

    def save(self) -> None:
        self.normal(":write\r")

    def revert(self) -> None:
        self.normal(":edit!\r")

    def abandon(self) -> None:
        self.normal(":quit!\r")

    def autosave(self) -> None:
        self.normal(":autocmd TextChanged,TextChangedI <buffer> ++nested silent update\r")

    def plain_autosave(self) -> None:
        """One that raises no event for its write."""
        self.normal(":autocmd TextChanged,TextChangedI <buffer> silent write\r")

    def messages(self) -> str:
        return str(self.evaluate("vim.fn.execute('messages')"))

    def undo(self) -> None:
        self.normal("u")

    def redo(self) -> None:
        self.normal("\x12")

    def leave_with_backup(self) -> None:
        self.normal(":preserve\r")
        wait_for(lambda: "preserved" in self.messages(), bool, "the swap file")
        self.crash()

    def return_to_backup(self) -> None:
        self.stop()
        self._probe.unlink()
        self.arguments = ["--cmd", "set cmdheight=20 | autocmd SwapExists * let v:swapchoice = 'r'"]
        self.start()

    def refocus(self) -> None:
        self.press(FOCUS_GAINED)

    def show_conflict(self) -> str:
        self.normal(":Caretd conflict\r")
        return wait_for(self.shown_other, bool, "the incoming text")

    def _marks(self, namespace: str) -> list[Any]:
        space = f"vim.api.nvim_create_namespace('caretd.{namespace}')"
        return self.evaluate(f"vim.api.nvim_buf_get_extmarks(0, {space}, 0, -1, {{details = true}})") or []

    def review(self, action: Review) -> None:
        self.normal(f":Caretd {action.replace('take back', 'takeback')}\r")

    def shown_other(self) -> str:
        return "\n".join(row[0][0] for *_, mark in self._marks("preview") for row in mark["virt_lines"])

    def signs(self) -> int:
        changes = [each for each in self._marks("hunks") if each[3].get("sign_hl_group") == "CaretdSignChange"]
        return sum(mark.get("end_row", line) - line + 1 for _, line, _, mark in changes)

    def turn_signs_off(self) -> None:
        self.evaluate("require('caretd').setup(vim.tbl_extend('force', vim.g.caretd, {signs = false}))")

    def list_hunks(self) -> str:
        self.normal(":Caretd list\r")
        wait_for(lambda: self.evaluate("vim.bo.buftype"), "quickfix".__eq__, "the quickfix window")
        return self.state().text

    def restore_oldest(self) -> str:
        self.normal(":Caretd history\r\r")
        diff = self.until("a diff", lambda state: "@@" in state.text).text
        self.press("qGR")
        return diff

    def list_turns(self) -> str:
        self.normal(":Caretd turns\r")
        return self.until("the list", lambda state: state.text.startswith("<CR> diff")).text

    def show_turn(self, index: int) -> str:
        self.press(f"{index + 2}G\r")
        return self.until("a diff", lambda state: "diff --git" in state.text).text.partition("\n")[2]

    def judge_turn(self, verdict: Verdict, scope: Scope, line: int) -> None:
        self.press(f"{line + 2}G{'K' if verdict == 'keep' else 'U'}{scope[0]}")

    def turn_problems(self) -> str:
        return self.until("another window", lambda state: "diff --git" not in state.text).text

    def blame(self) -> None:
        self.normal(":Caretd blame\r")

    def follow_text(self) -> None:
        self.until_told(":Caretd follow")
        self.normal(":Caretd follow\r")

    def look_at_front(self) -> None:
        """`state` always does."""

    def recover(self) -> None:
        self.until_told(":Caretd recover")
        self.normal(":Caretd recover\r")

    def save_and_quit(self) -> None:
        assert self.terminal
        terminal, since = self.terminal, self.terminal.mark()
        self.normal(":wq\r")
        wait_for(lambda: terminal.printed(since), re.compile(r"open\s*conflict.*\[O\]", re.DOTALL).search, "a warning")
        self.press("\r")
        terminal.process.wait(PATIENCE)

    def crash(self) -> None:
        assert self.terminal
        self.terminal.kill()

    def take_conflict(self) -> None:
        self.press(ALT_A)

    def dismiss_conflict(self) -> None:
        self.normal(":Caretd dismiss\r")

    def format_with(self, command: str) -> None:
        self.normal(f":Caretd format {command}\r")

    def reconnect(self) -> None:
        self.normal(":Caretd reconnect\r")
