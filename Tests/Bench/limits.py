"""How soon a daemon whose memory is capped refuses input past each limit, and that it changes nothing."""

import json
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from link import CARETD, URI, Link, caret, framed, private_daemon, request, started
from report import Row, duration

MIB = 1 << 20
CAP = 512 * MIB
CAPPED = ["prlimit", f"--as={CAP}"]
MOST_SECONDS = 2


def too_much(folder: str) -> dict[str, Callable[[], bytes]]:
    sparse = Path(folder, "sparse")
    with sparse.open("wb") as file:
        file.truncate(1 << 40)
    return {
        "A message of 256 MiB and a byte": lambda: framed(b" " * (256 * MIB + 1)),
        "A document of 128 MiB and a byte": lambda: request("caret/replace", uri=URI, text="a" * (128 * MIB + 1)),
        "A file of 1 TiB": lambda: request("caret/open", uri=sparse.as_uri()),
        "Nesting 10,000,000 deep": lambda: framed(b"[" * 10_000_000),
        "10,000,000 values": lambda: framed(b"[" + b"0," * 9_999_999 + b"0]"),
        "A batch of 1,001": lambda: framed(json.dumps([{"jsonrpc": "2.0", "method": "initialized"}] * 1001).encode()),
        "A `count` of 100,001": lambda: request("caret/command", uri=URI, command="moveRight", count=100_001),
        "1 MiB typed 100,000 times": lambda: request(
            "caret/command", uri=URI, command="insertText", text="a" * MIB, count=100_000
        ),
        "100,001 selections": lambda: request("caret/setSelections", uri=URI, selections=[caret("", 0)] * 100_001),
        "10,001 marks": lambda: request(
            "caret/setMarks",
            uri=URI,
            marks={str(n): dict.fromkeys(["start", "end"], {"line": 0, "character": 0}) for n in range(10_001)},
        ),
    }


def endless_line() -> Row:
    """The other framing announces no length, so the daemon must hold a line until it passes the limit."""
    with started([*CAPPED, CARETD]) as link:
        message = b"[" + b" " * (300 * MIB)
        start = time.perf_counter()
        link.send(message)
        if "error" not in json.loads(link.reader.readline()):
            raise RuntimeError("not refused: a long line")
        return refusal("A message of 300 MiB as one line", time.perf_counter() - start, link)


def refusal(name: str, seconds: float, link: Link) -> Row:
    return Row([name, duration(seconds), f"{link.megabytes('VmHWM'):.0f} MB"], seconds > MOST_SECONDS)


def measure() -> Iterator[Row]:
    yield Row([f"Input, with {CAP // MIB} MiB of address space", "Refused in", "Peak resident"])
    with tempfile.TemporaryDirectory() as folder:
        for name, make in too_much(folder).items():
            with private_daemon(CAPPED) as link:
                link.open("kept")
                message = make()
                start = time.perf_counter()
                link.send(message)
                answer = json.loads(link.answer())
                seconds = time.perf_counter() - start
                if "error" not in answer or link.call("caret/text", uri=URI)["text"] != "kept":
                    raise RuntimeError(f"not refused: {name}")
                yield refusal(name, seconds, link)
    yield endless_line()
