"""Makes small edits to the text that a commit started from. How each is made says what merging it should give."""

import difflib
import os
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

import outline
from commits import CODE, Change
from outline import NAME

# A hunk of more lines is no small edit.
LONGEST_HUNK = 5
# A hunk with more unchanged lines between it and the commit is too easy.
FARTHEST_HUNK = 1
# A shorter word may be in both texts by chance.
SHORTEST_WORD = 3
# A removed statement that is this much like an added line may have moved.
LIKENESS = 0.6
PIECE = re.compile(r"\w+|.")


class Edit(NamedTuple):
    live: list[str]
    want: list[str] | None
    """None where only a conflict will do."""
    typed: str
    """What the text must still have if there is a conflict."""


def squeezed(text: str) -> str:
    return "".join(text.split())


def spliced(lines: list[str], span: range, new: list[str]) -> list[str]:
    return [*lines[: span.start], *new, *lines[span.stop :]]


def with_line(lines: list[str], after: int, line: str) -> list[str]:
    return [*lines[: after + 1], line, *lines[after + 1 :]]


def call_like(statement: str, argument: str = "42") -> str:
    """A line of our own, indented and ended as that statement is."""
    return f"{outline.indent(statement)}checkpoint({argument}){';' * statement.endswith(';')}"


def places(lines: list[str], run: list[str]) -> list[int]:
    return [index for index, line in enumerate(lines) if line == run[0] and lines[index : index + len(run)] == run]


def changed_statements(change: Change) -> Iterator[int]:
    """The lines of the old text that the commit changed or removed, and that are statements found only once."""
    if change.path.endswith(CODE):
        for index in (index for hunk in change.hunks for index in hunk.old):
            if outline.is_statement(change.old, index) and outline.only(change.old, change.old[index]) is not None:
                yield index


def differing(before: str, after: str) -> range:
    """The characters of `before` that lie between the equal ends of the two, widened to whole words."""
    first, second = PIECE.findall(before), PIECE.findall(after)
    same_start = os.path.commonprefix([first, second])
    same_end = os.path.commonprefix([first[len(same_start) :][::-1], second[len(same_start) :][::-1]])
    return range(sum(map(len, same_start)), len(before) - sum(map(len, same_end)))


def next_hunk(change: Change) -> Iterator[Edit]:
    """A hunk of the file's next commit, typed early."""
    if change.following:
        yield from in_changed_line(change, change.following)
        yield from in_nearby_lines(change, change.following)


def in_changed_line(change: Change, following: Change) -> Iterator[Edit]:
    """Both commits change one line, in places that a word parts."""
    single = {hunk.new: hunk.old for hunk in change.hunks if len(hunk.old) == len(hunk.new) == 1}
    for old, new in following.hunks:
        if old not in single or len(new) != 1 or not following.new:
            continue
        first, second, third = change.old[single[old].start], change.new[old.start], following.new[new.start]
        theirs, ours = differing(second, first), differing(second, third)
        if NAME.search(second[min(theirs.stop, ours.stop) : max(theirs.start, ours.start)]):
            typed = third[ours.start : ours.stop + len(third) - len(second)]
            shift = len(first) - len(second) if theirs.start < ours.start else 0
            line = first[: ours.start + shift] + typed + first[ours.stop + shift :]
            yield Edit(spliced(change.old, single[old], [line]), spliced(change.new, old, [third]), typed)


def in_nearby_lines(change: Change, following: Change) -> Iterator[Edit]:
    """The next commit changes lines that this one left alone."""
    for old, new in following.hunks:
        # An insertion is held by its two neighbours, and any other hunk by the lines that it replaces.
        held = old or range(old.start - 1, old.start + 1)
        gap = min(max(hunk.new.start - old.stop, old.start - hunk.new.stop) for hunk in change.hunks)
        is_apart = all(hunk.new.stop <= held.start or held.stop <= hunk.new.start for hunk in change.hunks)
        if max(len(old), len(new)) > LONGEST_HUNK or gap > FARTHEST_HUNK or not is_apart:
            continue
        if held.start < 0 or held.stop > len(change.new) or not following.new:
            continue
        typed, anchor = following.new[new.start : new.stop], change.new[held.start : held.stop]
        replaced = change.new[old.start : old.stop]
        is_layout = squeezed("".join(typed)) == squeezed("".join(replaced))
        repeats_commit = any(NAME.search(line) and line.strip() in change.added | change.removed for line in typed)
        # Two removals that touch may mean the same line.
        repeats_commit |= gap == 0 and any(line.strip() in change.removed for line in replaced)
        found = places(change.old, anchor)
        if len(found) == len(places(change.new, anchor)) == 1 and not is_layout and not repeats_commit:
            start = found[0] + old.start - held.start
            live = spliced(change.old, range(start, start + len(old)), typed)
            yield Edit(live, spliced(change.new, old, typed), "\n".join(typed))


def same_word(change: Change) -> Iterator[Edit]:
    """A word that the commit brings into a line, typed elsewhere in that line."""
    for old, new in change.hunks:
        if len(old) != 1 or len(new) != 1:
            continue
        before, after = change.old[old.start], change.new[new.start]
        brought = [word for word in NAME.findall(after) if len(word) >= SHORTEST_WORD and word not in before]
        if not brought:
            continue
        changed = differing(before, after)
        words = list(NAME.finditer(before))
        # At least one whole word parts the typing from the commit's change.
        ahead = [word for word in words if word.end() <= changed.start][1:]
        behind = [word for word in words if word.start() >= changed.stop][1:]
        for word in ahead + behind:
            at = word.start()
            if before[at - 1] in " (":
                to = at if at < changed.start else at + len(after) - len(before)
                live = spliced(change.old, old, [f"{before[:at]}{brought[0]} {before[at:]}"])
                want = spliced(change.new, new, [f"{after[:to]}{brought[0]} {after[to:]}"])
                yield Edit(live, want, f"{brought[0]} {word[0]}")


def after_wrapped(change: Change) -> Iterator[Edit]:
    """A line after the last statement that the commit puts in a new block. It belongs after that block."""
    old, new = change.old, change.new
    for index in changed_statements(change):
        moved = outline.only(new, old[index])
        opening = None if moved is None else outline.head(new, moved)
        if moved is None or opening is None or outline.indent(new[opening]) != outline.indent(old[index]):
            continue
        last = outline.last_of_block(new, opening)
        if (
            outline.CONDITION_OR_LOOP.match(new[opening].strip())
            and new[opening].strip() in change.added - change.removed
            and outline.depth(outline.line_below(new, moved)) < outline.depth(new[moved])
            and outline.line_below(new, last) == outline.line_below(old, index)
        ):
            line = call_like(old[index])
            yield Edit(with_line(old, index, line), with_line(new, last, line), line)


def renamed(line: str, name: str, to: str) -> str:
    return re.sub(rf"\b{name}\b", to, line)


def renames(change: Change) -> Iterator[tuple[str, str]]:
    """Each name that is gone from two lines or more, with the new name that stands in its place in all of them."""
    before, after = (set(NAME.findall("\n".join(lines))) for lines in (change.old, change.new))
    brought = sorted(after - before)
    for name in sorted(before - after):
        uses = [line for line in change.removed if name in line and name in NAME.findall(line)]
        if len(uses) > 1 and len(name) >= SHORTEST_WORD:
            yield from ((name, to) for to in brought if all(renamed(use, name, to) in change.added for use in uses))


def old_name(change: Change) -> Iterator[Edit]:
    """A line that uses a name which the commit replaces everywhere, after a statement that uses it too."""
    old, new = change.old, change.new
    statements = list(changed_statements(change))
    for name, to in renames(change) if statements else []:
        for index in statements:
            moved = outline.only(new, renamed(old[index], name, to))
            if (
                moved is not None
                and re.search(rf"(?<![\w.@$:]){name}\b(?!:)", outline.code(old[index]))
                and outline.indent(new[moved]) == outline.indent(old[index])
                and outline.line_below(new, moved) == renamed(outline.line_below(old, index), name, to)
            ):
                line = call_like(old[index], name)
                yield Edit(with_line(old, index, line), with_line(new, moved, call_like(old[index], to)), line)


def in_removed(change: Change) -> Iterator[Edit]:
    """A line inside a block that the commit removes, and does not put anywhere else in the file."""
    old = change.old
    cuts = [hunk.old for hunk in change.hunks if not hunk.new]
    for index in changed_statements(change) if cuts else []:
        opening = outline.head(old, index)
        if opening is None or not outline.BLOCK_HEAD.fullmatch(outline.code(old[opening])):
            continue
        block = range(opening, outline.last_of_block(old, opening) + 1)
        body = [each for each in block if outline.depth(old[each]) > outline.depth(old[opening]) and old[each].strip()]
        is_cut = any(opening in cut and index in cut and body[-1] in cut for cut in cuts if body)
        if not is_cut or any(old[each].strip() in change.added for each in [opening, *body]):
            continue
        if not difflib.get_close_matches(old[index].strip(), change.added, cutoff=LIKENESS):
            line = call_like(old[index])
            yield Edit(with_line(old, index, line), None, line)


class Kind(NamedTuple):
    title: str
    edits: Callable[[Change], Iterator[Edit]]
    per_clone: int


BESIDE = Kind("The next commit's hunk, close by", next_hunk, 60)
KINDS = [
    BESIDE,
    Kind("A word that the commit also puts in that line", same_word, 20),
    Kind("A line after a statement that is wrapped", after_wrapped, 20),
    Kind("A line that uses a renamed name", old_name, 20),
    Kind("A line in a block that is removed", in_removed, 20),
]
