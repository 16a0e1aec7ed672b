"""Rows, taps and visual moves, which should cost the same at any size."""

from collections.abc import Iterator
from statistics import median

from link import URI, Link, private_daemon, request
from report import Row, duration

PHRASE = "the tide is high הגאות גבוהה at 6 o'clock "
FRAME = {"x": 0, "y": 0, "width": 810, "height": 1000}
WORK = {
    "Rows": request("caret/rows", uri=URI),
    "A tap": request("caret/pointer", uri=URI, phase="down", point={"x": 215, "y": 500}),
    "Right": request("caret/key", uri=URI, key="right"),
    "A word left": request("caret/key", uri=URI, key="alt+left"),
    "Down": request("caret/key", uri=URI, key="down"),
    "A letter": request("caret/command", uri=URI, command="insertText", text="k"),
}


def repeated(piece: str, size: int) -> str:
    return piece * (size // len(piece.encode()))


def show_middle(link: Link, text: str, wrap: int | None) -> None:
    link.open(text)
    link.call("caret/configure", uri=URI, wrapColumn=wrap)
    link.call("caret/setViewport", uri=URI, frame=FRAME, lineHeight=20, scrollTop=0, scrollLeft=0)
    link.call("caret/key", uri=URI, key="right")


def measure() -> Iterator[Row]:
    yield Row(["Mixed English and Hebrew, 50 rows in sight", *WORK])
    paragraph = PHRASE * 5 + "\n"
    for name, text in {
        "50 KB": repeated(paragraph, 50_000),
        "50 MB": repeated(paragraph, 50_000_000),
        "One line of 50 KB": repeated(PHRASE, 50_000),
        "One line of 5 MB": repeated(PHRASE, 5_000_000),
    }.items():
        for wrap in (80, None):
            with private_daemon() as link:
                show_middle(link, text, wrap)
                times = [median(link.timed(message) for _ in range(21)) for message in WORK.values()]
            yield Row([name + (", wrapped" if wrap else ""), *map(duration, times)])
