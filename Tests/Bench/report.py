"""The rows of the benchmark's tables."""

from collections.abc import Sequence
from typing import NamedTuple


class Row(NamedTuple):
    cells: list[str]
    is_over_limit: bool = False


def duration(seconds: float) -> str:
    if seconds < 0.000_999_5:
        return f"{seconds * 1e6:.0f} µs"
    return f"{seconds * 1e3:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def percentile(values: Sequence[float], percent: int) -> float:
    return sorted(values)[(len(values) - 1) * percent // 100]


def ratio(work: str, ours: float, theirs: float, beside: str, limit: float) -> Row:
    cells = [work, duration(ours), f"{duration(theirs)} ({beside})", f"{ours / theirs:.2g}", f"{limit:g}"]
    return Row(cells, ours / theirs > limit)
