"""A daemon in a folder of its own, and the programs that talk to it."""

import json
import os
import socket
import subprocess
import time
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from program import Change, first_text

CARETD = os.path.abspath(os.environ.get("CARETD", ".build/release/caretd"))
FILE = "jobs.py"
TIMEOUT = 30
"""Seconds after which a program that has not answered counts as hung."""


def git(folder: Path, *words: str, may_fail: bool = False) -> None:
    """Runs git with none of the user's settings."""
    env = {"PATH": os.environ["PATH"], "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    settings = ["-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "maintenance.auto=false"]
    done = subprocess.run(["git", *settings, *words], cwd=folder, env=env, capture_output=True, timeout=TIMEOUT)
    if done.returncode and not may_fail:
        raise RuntimeError(f"git {' '.join(words)}: {done.stderr.decode().strip()}")


def make_repository(folder: Path) -> None:
    """`main` is checked out. `side` has other calls, and `clash` conflicts with both."""

    def commit(text: str, *switch: str) -> None:
        git(folder, "switch", *switch)
        (folder / FILE).write_text(text)
        git(folder, "add", FILE)
        git(folder, "commit", "-m", "Change the jobs")

    git(folder, "init", "--template=", "-b", "unborn")
    commit(first_text(0), "-c", "clash")
    commit(first_text(2), "-c", "main")
    commit(first_text(1), "clash")
    side = first_text(2).replace("path0", "folder0").replace("    send1(ctx, host1)\n", "")
    commit(side.replace("load2(ctx, path2, mode2)", "fetch2(ctx, url2)"), "-c", "side", "main")
    git(folder, "switch", "main")


def position(text: str, offset: int) -> dict[str, int]:
    before = text[:offset].split("\n")
    return {"line": len(before) - 1, "character": len(before[-1])}


def span(text: str, lsp_range: Any) -> tuple[int, int]:
    lines = text.splitlines(keepends=True)
    start, end = (sum(map(len, lines[: lsp_range[at]["line"]])) + lsp_range[at]["character"] for at in ("start", "end"))
    return start, end


class Site:
    """The work tree is `folder/work`. `stack` ends every process and connection."""

    def __init__(self, folder: Path, stack: ExitStack) -> None:
        self.stack = stack
        self.work, self.socket, self.log = folder / "work", folder / "socket", folder / "log"
        self.file = self.work / FILE
        self.env = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder),
            "CARETD_SOCKET": str(self.socket),
            "XDG_RUNTIME_DIR": str(folder),
            "XDG_STATE_HOME": str(folder / "state"),
            "XDG_CONFIG_HOME": str(folder / "config"),
        }
        self.daemon = self.start("serve")

    def start(self, command: str) -> subprocess.Popen[bytes]:
        with self.log.open("ab") as log:
            process = subprocess.Popen(
                [CARETD, command],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                cwd=self.work,
                env=self.env,
            )
        self.stack.enter_context(process)
        self.stack.callback(process.kill)
        return process

    def restart(self) -> None:
        self.daemon.kill()
        self.daemon.wait()
        # A git that it was starting holds its socket and its lock for a moment.
        deadline = time.monotonic() + TIMEOUT
        while self.is_listening() and time.monotonic() < deadline:
            time.sleep(0.005)
        self.daemon = self.start("serve")

    def is_listening(self) -> bool:
        with socket.socket(socket.AF_UNIX) as peer:
            return peer.connect_ex(str(self.socket)) == 0

    def connect(self) -> socket.socket:
        peer = self.stack.enter_context(socket.socket(socket.AF_UNIX))
        deadline = time.monotonic() + TIMEOUT
        while peer.connect_ex(str(self.socket)):
            if self.daemon.poll() is not None or time.monotonic() > deadline:
                raise ConnectionError("the daemon does not listen")
            time.sleep(0.005)
        peer.settimeout(TIMEOUT)
        return peer


class Editor:
    """An extension with a buffer of its own. It applies what the daemon sends whenever it waits for an answer."""

    def __init__(self, site: Site, name: str) -> None:
        self.site, self.name, self.uri = site, name, site.file.as_uri()
        self.text = self.base = ""
        self.version = self.applied = 0
        self.connect()
        self.open()

    def connect(self) -> None:
        self.peer = self.site.connect()
        self.reader = self.site.stack.enter_context(self.peer.makefile("rb"))
        hello = {
            "clientInfo": {"name": self.name},
            "capabilities": {"experimental": {"caret": {}}},
            "initializationOptions": {"session": self.name},
        }
        self.send("initialize", hello, id=1)
        self.answer()
        self.send("initialized", {})

    def hang_up(self) -> None:
        self.reader.close()
        self.peer.close()

    def open(self, **params: str) -> None:
        self.version += 1
        self.applied = 0
        opened = self.call("open", version=self.version, **params)
        if "text" not in params:
            self.text = opened["text"]

    def resume(self) -> None:
        self.connect()
        self.open(text=self.text, baseText=self.base)

    def refresh(self, **params: bool) -> None:
        self.base = self.call("refresh", **params)["baseText"]

    def type(self, change: Change) -> None:
        where = {"start": position(self.text, change.start), "end": position(self.text, change.end)}
        self.text = change.applied(self.text)
        self.version += 1
        self.notify("didChange", contentChanges=[{"range": where, "text": change.new}])

    def notify(self, method: str, **params: object) -> None:
        document = {"uri": self.uri, "version": self.version}
        self.send(f"textDocument/{method}", {"textDocument": document, "applied": self.applied, **params})

    def call(self, method: str, **params: object) -> Any:
        self.send(f"caret/{method}", {"uri": self.uri, "applied": self.applied, **params}, id=1)
        return self.answer()

    def send(self, method: str, params: object, **fields: int) -> None:
        self.peer.sendall(json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **fields}).encode() + b"\n")

    def answer(self) -> Any:
        for line in self.reader:
            message = json.loads(line)
            if "error" in message:
                raise RuntimeError(f"{self.name} was refused: {message['error']['message']}")
            if "method" not in message:
                return message["result"]
            if message["method"] == "caret/didChange" and message["params"]["version"] == self.version:
                self.applied += 1
                for edit in reversed(message["params"]["edits"]):
                    start, end = span(self.text, edit["range"])
                    self.text = self.text[:start] + edit["newText"] + self.text[end:]
        raise ConnectionError("the daemon ended")


class Agent:
    """Reads and writes either through `caretd mcp`, or by itself between two runs of `caretd hook`."""

    def __init__(self, site: Site, name: str, uses_mcp: bool) -> None:
        self.site, self.name, self.uses_mcp = site, name, uses_mcp
        self.base: str | None = None
        """What it last read or wrote, or None if it has to read first."""
        self.server: subprocess.Popen[bytes] | None = None
        self.calls = 0

    def tool(self, name: str, **arguments: str) -> bool:
        """Calls a tool of `caretd mcp`, and says whether that succeeded."""
        if self.server is None:
            self.server = self.site.start("mcp")
            self.ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo={"name": self.name})
        return not self.ask("tools/call", name=name, arguments={"path": FILE, **arguments}).get("isError")

    def ask(self, method: str, **params: object) -> Any:
        assert self.server and self.server.stdin and self.server.stdout
        self.server.stdin.write(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).encode())
        self.server.stdin.write(b"\n")
        self.server.stdin.flush()
        return json.loads(self.server.stdout.readline())["result"]

    def hook(self, event: str, tool: str, **arguments: str) -> None:
        self.calls += event == "PreToolUse"
        fields = {
            "session_id": self.name,
            "cwd": str(self.site.work),
            "hook_event_name": event,
            "tool_name": tool,
            "tool_use_id": f"{self.name}-{self.calls}",
            "tool_input": {"file_path": str(self.site.file), **arguments},
        }
        said = json.dumps(fields).encode()
        subprocess.run(
            [CARETD, "hook"], input=said, env=self.site.env, capture_output=True, check=True, timeout=TIMEOUT
        )
