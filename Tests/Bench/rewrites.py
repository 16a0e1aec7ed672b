"""Rewrites in which each word's fate is known from how they were made, so that no diff has to judge another."""

import ast
import functools
import itertools
import json
import random
import re
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import texts

CASES_OF_A_KIND = 25
CARETS_IN_A_CASE = 40
WORDS = re.compile(r"\b[A-Za-z_]\w{2,}")
TOOLS = Path(sys.executable).parent


class Rewrite(NamedTuple):
    old: str
    new: str
    # Offsets of one place in `old` and in `new`.
    carets: list[tuple[int, int]]


class Piece(NamedTuple):
    """Part of a new text. It has the words of the old text from `start` on, unless that is None."""

    text: str
    start: int | None = None


def assembled(old: str, pieces: Sequence[Piece]) -> Rewrite:
    """Puts a caret after the first letter of every word that survives. A piece that gains or drops one gets none."""
    carets, length = [], 0
    for text, start in pieces:
        if start is not None:
            pairs = list(zip(WORDS.finditer(old, start), WORDS.finditer(text), strict=False))
            if all(after[0] in (before[0], "another_name") for before, after in pairs):
                carets += [(a.start() + 1, length + b.start() + 1) for a, b in pairs if a[0] == b[0]]
        length += len(text)
    return Rewrite(old, "".join(piece.text for piece in pieces), carets)


def piped(old: str, tool: str, *arguments: str) -> Rewrite:
    new = subprocess.run([TOOLS / tool, *arguments], input=old, capture_output=True, text=True).stdout
    return assembled(old, [Piece(new, 0)])


def python_formatter(old: str, rng: random.Random) -> Rewrite:
    return piped(old, "ruff", "format", "--isolated", f"--line-length={rng.randrange(50, 120)}", "-")


def c_formatter(old: str, rng: random.Random) -> Rewrite:
    style = rng.choice(["LLVM", "Chromium", "WebKit", "Microsoft"])
    return piped(old, "clang-format", f"--style={{BasedOnStyle: {style}, SortIncludes: Never}}")


def rewrapped(old: str, rng: random.Random) -> Rewrite:
    width = str(rng.randrange(30, 200))
    new = subprocess.run(["fmt", "--uniform-spacing", "-w", width], input=old, capture_output=True, text=True).stdout
    return assembled(old, [Piece(new, 0)])


def json_indented(source: str, rng: random.Random) -> Rewrite:
    """A syntax tree as JSON: few distinct words, many times over."""
    nodes = [{"kind": type(node).__name__, "fields": node._fields} for node in ast.walk(ast.parse(source))]
    layouts = [json.dumps(nodes[:400], indent=indent) for indent in rng.sample([None, 2, "\t"], 2)]
    return assembled(layouts[0], [Piece(layouts[1], 0)])


def cut_at(old: str, pattern: str) -> list[Piece]:
    starts = sorted({0, len(old), *(match.start() for match in re.finditer(pattern, old, re.MULTILINE))})
    return [Piece(old[start:end], start) for start, end in itertools.pairwise(starts)]


def refactored(old: str, rng: random.Random) -> Rewrite:
    """One definition in five changes place, and one name changes everywhere."""
    pieces = cut_at(old, r"^ {0,4}def ")
    movers = rng.sample(range(len(pieces)), len(pieces) // 5)
    for index, piece in zip(movers, [pieces[index] for index in movers[1:] + movers[:1]], strict=True):
        pieces[index] = piece
    name = re.compile(rf"\b{rng.choice(WORDS.findall(old))}\b")
    return assembled(old, [Piece(name.sub("another_name", text), start) for text, start in pieces])


def edited(old: str, rng: random.Random) -> Rewrite:
    """Lines deleted, commented out and added, about one in ten of each."""
    words, pieces = WORDS.findall(old), []
    for line, start in cut_at(old, "^"):
        fate = rng.randrange(10)
        if fate == 0:
            pieces.append(Piece("    {} = {}({})\n".format(*rng.sample(words, 3))))
        if fate != 1:
            pieces.append(Piece("# " + line if fate == 2 else line, start))
    return assembled(old, pieces)


KINDS: dict[str, tuple[list[Path], Callable[[str, random.Random], Rewrite]]] = {
    "ruff format": (texts.PYTHON_SOURCES, python_formatter),
    "clang-format": (texts.C_HEADERS, c_formatter),
    "prose rewrapped": (texts.LICENCES, rewrapped),
    "JSON indented": (texts.PYTHON_SOURCES, json_indented),
    "code moved": (texts.PYTHON_SOURCES, refactored),
    "lines edited": (texts.PYTHON_SOURCES, edited),
}


def cases(kind: str) -> Iterator[Rewrite]:
    paths, rewrite = KINDS[kind]
    paths, rng = [path for path in paths if 5_000 < path.stat().st_size < 80_000], random.Random(kind)
    while True:
        old, new, carets = rewrite(texts.read(rng.choice(paths)), rng)
        if old != new and len(carets) >= CARETS_IN_A_CASE:
            yield Rewrite(old, new, rng.sample(carets, CARETS_IN_A_CASE))


@functools.cache
def corpus() -> dict[str, list[Rewrite]]:
    return {kind: list(itertools.islice(cases(kind), CASES_OF_A_KIND)) for kind in KINDS}
