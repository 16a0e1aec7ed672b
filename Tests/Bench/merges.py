"""Replays the merges of the git clones in CLONES, beside `git merge-file`, against what the maintainers committed."""

import ast
import os
import subprocess
import tempfile
import warnings
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import histories
from histories import Merge
from link import URI, Link, private_daemon
from report import Row

OUTCOMES = ["as the maintainers did", "otherwise, with no conflict", "with a conflict"]


def by_caretd(case: Merge, link: Link) -> tuple[str, bool]:
    """The merged text, and whether it had conflicts."""
    link.open(case.live)
    conflicts = link.call("caret/replace", uri=URI, text=case.incoming, baseText=case.base)["conflicts"]
    return link.call("caret/text", uri=URI)["text"], bool(conflicts)


def by_git(case: Merge, folder: Path) -> tuple[str, bool]:
    """With `--ours`, git too keeps the live text in a conflict."""
    for name, text in [("live", case.live), ("base", case.base), ("incoming", case.incoming)]:
        (folder / name).write_bytes(text.encode())
    plain, ours = (
        subprocess.run(
            ["git", "merge-file", "--stdout", *flags, "live", "base", "incoming"],
            cwd=folder,
            stdout=subprocess.PIPE,
            check=False,
        )
        for flags in ([], ["--ours"])
    )
    return ours.stdout.decode(), plain.returncode != 0


def written_lines(text: str) -> Counter[str]:
    return Counter(filter(None, map(str.rstrip, text.splitlines())))


def open_brackets(text: str) -> list[int]:
    return [text.count(pair[0]) - text.count(pair[1]) for pair in ["()", "[]", "{}"]]


def is_python(text: str) -> bool:
    with warnings.catch_warnings(action="ignore"):
        try:
            ast.parse(text)
        except SyntaxError:
            return False
    return True


def is_damaged(case: Merge, result: str) -> bool:
    """Whether the result has a fault that neither side has, nor the committed text."""
    sound = [case.live, case.incoming, case.committed]
    words = {word for text in sound for word in text.split()}
    copies = [Counter(map(str.strip, text.splitlines())) for text in [result, *sound]]
    return (
        not words.issuperset(result.split())
        or all(open_brackets(text) == open_brackets(case.live) != open_brackets(result) for text in sound)
        or any(len(line) >= 20 and n > 1 >= max(other[line] for other in copies[1:]) for line, n in copies[0].items())
        or (case.name.endswith(".py") and not is_python(result) and all(map(is_python, sound)))
    )


def measure() -> Iterator[Row]:
    clones = histories.clones(os.environ.get("CLONES", ""))
    if not clones:
        yield Row(["No merges were replayed: CLONES names no folder with git clones"])
        return
    tallies: dict[str, Counter[str]] = {"caretd": Counter(), "`git merge-file --ours`": Counter()}
    with private_daemon() as link, tempfile.TemporaryDirectory() as folder:
        for case in (case for clone in clones for case in histories.merges(clone)):
            results = [by_caretd(case, link), by_git(case, Path(folder))]
            group = "Conflicts in git" if results[1][1] else "Clean in git"
            for tally, (text, has_conflict) in zip(tallies.values(), results, strict=True):
                is_same = written_lines(text) == written_lines(case.committed)
                tally[f"{group}: merged {OUTCOMES[2 if has_conflict else 0 if is_same else 1]}"] += 1
                tally["Damaged"] += is_damaged(case, text)
                tally["All"] += 1
    yield Row([f"Of {tallies['caretd']['All']:,} merges in {len(clones)} histories", *tallies])
    rows = [f"{group}: merged {outcome}" for group in ["Clean in git", "Conflicts in git"] for outcome in OUTCOMES]
    for row in ["Damaged", *rows]:
        ours, theirs = (tally[row] for tally in tallies.values())
        yield Row([row, f"{ours:,}", f"{theirs:,}"], is_over_limit=row == "Damaged" and ours > max(theirs, 3))
