"""Three-way merges beside `git merge-file`, and an agent's edit beside `sed -i`."""

import functools
import json
import os
import statistics
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import texts
from journal import serving
from link import CARETD, URI, Link, join, notification, private_daemon, request, started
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


def key_under_reindent(size: int) -> float:
    """The median time from a key to the first piece, for an editor that applies only that piece before its next key."""
    text = texts.code(size)
    at = {"line": text.count("\n", 0, text.index("\n        return", size // 3) + 1), "character": 0}

    def next_change(editor: Link, version: int) -> None:
        while True:
            length = int(editor.reader.readline().partition(b":")[2])
            body = editor.reader.read(length + 2)
            if b'caret/didChange"' in body[:80] and f'"version":{version},'.encode() in body[:400]:
                return

    def press(editor: Link, version: int) -> None:
        document, changes = {"uri": URI, "version": version}, [{"range": {"start": at, "end": at}, "text": " "}]
        editor.send(
            notification("textDocument/didChange", textDocument=document, applied=version - 1, contentChanges=changes)
        )
        next_change(editor, version)

    with serving() as (editor, folder, _):
        editor.call("caret/open", uri=URI, text=text, modified=False, version=0)
        join(folder / "socket", editor.pid).call("caret/replace", uri=URI, text=texts.reindented(text))
        next_change(editor, 0)
        return statistics.median(seconds(functools.partial(press, editor, version)) for version in range(1, 22))


def measure() -> Iterator[Row]:
    yield Row(["Work", "caretd", "Beside", "Ratio", "Limit"])
    large, small = texts.code(10_000_000), texts.code(1_000_000)
    scattered, reindented = texts.with_scattered_edits, texts.reindented(small)
    yield merging("10 MB, 100 edits a side", large, scattered(large, seed=2), scattered(large), 0.5)
    yield merging("1 MB, 100 edits under a reindent", small, texts.with_edited_lines(small), reindented, 1.5)
    yield merging("The same with broken lines, and conflicts", small, scattered(small, seed=2), reindented, 6)
    yield agents_edit()
    work = "A key while a reindent of 10 MB waits for its editor"
    yield ratio(work, key_under_reindent(10_000_000), key_under_reindent(1_000_000), "1 MB", 3)
