"""Three-way merges beside `git merge-file`, and an agent's edit beside `sed -i`."""

import functools
import json
import os
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import texts
from journal import serving
from link import CARETD, URI, Link, private_daemon, request, started
from report import Row, ratio
from speed import seconds

TRIES = 3


def git_merge(base: str, live: str, incoming: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        files = {"live": live, "base": base, "incoming": incoming}
        for name, text in files.items():
            Path(folder, name).write_text(text)
        command = ["git", "merge-file", "--stdout", *files]
        return min(
            seconds(lambda: subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL)) for _ in range(TRIES)
        )


def merging(work: str, base: str, live: str, incoming: str, limit: float) -> Row:
    message, times = request("caret/replace", uri=URI, text=incoming, baseText=base), []
    with private_daemon() as link:
        for _ in range(TRIES):
            link.open(live)
            times.append(link.timed(message))
    return ratio(work, min(times), git_merge(base, live, incoming), "`git merge-file`", limit)


def ask_agent(agent: Link, method: str, **params: object) -> None:
    """MCP has a message on each line."""
    agent.send(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).encode() + b"\n")
    result = json.loads(agent.reader.readline())["result"]
    if result.get("isError"):
        raise RuntimeError(result["content"])


def agents_edit() -> Row:
    """The file is open in an editor, with unsaved typing. Both ways end with the file on the disk."""
    ours, theirs = [], []
    with serving() as (link, folder, _), started(["env", f"--chdir={folder}", os.path.abspath(CARETD), "mcp"]) as agent:
        file, copy = folder / "file.py", folder / "copy.py"
        for path in file, copy:
            path.write_text("first = 1\nSTEP0 = 2\n" + texts.code(10_000_000))
        link.call("caret/open", uri=file.as_uri())
        link.call("caret/command", uri=file.as_uri(), command="insertText", text="typed = 0\n")
        ask_agent(agent, "initialize", protocolVersion="2025-06-18", clientInfo={"name": "bench"})
        for step in range(TRIES):
            edit = {"path": str(file), "old": f"STEP{step}", "new": f"STEP{step + 1}"}
            ours.append(seconds(functools.partial(ask_agent, agent, "tools/call", name="edit", arguments=edit)))
            command = ["sh", "-c", 'sed -i "$1" "$2" && sync "$2"', "sh", f"s/STEP{step}/STEP{step + 1}/", str(copy)]
            theirs.append(seconds(functools.partial(subprocess.run, command, check=True)))
        if file.read_bytes() != copy.read_bytes():
            raise RuntimeError("the agent's edits gave another file")
    return ratio("An agent's edit of 10 MB", min(ours), min(theirs), "`sed -i`", 5)


def measure() -> Iterator[Row]:
    yield Row(["Work", "caretd", "Beside", "Ratio", "Limit"])
    large, small = texts.code(10_000_000), texts.code(1_000_000)
    scattered, reindented = texts.with_scattered_edits, texts.reindented(small)
    yield merging("10 MB, 100 edits a side", large, scattered(large, seed=2), scattered(large), 0.5)
    yield merging("1 MB, 100 edits under a reindent", small, texts.with_edited_lines(small), reindented, 1.5)
    yield merging("The same with broken lines, and conflicts", small, scattered(small, seed=2), reindented, 6)
    yield agents_edit()
