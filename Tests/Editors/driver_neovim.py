"""Neovim in a pseudo-terminal. It stays in Insert mode once something is typed, as a person's would."""

import json
import re
import socket
import subprocess
from typing import Any

from driver import ROOT, Editor, Setup, State, program, wait_for
from terminal import Terminal

# Escape as the kitty keyboard protocol spells it. A bare one would join the next key as Alt.
ESCAPE = "\x1b[27u"
FOCUS_GAINED = "\x1b[I"
QUESTION = re.compile(r"\[O\]K,\s*\(L\)oad|\(y/n\)")


class Driver(Editor):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.terminal: Terminal | None = None
        self.arguments: list[str] = []
        self._probe = setup.home / "probe"
        self._inserting = False

    def start(self) -> None:
        environment = {**self.setup.environment, "PROBE_SOCKET": str(self._probe), "CARETD": str(self.setup.caretd)}
        if self.setup.extension:
            environment["EXTENSION"] = str(ROOT / "examples/neovim")
        if self.setup.encoding:
            self.arguments += ["--cmd", f"set fileencodings=utf-8,{self.setup.encoding}"]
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
            if isinstance(found := self.evaluate("state"), dict):
                return State(**{**found, "cursor": tuple(found["cursor"]), "warnings": tuple(found["warnings"])})
            screen = terminal.printed()[-1000:]
            return State(asking=True) if QUESTION.search(screen) else found or screen

        state = wait_for(read, lambda value: isinstance(value, State), "Neovim to answer")
        assert isinstance(state, State)
        return state

    def press(self, keys: str) -> None:
        assert self.terminal
        self.terminal.send(keys)

    def normal(self, keys: str) -> None:
        """Leaves Insert mode without the cursor stepping back, and presses keys."""
        if self._inserting:
            self.press(ESCAPE + "`^")
        self._inserting = False
        self.press(keys)

    def type(self, text: str) -> None:
        if not self._inserting:
            self.press("i")
        self._inserting = True
        self.press(text.replace("\n", "\r"))

    def move_to(self, line: int, column: int) -> None:
        self.normal(f"{line + 1}G{column + 1}|")

    def save(self) -> None:
        self.normal(":write\r")

    def revert(self) -> None:
        self.normal(":edit!\r")

    def abandon(self) -> None:
        self.normal(":quit!\r")

    def autosave(self) -> None:
        self.normal(":autocmd TextChanged,TextChangedI <buffer> silent write\r")

    def messages(self) -> str:
        return str(self.evaluate("vim.fn.execute('messages')"))

    def undo(self) -> None:
        self.normal("u")

    def refocus(self) -> None:
        self.press(FOCUS_GAINED)

    def show_conflict(self) -> str:
        self.normal(":Caretd conflict\r")
        floating = (
            "vim.b.lsp_floating_preview and vim.fn.getbufline(vim.fn.winbufnr(vim.b.lsp_floating_preview), 1, '$')"
        )
        return "\n".join(wait_for(lambda: self.evaluate(floating), bool, "a floating window"))

    def take_conflict(self) -> None:
        self.normal(":Caretd take\r")

    def dismiss_conflict(self) -> None:
        self.normal(":Caretd dismiss\r")

    def format_with(self, command: str) -> None:
        self.normal(f":Caretd format {command}\r")

    def reconnect(self) -> None:
        self.normal(":Caretd reconnect\r")
