"""A seeded mix of keys, undo, saves, autosave, outside writes and git. At each rest, nothing has drifted."""

import os
import random
import time

import pytest
from driver import Editor, wait_for
from stage import Stage

SEEDS = [int(seed) for seed in os.environ.get("EDITORS_SEEDS", "1 2").split()]
START = "".join(f"item {number} = {number * 7}\n" for number in range(12))


class Day:
    def __init__(self, stage: Stage, name: str, seed: int) -> None:
        self.stage, self.chance, self.count = stage, random.Random(seed), 0
        self.file = stage.file("")
        stage.commit(self.file, START)
        stage.commit(self.file, "heading\n" + START.replace("item 9 ", "entry 9 "), "other")
        self.editor: Editor = stage.open(name, self.file)
        self.read = self.file.read_text()

    def word(self) -> str:
        self.count += 1
        return f"w{self.count}"

    def type(self) -> None:
        self.editor.type(self.word() + self.chance.choice([" ", " ", "\n"]))

    def move(self) -> None:
        self.editor.move_to(self.chance.randrange(6), 0)

    def undo(self) -> None:
        self.editor.undo()

    def save(self) -> None:
        self.editor.save()
        self.editor.until("the save", lambda state: not state.modified)

    def tool_reads(self) -> None:
        self.read = self.file.read_text() or self.read

    def tool_writes(self) -> None:
        """From what it has last read, which may be stale."""
        lines = self.read.splitlines(keepends=True)
        place = self.chance.randrange(len(lines))
        lines[place : place + self.chance.randrange(2)] = [f"tool {self.word()}\n"]
        self.read = "".join(lines)
        self.stage.rewrite(self.file, self.read)

    def git(self) -> None:
        command = self.chance.choice(
            ["commit -qam more --allow-empty", "checkout -f main", "checkout -f other", "stash"]
        )
        try:
            self.stage.git(*command.split())
        except AssertionError as refusal:
            # An autosave has made the file again just after git removed it.
            if "File exists" not in str(refusal):
                raise

    def rest(self) -> None:
        def look() -> tuple[str, bool, str, str, bool]:
            state = self.editor.state()
            assert state.attached and state.warnings == (), state
            return state.text, state.modified, self.stage.live_text(self.file), self.file.read_text(), state.asking

        def holds(seen: tuple[str, bool, str, str, bool]) -> bool:
            text, modified, live, on_disk, is_asking = seen
            # VS Code asks about an autosave that a write has overtaken, until the extension has saved again.
            if is_asking or text != live or modified != (text != on_disk):
                return False
            time.sleep(0.3)  # Whatever was still on its way shows by then.
            return look() == seen

        wait_for(look, holds, "the document's text in the buffer, and a true modified mark")


@pytest.mark.parametrize("seed", SEEDS)
def test_buffer_and_mark_are_true_at_every_rest(stage: Stage, name: str, seed: int) -> None:
    day = Day(stage, name, seed)
    weights = {day.type: 6, day.move: 2, day.undo: 4, day.save: 2, day.tool_reads: 2, day.tool_writes: 3, day.git: 2}
    for turn in range(12):
        if turn == 8:
            day.editor.autosave()
        for action in day.chance.choices(list(weights), list(weights.values()), k=4):
            print(action.__name__)
            action()
        day.rest()
