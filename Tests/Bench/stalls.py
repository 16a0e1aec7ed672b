"""How long one client's heavy work holds the loop of a shared daemon, and how its cost grows with its size."""

import contextlib
import multiprocessing
import os
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import texts
from link import CARETD, URI, Link, request, started
from report import Row, duration
from scenes import SCENES, Scene, Stage
from speed import git_diff

HOLD_LIMIT, GROWTH_LIMIT, RESIDENT_LIMIT = 0.15, 15, 40
# In seconds. Shorter work is mostly noise, and longer work has failed.
LEAST_TIME, PATIENCE = 0.02, 30


@contextlib.contextmanager
def shared_daemon() -> Iterator[Stage]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        os.environ["XDG_STATE_HOME"] = str(folder / "state")
        with started([CARETD, "serve", "--socket", str(folder / "socket")]) as daemon:
            yield Stage(folder, daemon.pid)


def loop_time(link: Link) -> float:
    """The seconds that the daemon's first thread has run."""
    return int(Path(f"/proc/{link.pid}/schedstat").read_text().split()[0]) / 1e9


def processor_time(link: Link) -> float:
    """The same for all its threads, once the journal has caught up."""
    link.call("caret/flushJournal")
    return time.clock_gettime(~link.pid << 3 | 2)  # What clock_getcpuclockid gives, which Python lacks.


def play(scene: Scene, size: int) -> tuple[float, float]:
    """The daemon's time for the work, and the longest that its loop ran between two answers to a bystander."""
    with shared_daemon() as stage:
        # Another process does the work, so that Python's lock delays no question.
        worker = multiprocessing.get_context("fork").Process(target=scene(stage, size), daemon=True)
        bystander = stage.connect()
        bystander.open("x")
        question = request("caret/view", uri=URI)
        time.sleep(0.5)
        start, before, longest = processor_time(bystander), loop_time(bystander), 0.0
        worker.start()
        deadline = time.monotonic() + PATIENCE
        while worker.is_alive() and time.monotonic() < deadline:
            time.sleep(0.005)
            bystander.timed(question)
            now = loop_time(bystander)
            before, longest = now, max(longest, now - before)
        if worker.exitcode != 0:
            raise RuntimeError(f"the scene {scene.__name__} failed, or did not end")
        return processor_time(bystander) - start, longest


def resident_after_closing() -> float:
    text = texts.code(50_000_000)
    with shared_daemon() as stage:
        link = stage.connect()
        for n in range(3):
            uri = stage.open(link, "large.py", text)
            stage.open(link, f"small{n}", "x" * 5000)
            link.call("caret/replace", uri=uri, text=texts.with_scattered_edits(text, 10_000))
            link.close(uri)
        link.call("caret/flushJournal")
        time.sleep(3)
        return link.megabytes()


def measure() -> Iterator[Row]:
    """SCENES in the environment picks some, by their names."""
    yardstick = git_diff(texts.code(10_000_000), texts.with_scattered_edits(texts.code(10_000_000)))
    chosen = os.environ.get("SCENES", "").split()
    yield Row(["Work", "Takes", "Times a tenth of it", "Longest hold", f"Beside `git diff` ({duration(yardstick)})"])
    for scene in SCENES:
        if chosen and scene.__name__ not in chosen:
            continue
        rounds = [(play(scene, 1)[0], *play(scene, 10)) for _ in range(3)]
        growth = median(large / max(small, LEAST_TIME) for small, large, _ in rounds)
        _, large, hold = map(median, zip(*rounds, strict=True))
        cells = [scene.__doc__ or "", duration(large), f"{growth:.2g}", duration(hold), f"{hold / yardstick:.2f}"]
        yield Row(cells, growth > GROWTH_LIMIT or hold / yardstick > HOLD_LIMIT)
    if not chosen:
        # What stays depends on which thread frees what, so one run says little.
        resident = max(resident_after_closing() for _ in range(10))
        cells = ["Resident after closing 50 MB, most of 10", f"{resident:.0f} MB", "", "", ""]
        yield Row(cells, resident > RESIDENT_LIMIT)
