"""The simulated file, and the changes that are made to it. Each has a word or a line of its own to be known by."""

import re
from dataclasses import dataclass
from random import Random

CALL = re.compile(r"^( +)(\w+)\(ctx(.*)\)\n", re.MULTILINE)
FUNCTION = """
def job{0}(ctx):
    load{0}(ctx, path{0}, mode{0})
    for item in ctx:
        scan{0}(ctx, "key{0}, value{0}")
        count{0}(ctx, step{0})
    send{0}(ctx, host{0})
"""


def first_text(limit: int) -> str:
    """Only git changes the first line, so a merge of two limits conflicts there and nowhere else."""
    return f"LIMIT = {limit}\nDEBUG = False\n" + "".join(FUNCTION.format(number) for number in range(3))


@dataclass(frozen=True)
class Change:
    """Puts `new` in place of `start:end`. A text has the change if `sign` matches it; for a deletion, if not."""

    kind: str
    name: str
    sign: str
    start: int
    end: int
    new: str

    def __str__(self) -> str:
        return f"{self.kind} {self.name}"

    @property
    def adds(self) -> bool:
        return self.kind in ("word", "line")

    def applied(self, text: str) -> str:
        return text[: self.start] + self.new + text[self.end :]

    def is_in(self, text: str) -> bool:
        return bool(re.search(self.sign, text, re.MULTILINE)) != (self.kind == "deletion")


class Changes:
    """Makes up changes. Where a text has no place left for one kind, it gets an addition."""

    def __init__(self, random: Random) -> None:
        self.random = random
        self.names: list[str] = []
        self.respaced: set[str] = set()

    def addition(self, text: str, author: str) -> Change:
        name = f"{author}_{len(self.names)}x"
        self.names.append(name)
        call = self.random.choice(list(CALL.finditer(text)))
        if self.random.random() < 0.4:
            return Change("line", name, rf"\b{name}\b", call.end(), call.end(), f"{call[1]}{name}(ctx)\n")
        offset = self.random.choice(call.span(3))
        return Change("word", name, rf"\b{name}\b", offset, offset, f", {name}")

    def deletion(self, text: str, author: str) -> Change:
        """Of an argument or a whole call. Half of them aim at what was added lately."""
        calls = list(CALL.finditer(text))
        places = [(word[1], word.span()) for word in re.finditer(r", (\w+)(?=[,)])", text)]
        places += [(call[2], call.span()) for call in calls if len(calls) > 4]
        places = [place for place in places if text.count(place[0]) == 1]
        if self.random.random() < 0.5:
            places = [place for place in places if place[0] in self.names[-4:]] or places
        if not places:
            return self.addition(text, author)
        name, (start, end) = self.random.choice(places)
        return Change("deletion", name, rf"\b{name}\b", start, end, "")

    def spacing(self, text: str, author: str) -> Change:
        """Moves a call into or out of its loop, or takes the blank out of a string. Each place changes once."""
        found = []
        for line in re.finditer(r"^( {8}(?=count)| {4}(?=send))(\w+)", text, re.MULTILINE):
            depth = " " * (12 - len(line[1]))
            found.append(Change("depth", line[2], rf"^{depth}{line[2]}\b", line.start(), line.end(1), depth))
        for string in re.finditer(r'"(\w+),( )', text):
            found.append(Change("blank", string[1], rf'"{string[1]},\w', string.start(2), string.end(2), ""))
        found = [change for change in found if change.name not in self.respaced]
        if not found:
            return self.addition(text, author)
        change = self.random.choice(found)
        self.respaced.add(change.name)
        return change
