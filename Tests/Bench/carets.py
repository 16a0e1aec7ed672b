"""How many carets each tool loses."""

import json
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path

import chart
import rewrites
from fast_diff_match_patch import diff  # type: ignore[import-not-found, import-untyped, unused-ignore]
from link import URI, caret, private_daemon
from report import Row
from rewrites import Rewrite

CHART = Path(".build/lost-carets.svg")


def peer_diff(case: Rewrite) -> list[tuple[str, int]]:
    """The C++ diff-match-patch, with its usual limit of one second. Gives `=`, `-` or `+`, and a length."""
    steps: list[tuple[str, int]] = diff(case.old, case.new, timelimit=1, cleanup="No")
    return steps


def by_caretd(case: Rewrite) -> int:
    with private_daemon() as link:
        link.open(case.old)
        for n, (before, _) in enumerate(case.carets):
            link.call("caret/setSelections", uri=URI, view=f"v{n}", selections=[caret(case.old, before)])
        link.call("caret/replace", uri=URI, text=case.new)
        return sum(
            link.call("caret/view", uri=URI, view=f"v{n}")["selections"] != [caret(case.new, after)]
            for n, (_, after) in enumerate(case.carets)
        )


def by_diff_match_patch(case: Rewrite) -> int:
    """A caret goes where the character after it went, and to the start of a deletion that took that."""
    images: list[int] = []
    reached = 0
    for operation, length in peer_diff(case):
        images += {"=": range(reached, reached + length), "-": [reached] * length, "+": []}[operation]
        reached += length * (operation != "-")
    return sum(images[before] != after for before, after in case.carets)


def by_emacs(case: Rewrite) -> int:
    task = json.dumps([case.old, case.new, [before for before, _ in case.carets]])
    command = ["emacs", "-Q", "--batch", "--load", str(Path(__file__).with_name("carets.el"))]
    output = subprocess.run(command, input=task, stdout=subprocess.PIPE, text=True, check=True).stdout
    return sum(landed != after for landed, (_, after) in zip(json.loads(output), case.carets, strict=True))


TOOLS: dict[str, Callable[[Rewrite], int]] = {
    "caretd": by_caretd,
    "diff-match-patch": by_diff_match_patch,
    "Emacs": by_emacs,
}


def measure() -> Iterator[Row]:
    carets = rewrites.CASES_OF_A_KIND * rewrites.CARETS_IN_A_CASE
    yield Row([f"Carets lost of {carets:,}", *TOOLS])
    lost: dict[str, dict[str, int]] = {}
    for kind, cases in rewrites.corpus().items():
        lost[kind] = {tool: sum(map(count, cases)) for tool, count in TOOLS.items()}
        yield Row([kind, *map(str, lost[kind].values())])
    yield Row([f"All {carets * len(lost):,}", *(f"{sum(row[tool] for row in lost.values()):,}" for tool in TOOLS)])
    CHART.write_text(chart.bars(f"Carets lost of {carets:,} (fewer is better)", lost))
