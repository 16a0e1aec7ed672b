import time
from collections.abc import Sequence
from typing import Any, Self

from .pictures import Selection, draw_picture, read_picture
from .pipes import Pipes


class CaretError(Exception):
    """An error response. `reason` says why a well-formed request failed."""

    def __init__(self, error: dict[str, Any]) -> None:
        super().__init__(error["message"])
        self.code: int = error["code"]
        self.reason: str | None = error.get("data", {}).get("reason")


class Client:
    """One connection. Pass ["caretd", "connect"] to reach the shared daemon.

    A call that takes more than `timeout` seconds raises TimeoutError, and leaves the client fit for use.
    """

    def __init__(self, command: Sequence[str] = ("caretd",), timeout: float | None = 60) -> None:
        self.notifications: list[dict[str, Any]] = []
        self.timeout = timeout
        self._pipes = Pipes(command)
        self._last_id = 0
        capabilities = {"general": {"positionEncodings": ["utf-32"]}, "experimental": {"caret": {}}}
        try:
            self.request("initialize", clientInfo={"name": "python"}, capabilities=capabilities)
            self.notify("initialized")
        except BaseException:
            self._pipes.close(timeout=0)
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._pipes.close(self.timeout)

    def notify(self, method: str, **params: object) -> None:
        self._pipes.send({"jsonrpc": "2.0", "method": method, "params": params}, _deadline(self.timeout))

    def request(self, method: str, **params: object) -> Any:
        """Gives the result. What the daemon sends before it is added to `notifications`."""
        deadline = _deadline(self.timeout)
        self._last_id += 1
        self._pipes.send({"jsonrpc": "2.0", "id": self._last_id, "method": method, "params": params}, deadline)
        while True:
            message = self._receive(deadline)
            # A request that could not be read is answered with a null id. Any other is a late answer.
            if "method" in message or message["id"] not in (self._last_id, None):
                continue
            if "error" in message:
                raise CaretError(message["error"])
            return message["result"]

    def wait_for(self, method: str, timeout: float | None = None, **fields: object) -> Any:
        """Takes the first such notification out of `notifications`, waiting for it if need be, and gives its params.

        Those must have the given `fields`, as in `wait_for("caret/didChange", source="disk")`.
        """
        deadline = _deadline(self.timeout if timeout is None else timeout)
        index = 0
        while True:
            while index == len(self.notifications):
                try:
                    self._receive(deadline)
                except TimeoutError:
                    raise TimeoutError(f"no {method} with {fields} came in time") from None
            message = self.notifications[index]
            if message["method"] == method and fields.items() <= message["params"].items():
                return self.notifications.pop(index)["params"]
            index += 1

    def text(self, uri: str) -> str:
        text: str = self.request("caret/text", uri=uri)["text"]
        return text

    def selections(self, uri: str) -> list[Selection]:
        selections: list[Selection] = self.request("caret/view", uri=uri)["selections"]
        return selections

    def open_picture(self, uri: str, picture: str) -> None:
        """Opens a new document with the picture's text, and sets its selections if it has any."""
        text, selections = read_picture(picture)
        self.request("caret/open", uri=uri, text=text)
        if selections:
            self.request("caret/setSelections", uri=uri, selections=selections)

    def picture(self, uri: str) -> str:
        return draw_picture(self.text(uri), self.selections(uri))

    def _receive(self, deadline: float | None) -> dict[str, Any]:
        message = self._pipes.receive(deadline)
        if "method" in message:
            self.notifications.append(message)
        return message


def _deadline(timeout: float | None) -> float | None:
    return None if timeout is None else time.monotonic() + timeout
