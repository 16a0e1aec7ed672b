"""Reads merges out of git clones: each file that both parents of a merge commit changed."""

import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

MERGE_COMMITS = 1000
LARGEST_FILE = 200_000


class Merge(NamedTuple):
    name: str
    base: str
    live: str
    incoming: str
    committed: str


def git(clone: Path, *arguments: str) -> bytes:
    return subprocess.run(["git", "-C", str(clone), *arguments], stdout=subprocess.PIPE, check=False).stdout


def clones(folders: str) -> list[Path]:
    """`folders` is a list as in PATH. Each is a clone, or has clones up to two levels below it."""
    found = []
    for root in map(Path, filter(None, folders.split(":"))):
        for folder in sorted([root, *root.glob("*"), *root.glob("*/*")]):
            if (folder / "objects").is_dir() and (folder / "HEAD").is_file():
                found.append(folder)
    return found


def changed(clone: Path, old: str, new: str) -> dict[bytes, tuple[str, str]]:
    """The files that were modified, each with its old and its new blob."""
    fields = git(clone, "diff-tree", "-r", "-z", "--diff-filter=M", old, new).split(b"\0")
    return {
        path: (row.split()[2].decode(), row.split()[3].decode())
        for row, path in zip(fields[::2], fields[1::2], strict=False)
    }


def text(content: bytes) -> str | None:
    """None for a file that is large, binary, not UTF-8, or has conflict markers."""
    if not content or len(content) > LARGEST_FILE or b"\0" in content or b"<<<<<<<" in content:
        return None
    try:
        return content.decode()
    except UnicodeDecodeError:
        return None


def merges(clone: Path) -> Iterator[Merge]:
    """From the newest merge commits. The first parent plays the live text, and the second the replacement."""
    seen = set()
    log = git(clone, "log", "--min-parents=2", "--max-parents=2", f"-{MERGE_COMMITS}", "--format=%H %P").decode()
    for commit, first, second in map(str.split, log.splitlines()):
        base = git(clone, "merge-base", first, second).decode().strip()
        if base in ("", first, second):
            continue
        live, incoming, committed = (changed(clone, base, tip) for tip in (first, second, commit))
        for path in sorted(live.keys() & incoming.keys() & committed.keys()):
            blobs = (*live[path], incoming[path][1])
            if blobs in seen or blobs[1] == blobs[2]:
                continue
            seen.add(blobs)
            contents = (git(clone, "cat-file", "blob", blob) for blob in (*blobs, committed[path][1]))
            texts = [found for found in map(text, contents) if found is not None]
            if len(texts) == 4:
                yield Merge(f"{commit[:10]} {path.decode(errors='replace')}", *texts)
