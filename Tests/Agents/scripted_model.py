"""A stand-in for a model's HTTP API on loopback, which calls the tools that a script names."""

import contextlib
import http.server
import json
import threading
import uuid
from collections.abc import Generator, Iterator

# Yields a tool's name and input, and is sent all that the agent tells the model after running it.
Script = Generator[tuple[str, dict], str, None]


def _events(block: dict, delta: dict, stop_reason: str) -> bytes:
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {
        "id": f"msg_{uuid.uuid4().hex}",
        "type": "message",
        "role": "assistant",
        "model": "script",
        "content": [],
        "usage": usage,
    }
    events = [
        {"type": "message_start", "message": message},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": usage},
        {"type": "message_stop"},
    ]
    return "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events).encode()


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from _texts(item)
    elif isinstance(value, dict):
        yield from _texts(value.get("content") or value.get("text"))


class Model:
    def __init__(self, script: Script) -> None:
        self.script = script
        self.steps = 0
        self.outcome: BaseException | None = AssertionError("the script did not reach its end")

    def answer(self, request: dict) -> bytes:
        """A request with no tools is one of the agent's own, such as for a title."""
        try:
            if request.get("tools"):
                roles = [message["role"] for message in request["messages"]]
                news = request["messages"][len(roles) - roles[::-1].index("assistant") :] if self.steps else None
                name, arguments = self.script.send(news and "\n".join(_texts(news)))
                self.steps += 1
                block = {"type": "tool_use", "id": f"toolu_{self.steps}", "name": name, "input": {}}
                return _events(block, {"type": "input_json_delta", "partial_json": json.dumps(arguments)}, "tool_use")
        except StopIteration:
            self.outcome = None
        except Exception as error:
            self.outcome = error
        return _events({"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."}, "end_turn")


@contextlib.contextmanager
def serving(script: Script) -> Iterator[str]:
    """Gives the address. Afterwards it raises what the script raised, and fails if that did not finish."""
    model = Model(script)

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            is_message = self.path.partition("?")[0] == "/v1/messages"
            body = model.answer(request) if is_message else b""
            self.send_response(200 if is_message else 404)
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
