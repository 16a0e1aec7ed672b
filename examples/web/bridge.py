"""Serves the playground on loopback, and joins each of its pages to a private caretd.

The daemon can read and write its user's files, and any web page can knock at a loopback port. So every address holds
a secret token, a socket must come from the playground's own origin, and only `untitled:` documents get through.
"""

import argparse
import asyncio
import contextlib
import json
import secrets
import shutil
import signal
import threading
import webbrowser
from http import HTTPStatus
from pathlib import Path

from websockets.asyncio.server import ServerConnection, serve
from websockets.datastructures import Headers
from websockets.exceptions import ConnectionClosed
from websockets.http11 import Request, Response

HOST = "127.0.0.1"
FOLDER = Path(__file__).parent
TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
FILES = {"": FOLDER / "index.html", "style.css": FOLDER / "style.css"} | {
    f"src/{path.name}": path for path in FOLDER.glob("src/*.js")
}
# A longer message from the page closes its socket.
PAGE_LIMIT = 16 << 20
DAEMON_LIMIT = 256 << 20


def names_only_untitled(value: object) -> bool:
    """Whether each `uri`, at any depth, is that of a document with no file."""
    if isinstance(value, dict):
        uri = value.get("uri", "untitled:")
        return isinstance(uri, str) and uri.startswith("untitled:") and names_only_untitled(list(value.values()))
    return not isinstance(value, list) or all(names_only_untitled(item) for item in value)


def refusal(message: object, code: int, reason: str) -> str:
    ident = message.get("id") if isinstance(message, dict) else None
    return json.dumps({"jsonrpc": "2.0", "id": ident, "error": {"code": code, "message": reason}})


async def to_daemon(page: ServerConnection, daemon: asyncio.StreamWriter) -> None:
    async for data in page:
        try:
            message = json.loads(data)
            is_allowed = names_only_untitled(message)
        except (ValueError, RecursionError):
            await page.send(refusal(None, -32700, "not JSON, or nested too deeply"))
            continue
        if not isinstance(message, dict):
            await page.send(refusal(message, -32600, "a message must be an object"))
        elif not is_allowed:
            await page.send(refusal(message, -32602, "uri must start with untitled: in the playground"))
        else:
            # Written anew, so that the daemon reads exactly what was checked, on one line.
            daemon.write(json.dumps(message).encode() + b"\n")
            await daemon.drain()


async def to_page(daemon: asyncio.StreamReader, page: ServerConnection) -> None:
    with contextlib.suppress(ConnectionClosed):
        async for line in daemon:
            await page.send(line.decode())
    await page.close()


class Bridge:
    def __init__(self, caretd: str) -> None:
        self.caretd = caretd
        self.token = secrets.token_urlsafe(24)

    def admit(self, connection: ServerConnection, request: Request) -> Response | None:
        """Answers with a file or a refusal, or lets the page's socket through."""
        host = f"{HOST}:{connection.local_address[1]}"
        token, _, name = request.path.removeprefix("/").partition("/")
        is_own = secrets.compare_digest(ascii(token), ascii(self.token)) and request.headers.get_all("Host") == [host]
        if not is_own or (name == "daemon" and request.headers.get_all("Origin") != [f"http://{host}"]):
            return connection.respond(HTTPStatus.FORBIDDEN, "Open the address that the bridge printed.\n")
        if name == "daemon":
            return None
        if name not in FILES:
            return connection.respond(HTTPStatus.NOT_FOUND, "There is no such file.\n")
        body = FILES[name].read_bytes()
        headers = {
            "Content-Type": f"{TYPES[FILES[name].suffix]}; charset=utf-8",
            "Content-Length": str(len(body)),
            "Content-Security-Policy": f"default-src 'self' ws://{host}; img-src data:; frame-ancestors 'none'",
            "Referrer-Policy": "no-referrer",
            "Cache-Control": "no-store",
            "Connection": "close",
        }
        return Response(HTTPStatus.OK, "OK", Headers(headers), body)

    async def join(self, page: ServerConnection) -> None:
        """Runs one daemon for as long as the page is open."""
        pipe = asyncio.subprocess.PIPE
        daemon = await asyncio.create_subprocess_exec(self.caretd, stdin=pipe, stdout=pipe, limit=DAEMON_LIMIT)
        assert daemon.stdin and daemon.stdout
        answering = asyncio.create_task(to_page(daemon.stdout, page))
        try:
            with contextlib.suppress(ConnectionClosed, ConnectionError):
                await to_daemon(page, daemon.stdin)
        finally:
            answering.cancel()
            with contextlib.suppress(ProcessLookupError):
                daemon.kill()
            await daemon.communicate()

    async def run(self, opens_browser: bool) -> None:
        async with serve(self.join, HOST, 0, process_request=self.admit, max_size=PAGE_LIMIT) as server:
            for stop in (signal.SIGINT, signal.SIGTERM):
                asyncio.get_running_loop().add_signal_handler(stop, server.close)
            port = next(iter(server.sockets)).getsockname()[1]
            address = f"http://{HOST}:{port}/{self.token}/"
            print(address, flush=True)
            if opens_browser:
                threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
            await server.wait_closed()


def main() -> None:
    parser = argparse.ArgumentParser(description="Serve caretd's playground until Ctrl-C, and print its address.")
    parser.add_argument("caretd", nargs="?", default="caretd", help="the daemon's program")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    arguments = parser.parse_args()
    if shutil.which(arguments.caretd) is None:
        parser.error(f"cannot run {arguments.caretd}")
    asyncio.run(Bridge(arguments.caretd).run(opens_browser=not arguments.no_browser))


if __name__ == "__main__":
    main()
