"""An agent that `caretd setup` has set up changes ten files while Neovim types. Then one undo takes that turn back."""

import json
import re
from collections.abc import Callable

import pytest
from basket import CODE, TYPED, begin_typing
from claude_cli import Claude
from codex_cli import CALLS_DIRECTLY, CALLS_FROM_CODE, Codex
from driver import Editor, wait_for
from scripted_model import Call, Script
from stage import Stage

NOTES = "first\n" + "".join(f"line {number}\n" for number in range(8)) + "last\n"
COMMITTED = {"basket.py": CODE, "notes.txt": NOTES} | {
    f"{name}.txt": f"all about {name}\n" for name in ["sed", "failed", "gone", "old", "other"]
}
UNTRACKED = {"draft.txt": "never committed\n", "scrap.txt": "nor was this\n"}
SHELL = "sed -i s/all/more/ sed.txt && rm gone.txt scrap.txt && mv old.txt new.txt && mkdir out && echo log > out/log"
FAILING = "echo half >> failed.txt; exit 3"
FIRST_TURN = {
    "basket.py": "modified",
    "notes.txt": "modified",
    "draft.txt": "modified",
    "fees.py": "added",
    "sed.txt": "modified",
    "gone.txt": "deleted",
    "scrap.txt": "deleted",
    "new.txt": "renamed",
    "out/log": "added",
    "failed.txt": "modified",
}


class ClaudeTools:
    source = "claude-code"

    def __init__(self, stage: Stage) -> None:
        self.claude, self.project = Claude(stage), stage.project

    def play(self, script: Script, prompt: str) -> None:
        self.claude.play(script, "Read,Edit,Write,Bash", prompt)

    def change(self, name: str, old: str, new: str) -> list[Call]:
        path = {"file_path": str(self.project / name)}
        return [("Read", path), ("Edit", path | {"old_string": old, "new_string": new})]

    def write(self, name: str, line: str) -> list[Call]:
        path = {"file_path": str(self.project / name)}
        return [("Read", path), ("Write", path | {"content": line + "\n"})]

    def shell(self, command: str) -> Call:
        return "Bash", {"command": command}


class CodexTools:
    source = "codex"

    def __init__(self, stage: Stage, model: str) -> None:
        self.codex, self.model = Codex(stage), model

    def play(self, script: Script, prompt: str) -> None:
        self.codex.play(script, self.model, prompt)

    def change(self, name: str, old: str, new: str) -> list[Call]:
        return self._patch(f"*** Update File: {name}\n@@\n-{old}\n+{new}\n")

    def write(self, name: str, line: str) -> list[Call]:
        return self._patch(f"*** Add File: {name}\n+{line}\n")

    def shell(self, command: str) -> Call:
        return self._call("exec_command", {"cmd": command, "login": False})

    def _patch(self, lines: str) -> list[Call]:
        return [self._call("apply_patch", f"*** Begin Patch\n{lines}*** End Patch\n")]

    def _call(self, name: str, given: dict | str) -> Call:
        if self.model == CALLS_FROM_CODE:
            return "exec", f"text(await tools.{name}({json.dumps(given)}))"
        return name, given


Tools = ClaudeTools | CodexTools
AGENTS = {
    "claude": ClaudeTools,
    "codex": lambda stage: CodexTools(stage, CALLS_DIRECTLY),
    "codex-from-code": lambda stage: CodexTools(stage, CALLS_FROM_CODE),
}
each_agent = pytest.mark.parametrize("set_up", AGENTS.values(), ids=AGENTS)


def make_project(stage: Stage) -> None:
    for name, text in COMMITTED.items():
        stage.file(text, name)
    stage.git("init")
    stage.git("add", ".")
    stage.git("commit", "--message", "Start")
    for name, text in UNTRACKED.items():
        stage.file(text, name)


def tree(stage: Stage) -> dict[str, str | None]:
    """A folder has no text. Hidden ones are not entered: Codex makes and removes some while it runs."""
    tops = [path for path in stage.project.iterdir() if not path.name.startswith(".")]
    paths = [each for top in tops for each in (top, *top.rglob("*"))]
    return {str(path.relative_to(stage.project)): path.read_text() if path.is_file() else None for path in paths}


def turns(stage: Stage) -> list[dict]:
    return json.loads(stage.run(stage.caretd, "turns", "--json"))["turns"]


def statuses(turn: dict) -> dict[str, str]:
    assert not any("uncertain" in file or "unrecorded" in file for file in turn["files"]), turn
    return {file["path"]: file["status"] for file in turn["files"]}


def first_turn(tools: Tools, editor: Editor) -> Script:
    steps = [
        tools.change("basket.py", "def total(prices):", "def total(prices, fee):"),
        tools.change("notes.txt", "first", "the first turn"),
        tools.write("draft.txt", "overwritten") + tools.write("fees.py", "FEE = 2"),
        [tools.shell(SHELL), tools.shell(FAILING)],
    ]
    for key, calls in zip("2 * ", steps, strict=True):
        editor.type(key)
        for call in calls:
            _ = yield call


def second_turn(tools: Tools) -> Script:
    for call in [*tools.change("notes.txt", "last", "the second turn"), tools.shell("echo later > other.txt")]:
        _ = yield call


@each_agent
def test_one_undo_takes_back_the_first_turn_only(stage: Stage, set_up: Callable[[Stage], Tools]) -> None:
    make_project(stage)
    tools, editor = set_up(stage), begin_typing(stage)
    tools.play(first_turn(tools, editor), "Add a fee.\nAnd tidy up.")
    editor.until_text(TYPED.replace("total(prices)", "total(prices, fee)"))
    tools.play(second_turn(tools), "Finish the notes.")

    second, first = turns(stage)
    assert (first["source"], first["label"], statuses(first)) == (tools.source, "Add a fee.", FIRST_TURN)
    assert (second["source"], second["label"]) == (tools.source, "Finish the notes.")
    assert statuses(second) == {"notes.txt": "modified", "other.txt": "modified"}

    stage.run(stage.caretd, "undo", str(first["id"]))
    later = {"notes.txt": NOTES.replace("last", "the second turn"), "other.txt": "later\n"}
    assert tree(stage) == COMMITTED | UNTRACKED | later
    state = editor.until_text(TYPED)
    assert (state.after_cursor, state.modified, state.conflicts, state.warnings) == ("result)\n", True, 0, ())


@each_agent
def test_a_prompt_starts_the_daemon(stage: Stage, set_up: Callable[[Stage], Tools]) -> None:
    make_project(stage)
    tools = set_up(stage)
    assert stage.daemon_id() is None
    tools.play(second_turn(tools), "Finish the notes.")
    stage.file("after the turn\n", "mine.txt")

    (turn,) = (turn for turn in turns(stage) if turn["source"] == tools.source)
    stage.run(stage.caretd, "undo", str(turn["id"]))
    assert tree(stage) == COMMITTED | UNTRACKED | {"mine.txt": "after the turn\n"}


@pytest.mark.parametrize("is_awaited", [True, False])
def test_a_command_that_outlasts_its_call_is_in_the_turn(stage: Stage, is_awaited: bool) -> None:
    def script() -> Script:
        command = "until test -e ../go; do sleep 0.1; done; echo late > late.txt"
        answer = yield "exec_command", {"cmd": command, "login": False, "yield_time_ms": 250}
        session = int(re.search(r"session ID (\d+)", answer)[1])
        (stage.root / "go").touch()
        wait_for(lambda: tree(stage).get("late.txt"), bool, "the command to write")
        if is_awaited:
            assert "exited with code 0" in (yield "write_stdin", {"session_id": session, "chars": ""})

    make_project(stage)
    Codex(stage).play(script(), CALLS_DIRECTLY)
    (turn,) = turns(stage)
    assert (turn["source"], statuses(turn)) == ("codex", {"late.txt": "added"})
