"""One seed's steps: two editors, two agents, a blind tool and git, all on one file."""

import re
import time
from collections.abc import Callable, Iterable, Iterator
from random import Random

from law import Edit, Hunk, Oracle, State
from peers import Agent, Editor, Site, git, span
from program import Change, Changes

PAUSE = 3.2
"""Seconds that end a run of typing."""
PATIENCE = 1.5
"""Seconds that the daemon has to finish a step's work, before a breach counts."""

Check = Callable[[State], Iterable[str]]


class Breach(Exception):
    pass


class Day:
    def __init__(self, site: Site, seed: int) -> None:
        self.site, self.random = site, Random(seed)
        self.changes, self.oracle = Changes(self.random), Oracle()
        self.log: list[str] = []
        self.before = self.state = State()
        self.editors: list[Editor] = []
        self.agents = [Agent(site, name, uses_mcp=self.chance(0.5)) for name in ("cal", "dot")]
        self.disks: list[str] = []
        """The file's texts so far, any of which a tool may have read."""
        self.branches = ["main", "side"]

    def run(self, count: int) -> None:
        self.editors = [Editor(self.site, name) for name in ("ann", "bob")]
        self.settle()
        weights: dict[Callable[[], None], int] = {
            self.type: 30,
            self.save: 12,
            self.write_blindly: 10,
            self.write_slowly: 2,
            self.discard: 4,
            self.reconnect: 3,
            self.restart: 2,
            self.resolve: 9,
            self.let_agent_act: 14,
            self.commit: 2,
            self.switch: 4,
            self.restore: 2,
            self.stash: 2,
            self.abort: 2,
        }
        steps = self.random.choices(list(weights), list(weights.values()), k=count)
        if self.chance(0.4):
            steps[self.random.randrange(count)] = self.pause
        for step in steps:
            step()
        self.close_and_open()

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def editor(self) -> Editor:
        return self.random.choice(self.editors)

    def look(self) -> list[str]:
        """Has the daemon read the file, and takes the state. Gives the editors whose buffer is not the document."""
        first, second = self.editors
        first.refresh()
        second.refresh()
        astray = [editor for editor in self.editors if editor.call("text")["text"] != editor.text]
        found, text = first.call("hunks")["hunks"], first.text
        hunks = []
        for hunk in found:
            start, end = span(text, hunk["range"])
            swapped = text[:start] + hunk["other"] + text[end:]
            hunks.append(Hunk(hunk["id"], hunk["kind"], start, text[start:end], hunk["other"], swapped))
        self.state = State(text, self.site.file.read_text(), hunks)
        return [f"out of step: {editor.name} has {editor.text!r}" for editor in astray]

    def settle(self, check: Check = lambda _: ()) -> None:
        """Ends a step. The law must hold, and `check` must find nothing."""
        self.before = self.state
        deadline = time.monotonic() + PATIENCE
        while breaches := [*self.look(), *self.oracle.breaches(self.state), *check(self.state)]:
            if time.monotonic() > deadline:
                raise Breach("\n".join(breaches))
            time.sleep(0.1)
        self.oracle.observe(self.state)
        if self.state.disk not in self.disks[-1:]:
            self.disks.append(self.state.disk)

    # People

    def typed(self, editor: Editor, change: Change, how: str = "types") -> None:
        self.log.append(f"{editor.name} {how} {change}{place(change, editor.text)}")
        self.oracle.removed(editor.name, editor.text, change.applied(editor.text))
        self.oracle.edits.append(Edit(change, editor.name, is_typed=True))

    def press_keys(self, editor: Editor) -> None:
        (make,) = self.random.choices([self.changes.addition, self.changes.deletion, self.changes.spacing], [3, 1, 1])
        change = make(editor.text, editor.name)
        self.typed(editor, change)
        editor.type(change)
        editor.call("text")

    def type(self) -> None:
        self.press_keys(self.editor())
        self.settle()

    def save(self) -> None:
        editor = self.editor()
        if self.chance(0.5):
            self.log.append(f"{editor.name} saves")
            editor.call("save")
        else:
            self.log.append(f"{editor.name} writes the file, and sends didSave")
            editor.refresh(saving=True, guard=True)
            self.site.file.write_text(editor.text)
            editor.notify("didSave")
            editor.call("text")
        self.oracle.saved(editor.text)
        self.settle(lambda state: ["not saved: the file is not the text"] * (state.disk != state.text))

    def discard(self) -> None:
        editor = self.editor()
        self.log.append(f"{editor.name} discards")
        gone = self.oracle.discarded(editor.name, self.state)
        editor.call("discard")
        self.settle(lambda state: (f"not discarded: {edit}" for edit in gone if state.has_settled(edit.change)))

    def resolve(self) -> None:
        if not self.state.hunks:
            return self.type()
        editor, hunk = self.editor(), self.random.choice(self.state.hunks)
        takes_back = self.chance(0.65)
        self.log.append(f"{editor.name} {'takes back' if takes_back else 'keeps'} {hunk}")
        (self.oracle.took_back if takes_back else self.oracle.kept)(editor.name, hunk, self.state.text)
        editor.call("resolveHunk", id=hunk.id, use="other" if takes_back else "current")
        self.settle()

    def reconnect(self) -> None:
        editor = self.editor()
        editor.hang_up()
        if self.chance(0.3):
            change = self.changes.addition(editor.text, editor.name)
            self.typed(editor, change, "types, while cut off,")
            editor.text = change.applied(editor.text)
        self.log.append(f"{editor.name} reconnects")
        editor.resume()
        self.settle()

    def restart(self) -> None:
        editors = self.random.sample(self.editors, 2)
        self.log.append(f"the daemon is killed and started; {editors[0].name} reopens first")
        editors[0].call("flushJournal")
        self.site.restart()
        for editor in editors:
            editor.hang_up()
            editor.resume()
        for agent in self.agents:
            agent.base = None
        self.oracle.hunk_ids.clear()
        self.settle()

    def pause(self) -> None:
        if self.chance(0.2):
            return self.write_slowly(PAUSE)
        self.save()
        self.log.append(f"{PAUSE} s pass")
        time.sleep(PAUSE)
        self.write_blindly()

    def close_and_open(self) -> None:
        self.save()
        self.log.append("both close the file, and open it again")
        text = self.state.text
        for editor in self.editors:
            editor.notify("didClose")
            editor.call("status")
        for editor in self.editors:
            editor.open()
        self.settle(lambda state: ["changed by closing: the text"] * (state.text != text))

    # A tool that knows nothing of the daemon

    def rewrite(self, read: str, how: str) -> str:
        change = (self.changes.deletion if self.chance(0.25) else self.changes.addition)(read, "tool")
        self.log.append(f"a tool writes {change}{place(change, read)}, {how}")
        self.oracle.removed("a tool", read, change.applied(read))
        return change.applied(read)

    def write_blindly(self) -> None:
        age, renames = min(self.random.choice([0, 0, 1, 1, 2, 3]), len(self.disks) - 1), self.chance(0.5)
        how = f"{'by rename' if renames else 'in place'}, from {f'a read {age} writes old' if age else 'a fresh read'}"
        target = self.site.file.with_suffix(".new") if renames else self.site.file
        target.write_text(self.rewrite(self.disks[-1 - age], how))
        if renames:
            target.replace(self.site.file)
        self.settle()

    def write_slowly(self, seconds: float = 0) -> None:
        text = self.rewrite(self.site.file.read_text(), f"slowly; it stops partway for {seconds} s and the next step")
        cut = self.random.randrange(len(text))
        with self.site.file.open("w") as file:
            file.write(text[:cut])
            file.flush()
            self.press_keys(self.editor())
            time.sleep(seconds)
            file.write(text[cut:])
        self.settle()

    # Agents

    def let_agent_act(self) -> None:
        agent = self.random.choice(self.agents)
        had_read = agent.base is not None
        if not had_read:
            self.read(agent)
        if had_read or self.chance(0.3):
            self.write(agent)

    def read(self, agent: Agent) -> None:
        self.log.append(f"{agent.name} reads, {'by MCP' if agent.uses_mcp else 'with hooks'}")
        if agent.uses_mcp:
            # The first call after a restart of the daemon is refused.
            if not (agent.tool("read") or agent.tool("read")):
                raise Breach(f"refused: {agent.name}'s read")
            agent.base = self.state.text
        else:
            agent.hook("PreToolUse", "Read")
            agent.base = self.site.file.read_text()
            agent.hook("PostToolUse", "Read")
        self.settle()

    def write(self, agent: Agent) -> None:
        base, before = agent.base, self.state
        assert base is not None
        change = (self.changes.deletion if self.chance(0.2) else self.changes.addition)(base, agent.name)
        text = change.applied(base)
        self.log.append(f"{agent.name} writes {change}{place(change, base)}")
        self.oracle.removed(agent.name, base, text)
        saved = [edit for edit in self.oracle.owed() if edit.was_saved]
        saved = [edit for edit in saved if edit.change.is_in(before.disk) and edit.change.is_in(before.text)]
        succeeded = self.send_write(agent, base, change)
        # Deleting what is gone already writes nothing.
        if succeeded and not change.is_in(before.text):
            on_disk = not agent.uses_mcp or (change.is_in(self.site.file.read_text()) and not change.is_in(before.disk))
            self.log[-1] += "" if on_disk else ", which stays unsaved"
            self.oracle.edits.append(Edit(change, agent.name, is_typed=False, was_saved=on_disk))
        self.log[-1] += "" if succeeded else ", and is told of an error"
        agent.base = text if succeeded and self.chance(0.6) else None
        self.settle(lambda state: (f"not on disk again: {edit}" for edit in saved if not edit.change.is_in(state.disk)))

    def send_write(self, agent: Agent, base: str, change: Change) -> bool:
        text = change.applied(base)
        if not agent.uses_mcp:
            self.log[-1] += ", with hooks"
            agent.hook("PreToolUse", "Write", content=text)
            self.site.file.write_text(text)
            agent.hook("PostToolUse", "Write", content=text)
            return True
        if self.chance(0.5):
            self.log[-1] += ", by MCP write"
            return agent.tool("write", text=text)
        self.log[-1] += ", by MCP edit"
        start, end = base.rfind("\n", 0, change.start - 1) + 1, base.index("\n", change.end - 1) + 1
        return agent.tool("edit", old=base[start:end], new=text[start : end + len(text) - len(base)])

    # Git

    def git(self, command: str, may_fail: bool = False) -> None:
        self.log.append(f"git {command}")
        before = self.site.file.read_text()
        git(self.site.work, *command.split(), may_fail=may_fail)
        removed = self.oracle.git_wrote(before, self.site.file.read_text())
        self.settle(lambda state: self.oracle.git_breaches(removed, state))

    def commit(self) -> None:
        self.git("commit --allow-empty -am Work")
        self.settle(committed_hunks)

    def switch(self) -> None:
        if self.chance(0.7):
            self.commit()
        self.branches.reverse()
        self.git(f"switch -f {self.branches[0]}")

    def restore(self) -> None:
        self.git(f"restore {self.site.file.name}")

    def stash(self) -> None:
        self.git("stash")
        if self.chance(0.5):
            self.type()
        # With no changes in the file, there is nothing to pop.
        self.git("stash pop", may_fail=True)

    def abort(self) -> None:
        """A rebase or merge conflicts, is resolved in part or in full without saving, and is aborted."""
        self.commit()
        command, editor = self.random.choice(["rebase", "merge"]), self.editor()
        self.git(f"{command} clash", may_fail=True)
        parts = self.random.choice([["<.*\n.*\n=+\n", ">.*\n"], ["=+\n.*\n>.*\n", "<.*\n"]])
        for part in parts[: self.random.randint(1, 2)]:
            if found := re.search(f"^{part}", editor.text, re.MULTILINE):
                self.log.append(f"{editor.name} deletes {found[0]!r}")
                editor.type(Change("deletion", "", "", found.start(), found.end(), ""))
                editor.call("text")
                self.settle()
        if self.chance(0.4):
            self.type()
        self.git(f"{command} --abort")
        self.state = self.before
        self.settle(remains_of_conflict)


def committed_hunks(state: State) -> Iterator[str]:
    for hunk in state.hunks:
        start = state.text.rfind("\n", 0, max(0, hunk.start - 1)) + 1
        end = state.text.find("\n", hunk.start + len(hunk.current)) + 1 or len(state.text)
        lines = state.text[start:end]
        if hunk.kind == "change" and (lines in state.disk if start else state.disk.startswith(lines)):
            yield f"not ended by the commit: {hunk}"


def remains_of_conflict(state: State) -> Iterator[str]:
    if not re.match(r"LIMIT = \d\nDEBUG", state.text):
        yield "resolution carried in part: the text should start with one LIMIT line, and have no markers"


def place(change: Change, text: str) -> str:
    """Names the call that an addition is in or after."""
    call = re.findall(r"(\w+)\(", text[: change.start])[-1:]
    return f" {'in' if change.kind == 'word' else 'after'} {call[0]}" if change.adds else ""
