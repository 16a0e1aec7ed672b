"""What `caretd hook` adds to each use of an agent's file tools."""

import functools
import json
import subprocess
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from journal import opened, serving
from link import CARETD
from report import Row, ratio
from speed import first_answer, seconds


def hook(file: Path, event: str, tool: str, *flags: str) -> bytes:
    tool_input = {"file_path": str(file), "old_string": "import", "new_string": "export"}
    message = {"session_id": "bench", "hook_event_name": event, "tool_name": tool, "tool_input": tool_input}
    done = subprocess.run([CARETD, "hook", *flags], input=json.dumps(message).encode(), capture_output=True, check=True)
    if done.stderr:
        raise RuntimeError(done.stderr.decode())
    return done.stdout


def beside_a_start(work: str, file: Path, event: str, tool: str, *flags: str) -> Row:
    call = functools.partial(hook, file, event, tool, *flags)
    ours, starts = zip(*((seconds(call), first_answer(CARETD)) for _ in range(50)), strict=True)
    return ratio(f"{work}, median", median(ours), median(starts), "a start", 2)


def measure() -> Iterator[Row]:
    yield Row(["Work", "caretd", "Beside", "Ratio", "Limit"])
    with serving() as (link, folder, _):
        file = folder / "file.py"
        link.call("caret/command", uri=opened(link, file), command="insertText", text="unsaved\n")
        if b"+unsaved" not in hook(file, "PostToolUse", "Read"):
            raise RuntimeError("the hook did not tell of the typing")
        yield beside_a_start("A hook after a read of 50 KB with unsaved typing", file, "PostToolUse", "Read")
        yield beside_a_start("A hook before an edit of that file", file, "PreToolUse", "Edit")
        yield beside_a_start("A hook with no daemon", file, "PostToolUse", "Read", f"--socket={folder}/none")
