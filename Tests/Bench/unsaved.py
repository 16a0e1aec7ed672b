"""Merges small unsaved edits with real commits from the git clones in CLONES, beside `git merge-file`."""

import os
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

import commits
import histories
from histories import Merge
from link import private_daemon
from merges import by_caretd, by_git
from report import Row
from typists import BESIDE, KINDS, Edit, Kind, squeezed

# In percent: of all cases, and of those beside the commit.
MOST_WRONG = 2
MOST_NEEDLESS = 10
# No more of a clone's changes are read, so a rare kind may have fewer cases than it is allowed.
CHANGES_READ = 2000

Outcome = Literal["right", "conflict", "wrong"]
OUTCOMES: list[Outcome] = ["right", "conflict", "wrong"]


class Case(NamedTuple):
    kind: Kind
    edit: Edit
    merge: Merge


def joined(lines: list[str]) -> str:
    return "".join(f"{line}\n" for line in lines)


def cases(clone: Path) -> Iterator[Case]:
    """At most one of each kind from a change."""
    counts: Counter[Kind] = Counter()
    with commits.reader(clone) as read:
        for change in commits.changes(clone, read)[:CHANGES_READ]:
            kinds = [kind for kind in KINDS if counts[kind] < kind.per_clone]
            if not (kinds and change.old and change.new):
                continue
            for kind in kinds:
                if edit := next(kind.edits(change), None):
                    counts[kind] += 1
                    name = f"{kind.edits.__name__}-{change.old_blob[:10]}-{Path(change.path).name}"
                    texts = map(joined, [change.old, edit.live, change.new, edit.want or []])
                    yield Case(kind, edit, Merge(name, *texts))


def written(text: str) -> list[str]:
    return [line.rstrip() for line in text.split("\n") if line.strip()]


def judge(case: Case, text: str, has_conflict: bool) -> Outcome:
    """A conflict that has lost the typing is wrong too."""
    if has_conflict:
        return "conflict" if squeezed(case.edit.typed) in squeezed(text) else "wrong"
    return "right" if case.edit.want and written(text) == written(case.merge.committed) else "wrong"


def keep_miss(case: Case, outcome: Outcome, got: str) -> None:
    """Writes the texts of a wrong merge or a needless conflict under the folder that MISSES names."""
    is_miss = outcome == "wrong" or (outcome == "conflict" and case.kind == BESIDE)
    if is_miss and (root := os.environ.get("MISSES")):
        merge = case.merge
        folder = Path(root, outcome, merge.name)
        folder.mkdir(parents=True, exist_ok=True)
        want = merge.committed if case.edit.want else "a conflict\n"
        texts = {"base": merge.base, "live": merge.live, "incoming": merge.incoming, "want": want, "got": got}
        for name, text in texts.items():
            (folder / name).write_bytes(text.encode())


def counts_row(title: str, ours: Counter[Outcome], theirs: Counter[Outcome]) -> Row:
    cells = [" / ".join(str(tally[outcome]) for outcome in OUTCOMES) for tally in (ours, theirs)]
    return Row([title, str(ours.total()), *cells])


def share_row(title: str, outcome: Outcome, limit: int, ours: Counter[Outcome], theirs: Counter[Outcome]) -> Row:
    cells = [f"{tally[outcome] / max(tally.total(), 1):.1%}" for tally in (ours, theirs)]
    return Row([f"{title} (limit {limit}%)", str(ours.total()), *cells], 100 * ours[outcome] > limit * ours.total())


def measure() -> Iterator[Row]:
    clones = histories.clones(os.environ.get("CLONES", ""))
    if not clones:
        yield Row(["No edits were merged: CLONES names no folder with git clones"])
        return
    ours: defaultdict[Kind, Counter[Outcome]] = defaultdict(Counter)
    theirs: defaultdict[Kind, Counter[Outcome]] = defaultdict(Counter)
    with private_daemon() as link, tempfile.TemporaryDirectory() as folder:
        for case in (case for clone in clones for case in cases(clone)):
            text, has_conflict = by_caretd(case.merge, link)
            outcome = judge(case, text, has_conflict)
            keep_miss(case, outcome, text)
            ours[case.kind][outcome] += 1
            theirs[case.kind][judge(case, *by_git(case.merge, Path(folder)))] += 1
    title = f"Right / conflict / silently wrong, in {len(clones)} histories"
    yield Row([title, "Cases", "caretd", "`git merge-file --ours`"])
    for kind in KINDS:
        yield counts_row(kind.title, ours[kind], theirs[kind])
    totals = [sum(tallies.values(), Counter[Outcome]()) for tallies in (ours, theirs)]
    yield counts_row("All", *totals)
    yield share_row("Silently wrong", "wrong", MOST_WRONG, *totals)
    yield share_row("Needless conflicts, in the first kind", "conflict", MOST_NEEDLESS, ours[BESIDE], theirs[BESIDE])
