"""A connection that times its requests, and the daemon's process as the kernel reports it."""

import contextlib
import json
import os
import socket
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import IO, Any

CARETD = os.environ.get("CARETD", ".build/release/caretd")
URI = "untitled:bench"
HELLO = {"capabilities": {"general": {"positionEncodings": ["utf-32"]}, "experimental": {"caret": {}}}}


def framed(body: bytes) -> bytes:
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def request(method: str, **params: object) -> bytes:
    return framed(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).encode())


def notification(method: str, **params: object) -> bytes:
    return framed(json.dumps({"jsonrpc": "2.0", "method": method, "params": params}).encode())


def position(text: str, offset: int) -> dict[str, int]:
    return {"line": text.count("\n", 0, offset), "character": offset - text.rfind("\n", 0, offset) - 1}


def caret(text: str, offset: int) -> dict[str, dict[str, int]]:
    return dict.fromkeys(["anchor", "active"], position(text, offset))


class Link:
    def __init__(self, writer: IO[bytes], reader: IO[bytes], pid: int) -> None:
        self.writer, self.reader, self.pid = writer, reader, pid

    def send(self, frames: bytes) -> None:
        self.writer.write(frames)
        self.writer.flush()

    def answer(self) -> bytes:
        """The next message with an id. Notifications are read, and not parsed."""
        while header := self.reader.readline():
            self.reader.readline()
            body = self.reader.read(int(header.partition(b":")[2]))
            if b'"id"' in body[:24]:
                return body
        raise ConnectionError("the daemon ended")

    def timed(self, frames: bytes) -> float:
        """Seconds from the first byte sent to the last byte of an answer, which must not be an error."""
        start = time.perf_counter()
        self.send(frames)
        body = self.answer()
        seconds = time.perf_counter() - start
        if b'"error"' in body[:40]:
            raise RuntimeError(body.decode())
        return seconds

    def call(self, method: str, **params: object) -> Any:
        self.send(request(method, **params))
        message = json.loads(self.answer())
        if "error" in message:
            raise RuntimeError(message["error"])
        return message["result"]

    def open(self, text: str, uri: str = URI) -> None:
        """Opens `text` afresh, with a caret in its middle."""
        self.close(uri)
        self.send(notification("textDocument/didOpen", textDocument={"uri": uri, "version": 0, "text": text}))
        self.call("caret/setSelections", uri=uri, selections=[caret(text, len(text) // 2)])

    def close(self, uri: str = URI) -> None:
        self.send(notification("textDocument/didClose", textDocument={"uri": uri}))

    def megabytes(self, field: str = "VmRSS") -> float:
        status = dict(line.split(":", 1) for line in Path(f"/proc/{self.pid}/status").read_text().splitlines())
        return int(status[field].split()[0]) * 1024 / 1e6


@contextlib.contextmanager
def started(command: Sequence[str]) -> Iterator[Link]:
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdin and process.stdout
        try:
            yield Link(process.stdin, process.stdout, process.pid)
        finally:
            process.kill()


@contextlib.contextmanager
def private_daemon(wrapper: Sequence[str] = ()) -> Iterator[Link]:
    with started([*wrapper, CARETD]) as link:
        link.call("initialize", **HELLO)
        yield link


def join(path: Path, pid: int, hello: Mapping[str, object] = HELLO, timeout: float | None = None) -> Link:
    """Connects to a shared daemon, giving it a few seconds to come up."""
    peer = socket.socket(socket.AF_UNIX)
    deadline = time.monotonic() + 10
    while peer.connect_ex(str(path)) != 0:
        if time.monotonic() > deadline:
            raise ConnectionError(f"no daemon at {path}")
        time.sleep(0.01)
    peer.settimeout(timeout)
    link = Link(peer.makefile("wb"), peer.makefile("rb"), pid)
    link.call("initialize", **hello)
    return link
