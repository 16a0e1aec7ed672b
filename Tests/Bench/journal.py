"""What the journal costs a key and a start, how much it stores, and how fast it answers."""

import contextlib
import functools
import json
import os
import random
import sqlite3
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from unittest import mock

import texts
from link import CARETD, HELLO, Link, caret, join, request, started
from report import Row, duration, ratio
from speed import first_answer, seconds

KEYS = 100_000
# Typing moves to another place after this many keys, and is saved, which ends its entry.
KEYS_A_PLACE = 50
KEYS_TIMED = 300
# In seconds: the most typing that a crash may lose.
LONGEST_DELAY = 0.1


@contextlib.contextmanager
def serving(*flags: str) -> Iterator[tuple[Link, Path, float]]:
    """A shared daemon with a journal of its own, its folder, and the seconds until its first answer."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with mock.patch.dict(os.environ, XDG_STATE_HOME=f"{folder}/state", CARETD_SOCKET=f"{folder}/socket"):
            start = time.perf_counter()
            with started([CARETD, "serve", *flags]) as daemon:
                while not (folder / "socket").exists() and time.perf_counter() < start + 10:
                    time.sleep(0.0001)
                yield join(folder / "socket", daemon.pid), folder, time.perf_counter() - start


def opened(link: Link, file: Path) -> str:
    file.write_text(texts.code(50_000))
    link.call("caret/open", uri=file.as_uri())
    return file.as_uri()


def keystrokes() -> Row:
    """The two daemons take turns, and each key follows a pause."""
    times: dict[tuple[Link, bytes], list[float]] = {}
    with contextlib.ExitStack() as stack:
        for flags in [], ["--no-journal"]:
            _, folder, _ = stack.enter_context(serving(*flags))
            link = stack.enter_context(started([CARETD, "connect"]))
            link.call("initialize", **HELLO)
            uri = opened(link, folder / "file.py")
            times[link, request("caret/command", uri=uri, command="insertText", text="k")] = []
        for _ in range(1000):
            for (link, key), taken in times.items():
                time.sleep(0.002)
                taken.append(link.timed(key))
    on, off = map(median, times.values())
    return ratio("A key through `caretd connect`, median", on, off, "no journal", 1.2)


def key_delays() -> Iterator[Row]:
    """From sending a key until another process can read it in the database, which nobody asks the daemon to write."""
    chance = random.Random(1)
    delays = []
    with serving() as (link, folder, _):
        key = request("caret/command", uri=opened(link, folder / "file.py"), command="insertText", text="k")
        link.call("caret/flushJournal")
        address = f"{(folder / 'state/caretd/journal.db').as_uri()}?mode=ro"
        with contextlib.closing(sqlite3.connect(address, uri=True)) as database:
            newest = "SELECT id, edits FROM entries ORDER BY id DESC LIMIT 1"
            for _ in range(KEYS_TIMED):
                time.sleep(chance.uniform(0, 0.05))
                before = database.execute(newest).fetchall()
                start = time.perf_counter()
                link.timed(key)
                while database.execute(newest).fetchall() == before:
                    if time.perf_counter() > start + 10:
                        raise RuntimeError("a key never reached the journal")
                    time.sleep(0.0005)
                delays.append(time.perf_counter() - start)
    for name, delay in ("median", median(delays)), (f"slowest of {KEYS_TIMED}", max(delays)):
        cells = [f"Until a key is in the journal, {name}", duration(delay), "", "", duration(LONGEST_DELAY)]
        yield Row(cells, delay > LONGEST_DELAY)


def start_up(*flags: str) -> float:
    with serving(*flags) as (_, _, taken):
        return taken


def type_keys(link: Link, uri: str) -> None:
    """Letters and backspaces, so that the text stays near its size."""
    chance, text = random.Random(1), texts.code(50_000)
    for _ in range(KEYS // KEYS_A_PLACE):
        link.call("caret/setSelections", uri=uri, selections=[caret(text, chance.randrange(len(text)))])
        for count in range(KEYS_A_PLACE):
            command = "deleteBackward" if count < KEYS_A_PLACE // 2 else "insertText"
            link.timed(request("caret/command", uri=uri, command=command, text=chance.choice("etaoin shrdlu\n")))
        link.call("caret/save", uri=uri)


def output(*arguments: object) -> bytes:
    return subprocess.run([CARETD, *map(str, arguments)], stdout=subprocess.PIPE, check=True).stdout


def long_history() -> Iterator[Row]:
    with serving() as (link, folder, _):
        file = folder / "file.py"
        type_keys(link, opened(link, file))
        entries = json.loads(output("log", file, "--json"))["entries"]
        size = sum(path.stat().st_size for path in (folder / "state/caretd").iterdir()) / 1e6
        yield Row(
            [f"Stored for {KEYS:,} keys, in {len(entries):,} entries", f"{size:.2g} MB", "", "", "5 MB"], size > 5
        )
        if output("text", file, "--at", entries[0]["id"]) != file.read_bytes():
            raise RuntimeError("the journal has another text than the file")
        start = median(first_answer(CARETD) for _ in range(20))
        listing = median(seconds(lambda: output("log", file)) for _ in range(20))
        yield ratio("`log` of that history, median", listing, start, "a start", 10)
        sample = entries[:: len(entries) // 20][:20]
        readings = [functools.partial(output, "text", file, "--at", entry["id"]) for entry in sample]
        slowest = max(min(seconds(reading) for _ in range(3)) for reading in readings)
        yield ratio("`text --at`, slowest of 20 entries", slowest, start, "a start", 10)


def measure() -> Iterator[Row]:
    yield Row(["Work", "caretd", "Beside", "Ratio", "Limit"])
    yield keystrokes()
    yield from key_delays()
    on, off = zip(*((start_up(), start_up("--no-journal")) for _ in range(50)), strict=True)
    yield ratio("Start of a shared daemon, median", median(on), median(off), "no journal", 1.1)
    yield from long_history()
