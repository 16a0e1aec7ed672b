"""A process that takes and gives one message a line, and is never waited for past a deadline."""

import json
import os
import selectors
import subprocess
import time
from collections import deque
from collections.abc import Sequence
from typing import Any


class Pipes:
    """Each `deadline` is a time of `time.monotonic`, or None to wait for ever."""

    def __init__(self, command: Sequence[str]) -> None:
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        assert self._process.stdin and self._process.stdout
        self._input = self._process.stdin
        self._output = self._process.stdout
        os.set_blocking(self._input.fileno(), False)
        self._unsent = bytearray()
        self._unread = bytearray()
        self._lines: deque[bytearray] = deque()

    def send(self, message: dict[str, object], deadline: float | None) -> None:
        self._unsent += json.dumps(message).encode() + b"\n"
        while self._unsent:
            self._transfer(deadline)

    def receive(self, deadline: float | None) -> dict[str, Any]:
        while not self._lines:
            self._transfer(deadline)
        message: dict[str, Any] = json.loads(self._lines.popleft())
        return message

    def close(self, timeout: float | None) -> None:
        """The end of its input ends the process. One that outlasts the timeout is killed."""
        if self._output.closed:
            return
        with self._process:
            try:
                self._process.communicate(timeout=timeout)
            except subprocess.TimeoutExpired:
                self._process.kill()

    def _transfer(self, deadline: float | None) -> None:
        """Reads while it writes, so that neither side waits for the other however long a message."""
        with selectors.DefaultSelector() as selector:
            selector.register(self._output, selectors.EVENT_READ)
            if self._unsent:
                selector.register(self._input, selectors.EVENT_WRITE)
            ready = [key.fileobj for key, _ in selector.select(deadline and deadline - time.monotonic())]
        if not ready or (deadline is not None and time.monotonic() > deadline):
            raise TimeoutError("caretd did not answer in time")
        if self._output in ready:
            self._read()
        if self._input in ready:
            del self._unsent[: os.write(self._input.fileno(), self._unsent)]

    def _read(self) -> None:
        piece = os.read(self._output.fileno(), 1 << 16)
        if not piece:
            raise ConnectionError("caretd closed the connection")
        self._unread += piece
        if b"\n" in piece:
            *lines, self._unread = self._unread.split(b"\n")
            self._lines += lines
