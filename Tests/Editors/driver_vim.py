"""Vim in a pseudo-terminal. Its keys and commands are Neovim's."""

import json
import socket
import subprocess
from typing import Any

import driver_neovim
from driver import PATIENCE, ROOT, program, wait_for
from terminal import Terminal


class Driver(driver_neovim.Driver):
    escape = "\x1c\x0e"
    state_expression = "g:State()"

    def start(self) -> None:
        environment = {**self.setup.environment, "PROBE_SOCKET": str(self._probe), "CARETD": str(self.setup.caretd)}
        if self.setup.extension:
            environment["EXTENSION"] = str(ROOT / "examples/vim")
        if self.setup.encoding:
            self.arguments += ["--cmd", f"set fileencodings=utf-8,{self.setup.encoding}"]
        self.arguments += ["--cmd", f"set directory={self.swap_folder}"]
        vimrc = str(ROOT / "Tests/Editors/driver_vim.vim")
        command = [program("vim", "vim"), "-N", "-u", vimrc, *self.arguments, "--", str(self.setup.file)]
        with socket.socket(socket.AF_UNIX) as listener:
            listener.bind(str(self._probe))
            listener.listen()
            listener.settimeout(PATIENCE)
            self.terminal = Terminal(command, environment, self.setup.file.parent)
            self._line = listener.accept()[0]
        self._line.settimeout(2)
        self._unread, self._owed = b"", 0

    def stop(self) -> None:
        super().stop()
        if hasattr(self, "_line"):
            self._line.close()

    def version(self) -> str:
        printed = subprocess.run([program("vim", "vim"), "--version"], capture_output=True, text=True, check=True)
        return "Vim " + printed.stdout.split()[4]

    def evaluate(self, expression: str) -> Any:
        """The value of a Vim expression; None while Vim is waiting at a prompt."""
        self._line.sendall(f"{expression}\n".encode())
        self._owed += 1
        try:
            while self._unread.count(b"\n") < self._owed:
                more = self._line.recv(1 << 16)
                assert more, "Vim has ended"
                self._unread += more
        except TimeoutError:
            return None
        *_, answer, self._unread = self._unread.split(b"\n", self._owed)
        self._owed = 0
        return json.loads(answer)

    def messages(self) -> str:
        return str(self.evaluate("execute('messages')"))

    def refocus(self) -> None:
        if self.setup.extension:
            self.evaluate("execute('checktime')")
        else:  # execute() would hide Vim's question.
            self.evaluate(r'feedkeys("\<Cmd>checktime\<CR>", "n")')

    def shown_other(self) -> str:
        return str(self.evaluate("popup_list()->mapnew((_, id) => getbufline(winbufnr(id), 1, '$')->join())->join()"))

    def signs(self) -> int:
        placed = self.evaluate("sign_getplaced(bufnr(), {group: 'caretd'})[0].signs") or []
        return sum(sign["name"] == "caretd_change" for sign in placed)

    def turn_signs_off(self) -> None:
        self.evaluate("execute('g:caretd_signs = false')")

    def list_hunks(self) -> str:
        self.normal(":Caretd list\r")
        wait_for(lambda: self.evaluate("&buftype"), "quickfix".__eq__, "the quickfix window")
        return self.state().text

    def take_conflict(self) -> None:
        self.press("\x1f")
