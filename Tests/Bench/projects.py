"""What recording a whole project costs, beside a shadow git repository, and whether an editor's keys wait for it."""

import contextlib
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median
from unittest import mock

import texts
from journal import serving
from link import CARETD, Link, request
from report import Row, duration, percentile, ratio
from speed import git_diff
from stalls import HOLD_LIMIT, loop_time

FILES = int(os.environ.get("FILES", "10000"))
FILES_A_FOLDER, CHECKPOINTS, COMMANDS = 20, 3, 30
CHECKPOINT_LIMIT, HOOKS_LIMIT, GROWTH_LIMIT = 0.2, 0.3, 15
# A hook is to take no longer in the larger project. The rest is room for noise.
HOOKS_GROWTH_LIMIT = 1.25
# In megabytes.
STORED_LIMIT, RESIDENT_LIMIT = 5, 30
INSTALL = """
import pathlib, sys
for number in range(int(sys.argv[2])):
    path = pathlib.Path(sys.argv[1], f"package{number // 10}", "lib", f"{number}.js")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"exports.value = {number};\\n" * 50)
"""


def git(root: Path, *arguments: str) -> None:
    options = ["-c", "user.name=bench", "-c", "user.email=bench@localhost", "-c", "gc.auto=0"]
    subprocess.run(["git", *options, *arguments], cwd=root, check=True, stdout=subprocess.DEVNULL)


def source(root: Path, number: int) -> Path:
    folder = number // FILES_A_FOLDER
    return root / f"part{folder // FILES_A_FOLDER}/module{folder}/file{number}.py"


@contextlib.contextmanager
def repository(count: int) -> Iterator[Path]:
    """All its files are committed, and have 4 KB on average."""
    code, chance = texts.code(1_000_000), random.Random(count)
    with tempfile.TemporaryDirectory() as name:
        root = Path(name).resolve() / "project"
        for number in range(count):
            path, start = source(root, number), chance.randrange(len(code) // 2)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(f"# {number}\n{code[start : start + chance.randrange(8000)]}\n")
            # git's index does not vouch for a file that is as new as itself.
            os.utime(path, (time.time() - 60,) * 2)
        (root / ".gitignore").write_text("node_modules/\n")
        git(root, "init", "--quiet", "--initial-branch", "main")
        git(root, "add", "--all")
        git(root, "commit", "--quiet", "--message", "Start")
        yield root


def hook(root: Path, event: str, **more: object) -> float:
    message = json.dumps({"session_id": "bench", "cwd": str(root), "hook_event_name": event} | more).encode()
    start = time.perf_counter()
    done = subprocess.run([CARETD, "hook"], input=message, capture_output=True, check=True)
    if done.stderr:
        raise RuntimeError(done.stderr.decode())
    return time.perf_counter() - start


def shell_hook(root: Path, event: str) -> float:
    return hook(root, event, tool_name="Bash", tool_input={"command": "make"})


def prompt(root: Path) -> float:
    return hook(root, "UserPromptSubmit", prompt="Work.")


def change(root: Path, number: int) -> None:
    with source(root, number).open("a") as file:
        file.write("changed = True\n")


def shadow_checkpoint(root: Path, shadow: str) -> float:
    """As Cline keeps its own: a second repository over the same work tree."""
    place = ["--git-dir", shadow, "--work-tree", str(root)]
    start = time.perf_counter()
    if not os.listdir(shadow):
        git(root, *place, "init", "--quiet")
    git(root, *place, "add", "--all")
    git(root, *place, "commit", "--quiet", "--allow-empty", "--message", "Checkpoint")
    return time.perf_counter() - start


def by_shadow(root: Path) -> tuple[float, float]:
    """The first checkpoint, and the two around a command."""
    with tempfile.TemporaryDirectory() as shadow:
        first, pairs = shadow_checkpoint(root, shadow), []
        for number in range(COMMANDS):
            before = shadow_checkpoint(root, shadow)
            change(root, number)
            pairs.append(before + shadow_checkpoint(root, shadow))
    return first, median(pairs)


def first_checkpoint(root: Path) -> float:
    """Until a first command may run, in a daemon that has never seen the project."""
    with serving():
        return prompt(root) + shell_hook(root, "PreToolUse")


def by_hooks(root: Path) -> tuple[float, float, float, float]:
    """The same two times, and then the megabytes stored and resident."""
    first, pairs = median(first_checkpoint(root) for _ in range(CHECKPOINTS)), []
    with serving() as (link, folder, _):
        prompt(root)
        for number in range(COMMANDS):
            before = shell_hook(root, "PreToolUse")
            change(root, number)
            pairs.append(before + shell_hook(root, "PostToolUse"))
        hook(root, "Stop")
        if [len(turn["files"]) for turn in link.call("caret/turns", uri=root.as_uri())["turns"]] != [COMMANDS]:
            raise RuntimeError("the turn was not recorded whole")
        link.call("caret/flushJournal")
        stored = sum(path.stat().st_size for path in (folder / "state").rglob("*") if path.is_file())
        return first, median(pairs), stored / 1e6, link.megabytes()


def keys_during(link: Link, root: Path, command: Sequence[str]) -> tuple[list[float], float]:
    """Each key's time, and the longest that the loop ran between two, while a turn runs the command and is recorded."""
    key = request("caret/command", uri=(root / "typed.py").as_uri(), command="insertText", text="k")
    times: list[float] = []
    before, longest = loop_time(link), 0.0
    with subprocess.Popen([os.path.abspath(CARETD), "turn", "--", *command], cwd=root) as turn:
        while turn.poll() is None or not times:
            time.sleep(0.005)
            times.append(link.timed(key))
            now = loop_time(link)
            before, longest = now, max(longest, now - before)
    if turn.returncode != 0:
        raise RuntimeError(f"{command[0]} failed")
    return times, longest


def keys(root: Path) -> Iterator[Row]:
    """The limit is that of `stalls`. It is on the loop's own time, since a key's also depends on the free cores."""
    git(root, "checkout", "--quiet", "-b", "other")
    for number in range(0, FILES, 2):
        change(root, number)
    git(root, "commit", "--quiet", "--all", "--message", "Change every other file")
    (root / "typed.py").write_text(texts.code(50_000))
    yardstick = git_diff(texts.code(10_000_000), texts.with_scattered_edits(texts.code(10_000_000)))
    install = [sys.executable, "-c", INSTALL]
    bursts = {
        "the first checkpoint": ["true"],
        "no work": ["sleep", "1"],
        f"a checkout of {FILES // 2:,} files": ["git", "checkout", "--quiet", "main"],
        f"an install of {FILES:,} ignored files": [*install, "node_modules", str(FILES)],
        f"an install of {FILES:,} recorded files": [*install, "vendor", str(FILES)],
    }
    with serving() as (link, _, _):
        link.call("caret/open", uri=(root / "typed.py").as_uri())
        for work, command in bursts.items():
            times, hold = keys_during(link, root, command)
            spread = f"{duration(median(times))}, {duration(percentile(times, 99))}"
            yield Row([f"A key during {work}, median and 99th percentile", spread, "", "", ""])
            yield ratio("The loop's longest hold meanwhile", hold, yardstick, "`git diff` of 10 MB", HOLD_LIMIT)


def megabytes(what: str, amount: float, limit: float) -> Row:
    return Row([what, f"{amount:.3g} MB", "", "", f"{limit} MB"], amount > limit)


def rows() -> Iterator[Row]:
    yield Row(["Work", "caretd", "Beside", "Ratio", "Limit"])
    with repository(FILES) as root:
        first, pair, stored, resident = by_hooks(root)
        shadow_first, shadow_pair = by_shadow(root)
        yield ratio(f"The first checkpoint of {FILES:,} files", first, shadow_first, "shadow git", CHECKPOINT_LIMIT)
        yield ratio("The two hooks around a command, median", pair, shadow_pair, "shadow git", HOOKS_LIMIT)
        yield megabytes(f"Stored after {COMMANDS} commands", stored, STORED_LIMIT)
        yield megabytes("Resident then", resident, RESIDENT_LIMIT)
        yield from keys(root)
    with repository(10 * FILES) as root:
        large_first, large_pair, _, _ = by_hooks(root)
        beside = f"{FILES:,} files"
        yield ratio(f"The first checkpoint of {10 * FILES:,} files", large_first, first, beside, GROWTH_LIMIT)
        yield ratio("The two hooks there, median", large_pair, pair, beside, HOOKS_GROWTH_LIMIT)


def measure() -> Iterator[Row]:
    """FILES in the environment sets the smaller project's size. The limits are meant for 10,000."""
    with mock.patch.dict(os.environ, GIT_CONFIG_GLOBAL=os.devnull, GIT_CONFIG_NOSYSTEM="1"):
        yield from rows()
