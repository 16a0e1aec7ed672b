"""Runs a program in a pseudo-terminal, so that it reads real keys and its timers run."""

import contextlib
import os
import pty
import re
import signal
import subprocess
import termios
import threading
from collections.abc import Sequence
from pathlib import Path

ROWS, COLUMNS = 30, 160
ESCAPE_SEQUENCE = re.compile(r"\x1b(\[[0-?]*[ -/]*[@-~]|[\]P].*?(\x07|\x1b\\)|[()].|.)")


class Terminal:
    def __init__(self, command: Sequence[str], environment: dict[str, str], folder: Path) -> None:
        self._keyboard, line = pty.openpty()
        termios.tcsetwinsize(line, (ROWS, COLUMNS))
        self._output = bytearray()
        # Emacs opens /dev/tty, so the terminal must be the controlling one. setsid does not fork here.
        self.process = subprocess.Popen(
            ["setsid", "--ctty", *command],
            stdin=line,
            stdout=line,
            stderr=line,
            cwd=folder,
            env={**environment, "TERM": "xterm-256color"},
        )
        os.close(line)
        threading.Thread(target=self._drain, args=(os.dup(self._keyboard),), daemon=True).start()

    def _drain(self, screen: int) -> None:
        with contextlib.suppress(OSError):
            while chunk := os.read(screen, 1 << 16):
                self._output += chunk
        os.close(screen)

    def send(self, keys: str) -> None:
        rest = keys.encode()
        while rest:
            rest = rest[os.write(self._keyboard, rest) :]

    def mark(self) -> int:
        """The present end of the output, for `printed`."""
        return len(self._output)

    def printed(self, since: int = 0) -> str:
        """What the program has written, without its escape sequences."""
        return ESCAPE_SEQUENCE.sub("", self._output[since:].decode(errors="replace"))

    def close(self) -> None:
        self.kill()
        os.close(self._keyboard)

    def kill(self) -> None:
        """Kills the program, its process group and its children, which Emacs puts in groups of their own."""
        if self.process.returncode is not None:
            return
        with contextlib.suppress(OSError):
            for child in Path(f"/proc/{self.process.pid}/task/{self.process.pid}/children").read_text().split():
                with contextlib.suppress(ProcessLookupError):
                    os.kill(int(child), signal.SIGKILL)
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.kill()
        self.process.wait()
