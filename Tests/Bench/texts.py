"""Texts to measure with, made from files that the machine already has."""

import functools
import random
import sysconfig
from pathlib import Path

PYTHON_SOURCES = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
C_HEADERS = sorted(Path("/usr/include").glob("*.h"))
LICENCES = sorted(Path("/usr/share/common-licenses").iterdir())


def read(path: Path) -> str:
    """As ASCII with LF line ends, so that every tool counts offsets alike."""
    return path.read_text(encoding="ascii", errors="ignore").replace("\f", "")


@functools.cache
def code(size: int) -> str:
    """Python's standard library, over and over. Each round has a name of its own for `self`."""
    library = "".join(map(read, PYTHON_SOURCES))
    return "".join(library.replace("self", f"own{n}") for n in range(1 + size // len(library)))[:size]


def with_scattered_edits(text: str, count: int = 100, seed: int = 1) -> str:
    cuts = sorted(random.Random(seed).sample(range(len(text)), count))
    parts = [text[start:end] for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True)]
    return parts[0] + "".join(f"edit{n}()\n{part[3:]}" for n, part in enumerate(parts[1:]))


def with_edited_lines(text: str, count: int = 100) -> str:
    """Each of those lines loses its end, and gets a new line above it."""
    lines = text.split("\n")
    for number in random.Random(1).sample(range(len(lines)), count):
        lines[number] = f"edit{number}()\n{lines[number][:-3]}"
    return "\n".join(lines)


def reindented(text: str) -> str:
    """From spaces to tabs, or back."""
    return text.replace("    ", "\t") if text.count("    ") > text.count("\t") else text.replace("\t", "    ")


def noise(size: int, seed: int) -> str:
    letters = bytes(b"etaoin \n"[byte % 8] for byte in range(256))
    return random.Random(seed).randbytes(size).translate(letters).decode()


def shuffled_lines(text: str) -> str:
    lines = text.split("\n")
    random.Random(1).shuffle(lines)
    return "\n".join(lines)
