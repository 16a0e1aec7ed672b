"""Reads ordinary commits out of git clones: each text file that one modified, before and after."""

import contextlib
import re
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import histories

COMMITS = 3000
CODE = (".c", ".cc", ".cpp", ".go", ".h", ".java", ".js", ".kt", ".php", ".py", ".rb", ".rs", ".swift", ".ts")
OTHER_TEXT = (".json", ".md", ".rst", ".toml", ".txt", ".yaml", ".yml")
# Given in full, so that the user's settings for git do not change the cases.
DIFF_FLAGS = [
    *["--unified=0", "--inter-hunk-context=0", "--histogram", "--indent-heuristic", "--full-index"],
    *["--no-prefix", "--no-renames", "--no-color", "--no-ext-diff", "--no-textconv"],
]
FILE_HEAD = re.compile(r"^index (\w+)\.\.(\w+).*\n--- .*\n\+\+\+ ([^\t\n]+)", re.MULTILINE)
HUNK_HEAD = re.compile(r"^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@", re.MULTILINE)

# Gives a blob's lines without their ends, or none unless it is text whose every line ends in a bare line feed.
Reader = Callable[[str], list[str]]


class Hunk(NamedTuple):
    """Line numbers, from 0."""

    old: range
    new: range


@dataclass
class Change:
    """What one commit did to one file."""

    read: Reader
    path: str
    old_blob: str
    new_blob: str
    hunks: list[Hunk]
    following: "Change | None" = None
    """What a later commit did to the text that this one left."""

    @cached_property
    def old(self) -> list[str]:
        return self.read(self.old_blob)

    @cached_property
    def new(self) -> list[str]:
        return self.read(self.new_blob)

    @cached_property
    def removed(self) -> set[str]:
        return {self.old[index].strip() for hunk in self.hunks for index in hunk.old} - {""}

    @cached_property
    def added(self) -> set[str]:
        return {self.new[index].strip() for hunk in self.hunks for index in hunk.new} - {""}


@contextlib.contextmanager
def reader(clone: Path) -> Iterator[Reader]:
    command = ["git", "-C", str(clone), "cat-file", "--batch"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:

        def read(blob: str) -> list[str]:
            assert process.stdin and process.stdout
            process.stdin.write(f"{blob}\n".encode())
            process.stdin.flush()
            size = process.stdout.readline().split()[-1]
            text = histories.text(process.stdout.read(int(size) + 1)[:-1]) if size.isdigit() else None
            return text.split("\n")[:-1] if text and text.endswith("\n") and "\r" not in text else []

        yield read


def span(start: str, count: str) -> range:
    """A diff counts from 1, names the line before an empty span, and leaves out a count of 1."""
    first = int(start) - (count != "0")
    return range(first, first + int(count or 1))


def changes(clone: Path, read: Reader) -> list[Change]:
    """From the newest commits that are not merges. The order is that of the blobs' hashes: mixed, but repeatable."""
    patterns = [f"*{suffix}" for suffix in CODE + OTHER_TEXT]
    choice = [f"-{COMMITS}", "--no-merges", "--full-history", "--diff-filter=M"]
    log = histories.git(clone, "log", "--format=", *choice, *DIFF_FLAGS, "--", *patterns)
    found = {}
    for patch in log.decode(errors="replace").split("\ndiff --git "):
        if head := FILE_HEAD.search(patch):
            old, new, path = head.groups()
            hunks = [Hunk(span(*numbers[:2]), span(*numbers[2:])) for numbers in HUNK_HEAD.findall(patch)]
            found[old] = Change(read, path, old, new, hunks)
    for change in found.values():
        change.following = found.get(change.new_blob)
    return [found[blob] for blob in sorted(found)]
