"""A text with its selections drawn in: ‸ is a caret, ⟦ an anchor and ⟧ an active end."""

import bisect
import re
from collections.abc import Sequence
from typing import TypedDict

_SIGN = re.compile("[‸⟦⟧]")
_PAIRED = re.compile("(?:‸|⟦⟧|⟧⟦)*")
_LINE_END = re.compile("\r\n|\r|\n")


class Position(TypedDict):
    """Both count from zero. `character` counts code points, as Python's strings do."""

    line: int
    character: int


class Selection(TypedDict):
    anchor: Position
    active: Position


def read_picture(picture: str) -> tuple[str, list[Selection]]:
    """The text without the signs, and the selections in its order."""
    signs = list(_SIGN.finditer(picture))
    if not _PAIRED.fullmatch("".join(sign[0] for sign in signs)):
        raise ValueError(f"each ⟦ needs a ⟧ as the next or the last sign: {picture!r}")
    text = _SIGN.sub("", picture)
    starts = _line_starts(text)
    anchors: list[Position] = []
    actives: list[Position] = []
    for count, sign in enumerate(signs):
        offset = sign.start() - count
        line = bisect.bisect_right(starts, offset) - 1
        if sign[0] != "⟧":
            anchors.append(Position(line=line, character=offset - starts[line]))
        if sign[0] != "⟦":
            actives.append(Position(line=line, character=offset - starts[line]))
    return text, [Selection(anchor=anchor, active=active) for anchor, active in zip(anchors, actives, strict=True)]


def draw_picture(text: str, selections: Sequence[Selection]) -> str:
    """The selections must not overlap."""
    starts = _line_starts(text)
    signs: list[tuple[int, str]] = []
    ends = [[starts[end["line"]] + end["character"] for end in (each["anchor"], each["active"])] for each in selections]
    for anchor, active in sorted(ends, key=sorted):
        signs += [(active, "‸")] if anchor == active else sorted([(anchor, "⟦"), (active, "⟧")])
    pieces: list[str] = []
    done = 0
    for offset, sign in signs:
        pieces += [text[done:offset], sign]
        done = offset
    return "".join(pieces) + text[done:]


def _line_starts(text: str) -> list[int]:
    return [0, *(end.end() for end in _LINE_END.finditer(text))]
