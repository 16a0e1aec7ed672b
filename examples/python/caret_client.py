"""A minimal caretd client. Run it to see a selection follow its word through a rewrite."""

import json
import subprocess
import sys
from collections.abc import Sequence
from typing import Any, Self, TypedDict


class Position(TypedDict):
    """Both count from zero. `character` counts code points, as Python's strings do."""

    line: int
    character: int


class Selection(TypedDict):
    anchor: Position
    active: Position


class CaretError(Exception):
    """An error response. `reason` says why a well-formed request failed."""

    def __init__(self, error: dict[str, Any]) -> None:
        super().__init__(error["message"])
        self.code: int = error["code"]
        self.reason: str | None = error.get("data", {}).get("reason")


class Client:
    """One connection, with one message a line. Pass ["caretd", "connect"] to reach the shared daemon."""

    def __init__(self, command: Sequence[str] = ("caretd",)) -> None:
        self.notifications: list[dict[str, Any]] = []
        self._daemon = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._last_id = 0
        capabilities = {"general": {"positionEncodings": ["utf-32"]}, "experimental": {"caret": {}}}
        self.request("initialize", clientInfo={"name": "python"}, capabilities=capabilities)
        self.notify("initialized")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """The end of its input ends the connection."""
        self._daemon.communicate()

    def notify(self, method: str, **params: object) -> None:
        self._send({"method": method, "params": params})

    def request(self, method: str, **params: object) -> Any:
        """Gives the result. What the daemon sends before it is added to `notifications`."""
        self._last_id += 1
        self._send({"id": self._last_id, "method": method, "params": params})
        for line in self._daemon.stdout or ():
            message = json.loads(line)
            if "method" in message:
                self.notifications.append(message)
            elif "error" in message:
                raise CaretError(message["error"])
            else:
                return message["result"]
        raise ConnectionError("caretd closed the connection")

    def selections(self, uri: str) -> list[Selection]:
        selections: list[Selection] = self.request("caret/view", uri=uri)["selections"]
        return selections

    def _send(self, message: dict[str, object]) -> None:
        assert self._daemon.stdin
        self._daemon.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self._daemon.stdin.flush()


def main(command: Sequence[str]) -> None:
    uri, old, new = "untitled:menu", "serve('🍜',noodles)", "serve(\n    '🍜',\n    noodles,\n)"
    word = Selection(anchor=Position(line=0, character=10), active=Position(line=0, character=17))
    with Client(command) as caretd:
        caretd.request("caret/open", uri=uri, text=old)
        caretd.request("caret/setSelections", uri=uri, selections=[word])
        caretd.request("caret/replace", uri=uri, text=new)
        (moved,) = caretd.selections(uri)
    start, end = moved["anchor"], moved["active"]
    selected = new.split("\n")[start["line"]][start["character"] : end["character"]]
    print(f"{selected!r} is still selected, now on line {start['line'] + 1}")


if __name__ == "__main__":
    main(sys.argv[1:] or ["caretd"])
