"""Replacements, keystrokes, start-up and memory, each beside a yardstick taken in the same run."""

import functools
import itertools
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

import rewrites
import texts
from carets import peer_diff
from link import CARETD, HELLO, URI, Link, join, private_daemon, request, started
from report import Row, percentile, ratio

HARD_INPUTS: dict[str, Callable[[int], tuple[str, str]]] = {
    "Reindented": lambda size: (texts.code(size), texts.reindented(texts.code(size))),
    "Unrelated": lambda size: (texts.noise(size, 1), texts.noise(size, 2)),
    "Repetitive": lambda size: ("[0,1]" * (size // 5), "[0, 1]" * (size // 5 + 1)),
    "Shuffled": lambda size: (texts.code(size), texts.shuffled_lines(texts.code(size))),
}


def keys_for(uri: str) -> list[bytes]:
    keys = [request("caret/key", uri=uri, key=key) for key in ["alt+right", "ctrl+n", "backspace", "ctrl+p"]]
    return [*keys, request("caret/command", uri=uri, command="insertText", text="k")]


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def by_turns(*timings: Callable[[], float]) -> list[float]:
    """The median of five for each. They take turns, so that a change in the machine's speed meets all of them."""
    return [median(times) for times in zip(*([timing() for timing in timings] for _ in range(5)), strict=True)]


def replacing(link: Link, old: str, new: str) -> float:
    """The best of three."""
    message, times = request("caret/replace", uri=URI, text=new), []
    for _ in range(3):
        link.open(old)
        times.append(link.timed(message))
    if link.call("caret/text", uri=URI)["text"] != new:
        raise RuntimeError("the replacement gave another text")
    return min(times)


def git_diff(old: str, new: str) -> float:
    """The best of three."""
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, "old"), Path(folder, "new")]
        for file, text in zip(files, [old, new], strict=True):
            file.write_text(text)
        command = ["git", "diff", "--no-index", "--unified=0", *map(str, files)]
        return min(seconds(lambda: subprocess.run(command, stdout=subprocess.DEVNULL)) for _ in range(3))


def replacements() -> Iterator[Row]:
    cases = list(itertools.chain(*rewrites.corpus().values()))
    with private_daemon() as link:
        pairs = [(replacing(link, case.old, case.new), seconds(functools.partial(peer_diff, case))) for case in cases]
        ours, theirs = zip(*pairs, strict=True)
        yield ratio(f"{len(cases)} rewrites, total", sum(ours), sum(theirs), "diff-match-patch", 0.02)
        yield ratio(f"{len(cases)} rewrites, median", median(ours), median(theirs), "diff-match-patch", 0.1)
        pair = texts.code(10_000_000), texts.with_scattered_edits(texts.code(10_000_000))
        own, gits = by_turns(functools.partial(replacing, link, *pair), functools.partial(git_diff, *pair))
        yield ratio("10 MB with 100 edits", own, gits, "`git diff`", 0.15)
        for name, make in HARD_INPUTS.items():
            small, large = by_turns(*(functools.partial(replacing, link, *make(size)) for size in (500_000, 5_000_000)))
            yield ratio(f"{name} text, 5 MB", large, small, "0.5 MB", 15)
        small, large = by_turns(*(functools.partial(cutting, link, count) for count in (1500, 15_000)))
        yield ratio("15,000 lines cut, then formatted", large, small, "1,500 lines", 15)


def cutting(link: Link, count: int) -> float:
    """Merges a formatter's text into one from which all lines but the first and the last were cut."""
    lines = [f"item{n}=load('name{n}',{n})\n" for n in range(count + 2)]
    base = "".join(lines)
    merge = request("caret/replace", uri=URI, baseText=base, text=base.replace("=", " = ").replace("'", '"'))
    times = []
    for _ in range(3):
        link.open(lines[0] + lines[-1])
        times.append(link.timed(merge))
    return min(times)


def keystrokes(name: str, link: Link, keys: list[bytes], limit: float) -> Row:
    """Each key follows a pause, as a typist's does, so that it finds the daemon asleep."""
    with started(["cat"]) as echo:
        times: dict[Link, list[float]] = {link: [], echo: []}
        for key, peer in itertools.product(keys * 200, times):
            time.sleep(0.002)
            times[peer].append(peer.timed(key))
    ours, theirs = percentile(times[link], 90), percentile(times[echo], 90)
    return ratio(f"A key {name}, 90th percentile", ours, theirs, "`cat`", limit)


def keys_in(name: str, text: str) -> Row:
    with private_daemon() as link:
        link.open(text)
        # In a text of one line, up and down would only jump to its ends.
        return keystrokes(f"in {name}", link, keys_for(URI)[:: 1 if "\n" in text else 2], 3)


def keys_through_connect() -> Row:
    with tempfile.TemporaryDirectory() as folder, started([CARETD, "serve", f"--socket={folder}/socket"]) as daemon:
        join(Path(folder, "socket"), daemon.pid)
        file = Path(folder, "file.py")
        file.write_text(texts.code(50_000))
        with started([CARETD, "connect", f"--socket={folder}/socket"]) as link:
            link.call("initialize", **HELLO)
            link.call("caret/open", uri=file.as_uri())
            return keystrokes("through `caretd connect`, with the journal", link, keys_for(file.as_uri()), 4)


def first_answer(program: str) -> float:
    start = time.perf_counter()
    with started([program]) as link:
        link.timed(request("initialize", **HELLO))
        return time.perf_counter() - start


def memory() -> Iterator[Row]:
    with private_daemon() as link:
        link.open(texts.code(50_000))
        for key in keys_for(URI) * 100:
            link.timed(key)
        resident = link.megabytes()
        yield Row(["Resident with 50 KB open", f"{resident:.1f} MB", "", "", "16 MB"], resident > 16)
        link.open(texts.code(50_000_000))
        link.call("caret/replace", uri=URI, text=texts.with_scattered_edits(texts.code(50_000_000)))
        peak = link.megabytes("VmHWM")
        yield Row(["Peak while 50 MB is replaced", f"{peak:.0f} MB", "50 MB", f"{peak / 50:.2g}", "6"], peak > 300)


def measure() -> Iterator[Row]:
    yield Row(["Work", "caretd", "Beside", "Ratio", "Limit"])
    yield from replacements()
    yield keys_in("50 KB", texts.code(50_000))
    yield keys_in("50 MB", texts.code(50_000_000))
    yield keys_in("one 5 MB line", texts.code(5_000_000).replace("\n", " "))
    yield keys_through_connect()
    ours, theirs = zip(*((first_answer(CARETD), first_answer("cat")) for _ in range(50)), strict=True)
    yield ratio("Start to first answer, median", median(ours), median(theirs), "`cat`", 4)
    yield from memory()
