"""The oracle: which edits are owed to their authors, and what ends that debt.

What a person typed, or an agent was told it had written, leaves the text only by their own act, by git, by a writer
who had seen it, or into a lasting hunk. Only `Oracle.excuse` and `Oracle.git_wrote` let an edit off.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from program import Change


@dataclass(frozen=True)
class Hunk:
    id: int
    kind: str
    start: int
    current: str
    other: str
    swapped: str
    """The whole text, with `other` in the place of `current`."""

    def __str__(self) -> str:
        return f"{self.kind} {self.current!r}, other {self.other!r}"

    def differences(self) -> set[str]:
        current, other = (set(re.findall(r"\w+", text)) for text in (self.current, self.other))
        return {f"+{word}" for word in current - other} | {f"-{word}" for word in other - current}


@dataclass(frozen=True)
class State:
    text: str = ""
    disk: str = ""
    hunks: list[Hunk] = field(default_factory=list)

    def keeps(self, change: Change) -> bool:
        lasting = (hunk.swapped for hunk in self.hunks if hunk.kind in ("conflict", "undone"))
        return change.is_in(self.text) or any(map(change.is_in, lasting))

    def has_settled(self, change: Change) -> bool:
        """Whether the text has it outside any conflict. A conflict keeps whole lines, whoever wrote them."""
        swapped = (hunk.swapped for hunk in self.hunks if hunk.kind == "conflict")
        return change.is_in(self.text) and all(map(change.is_in, swapped))


@dataclass
class Edit:
    change: Change
    author: str
    is_typed: bool
    was_saved: bool = False
    is_ahead: bool = False
    """The text has it and the file does not, so git takes it along like any unsaved typing."""
    has_left: bool = False
    """The text has been without it, so a hunk may be what brought it back."""
    is_with_git: bool = False
    """Git took it out of the file, and has not put it back."""
    excuse: str | None = None

    def __str__(self) -> str:
        return f"{self.author}'s {'saved' if self.was_saved else 'unsaved'} {self.change}"

    def goes(self, before: str, after: str) -> bool:
        return self.change.is_in(before) and not self.change.is_in(after)


class Oracle:
    def __init__(self) -> None:
        self.edits: list[Edit] = []
        self.copied: set[str] = set()
        """Words that a person doubled, by taking back a hunk that showed them."""
        self.hunk_ids: set[int] = set()
        self.hunk_differences: set[str] = set()

    def owed(self) -> list[Edit]:
        return [edit for edit in self.edits if not edit.excuse and not edit.is_with_git]

    def observe(self, state: State) -> None:
        for edit in self.edits:
            edit.has_left |= not edit.change.is_in(state.text)
            edit.is_ahead |= edit.goes(state.text, state.disk)
        for hunk in state.hunks:
            if hunk.kind != "conflict":
                self.hunk_ids.add(hunk.id)
                self.hunk_differences |= hunk.differences()

    def breaches(self, state: State) -> Iterator[str]:
        yield from (f"lost: {edit}" for edit in self.owed() if not state.keeps(edit.change))
        for word, count in Counter(re.findall(r"\w+_\d+x", state.text)).items():
            if count > 1 and word not in self.copied:
                yield f"doubled: {word}"

    @staticmethod
    def excuse(edits: list[Edit], why: str) -> None:
        for edit in edits:
            edit.excuse = edit.excuse or why

    def removed(self, writer: str, seen: str, written: str) -> None:
        self.excuse([edit for edit in self.edits if edit.goes(seen, written)], f"{writer} saw it and removed it")

    def saved(self, text: str) -> None:
        for edit in self.edits:
            edit.was_saved |= edit.change.is_in(text)
            edit.is_ahead = False

    def discarded(self, author: str, before: State) -> list[Edit]:
        """Gives the additions that must now be gone."""
        own = [edit for edit in self.edits if edit.author == author]
        unsaved = [edit for edit in own if not edit.was_saved]
        gone = [edit for edit in unsaved if edit.change.adds and not edit.has_left]
        # Saved typing that stayed in the text when a stale write left it out is unsaved again.
        self.excuse(unsaved + [edit for edit in own if edit.goes(before.text, before.disk)], f"{author} discarded it")
        # Such an agent was not told that it had written, but that its edit is unsaved.
        riders = [edit for edit in self.edits if not edit.is_typed and not edit.was_saved]
        self.excuse(riders, "it stood on unsaved typing")
        return gone

    def kept(self, author: str, hunk: Hunk, text: str) -> None:
        if hunk.kind != "change":
            self.excuse([edit for edit in self.edits if edit.goes(hunk.swapped, text)], f"{author} declined it")

    def took_back(self, author: str, hunk: Hunk, text: str) -> None:
        shown = [edit for edit in self.edits if edit.goes(text, hunk.swapped)]
        if hunk.kind != "conflict":
            # A typed word that never left the text is no part of the change, whatever the hunk's range covers.
            shown = [edit for edit in shown if not (edit.is_typed and edit.change.adds and not edit.has_left)]
        self.excuse(shown, f"{author} took it back")
        self.copied |= {word for word in re.findall(r"\w+", hunk.other) if hunk.swapped.count(word) > 1}

    def git_wrote(self, before: str, after: str) -> list[Edit]:
        """Takes the file's two texts, and gives the edits that git removed."""
        removed = [edit for edit in self.owed() if edit.was_saved and not edit.is_ahead and edit.goes(before, after)]
        for edit in self.edits:
            if edit.was_saved and edit.goes(before, after):
                edit.is_with_git = True
            # A branch that never had a word does not bring that word's deletion back.
            elif edit.change.kind != "deletion" and edit.goes(after, before):
                edit.is_with_git = False
        return removed

    def git_breaches(self, removed: list[Edit], state: State) -> Iterator[str]:
        for hunk in state.hunks:
            # A hunk may return, under a new id, with the text that it stood on.
            if hunk.kind != "conflict" and hunk.id not in self.hunk_ids and hunk.differences() - self.hunk_differences:
                yield f"git made a hunk: {hunk}"
        for edit in removed:
            if edit.change.kind != "deletion" and state.has_settled(edit.change):
                yield f"carried past git: {edit}"
