"""A stand-in for a model's HTTP API on loopback, which calls the tools that a script names."""

import contextlib
import http.server
import json
import threading
from collections.abc import Generator, Iterator
from typing import Protocol

# A tool's name and input. None ends the turn, which is how a subagent returns.
Call = tuple[str, dict | str] | None
# It is sent all that the agent tells the model after each call. It first yields PROMPT to be sent what came before any.
Script = Generator[Call, str, None]
PROMPT: Call = ("", "")


class API(Protocol):
    path: str

    def news(self, request: dict) -> list | None:
        """What follows the model's last words. None for a request of the agent's own, such as for a title."""

    def events(self, call: Call) -> list[dict]: ...


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from _texts(item)
    elif isinstance(value, dict):
        yield from _texts(value.get("content") or value.get("text") or value.get("output"))


class Model:
    def __init__(self, script: Script) -> None:
        self.script = script
        self.has_started = False
        self.outcome: BaseException | None = AssertionError("the script did not reach its end")

    def answer(self, news: list | None) -> Call:
        if news is None or self.script.gi_frame is None:
            return None
        try:
            if not self.has_started:
                self.has_started = True
                if (call := next(self.script)) is not PROMPT:
                    return call
            return self.script.send("\n".join(_texts(news)))
        except StopIteration:
            self.outcome = None
        except Exception as error:
            self.outcome = error
        return None


@contextlib.contextmanager
def serving(api: API, script: Script) -> Iterator[str]:
    """Gives the address. Afterwards it raises what the script raised, and fails if that did not finish."""
    model = Model(script)

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            is_known = self.path.partition("?")[0] == api.path
            events = api.events(model.answer(api.news(request))) if is_known else []
            body = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events).encode()
            self.send_response(200 if is_known else 404)
            self.send_header("Content-Type", "text/event-stream")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_: object) -> None:
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
    if model.outcome:
        raise model.outcome
