"""Many selections, many documents and many clients."""

import multiprocessing
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import texts
from link import CARETD, URI, Link, join, private_daemon, request, started
from report import Row, duration, percentile

SELECTIONS, DOCUMENTS, CLIENTS = 10_000, 1_000, 50


def typed(uri: str) -> bytes:
    return request("caret/command", uri=uri, command="insertText", text="k")


def many_selections() -> Iterator[Row]:
    text = texts.code(1_000_000)
    carets = [dict.fromkeys(["anchor", "active"], {"line": 2 * n, "character": 0}) for n in range(SELECTIONS)]
    with private_daemon() as link:
        link.open(text)
        times = {
            "set them": link.timed(request("caret/setSelections", uri=URI, selections=carets)),
            "reindent the text": link.timed(request("caret/replace", uri=URI, text=texts.reindented(text))),
            "type a letter": median(link.timed(typed(URI)) for _ in range(20)),
            "move a word": median(link.timed(request("caret/key", uri=URI, key="alt+right")) for _ in range(3)),
        }
    for work, seconds in times.items():
        yield Row([f"{SELECTIONS:,} selections in 1 MB: {work}", duration(seconds)])


def many_documents() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder, private_daemon() as link:
        files = [Path(folder, f"{n}.py") for n in range(DOCUMENTS)]
        for n, file in enumerate(files):
            file.write_text(texts.code(50_000_000)[n * 20_000 : (n + 1) * 20_000])
        opening = sum(link.timed(request("caret/open", uri=file.as_uri())) for file in files)
        typing = percentile([link.timed(typed(file.as_uri())) for file in files], 90)
        name = f"{DOCUMENTS:,} watched files of 20 KB"
        yield Row([f"{name}: open them all", duration(opening)])
        yield Row([f"{name}: a key, 90th percentile", duration(typing)])
        yield Row([f"{name}: resident", f"{link.megabytes():.0f} MB"])


def key_time(typist: Link, uri: str) -> float:
    time.sleep(0.002)
    return typist.timed(typed(uri))


def spread(times: list[float]) -> str:
    return f"{duration(median(times))} median, {duration(max(times))} worst"


def typing_beside(typist: Link, uri: str, worker: Link, work: bytes) -> str:
    """Types until `work` is answered. Another process sends that, so that Python's lock delays no key."""
    sender = multiprocessing.get_context("fork").Process(target=worker.timed, args=[work])
    sender.start()
    times = []
    while sender.is_alive():
        times.append(key_time(typist, uri))
    if sender.exitcode != 0:
        raise RuntimeError("the long request failed")
    return spread(times)


def many_clients() -> Iterator[Row]:
    large = texts.code(50_000_000)
    with tempfile.TemporaryDirectory() as folder, started([CARETD, "serve", "--socket", f"{folder}/socket"]) as daemon:
        clients = [join(Path(folder, "socket"), daemon.pid) for _ in range(CLIENTS)]
        for n, client in enumerate(clients):
            client.open(texts.code(50_000), f"untitled:{n}")
        typist, worker, file = clients[0], clients[1], Path(folder, "large.py")
        file.write_text(large)
        uri = file.as_uri()
        name = f"{CLIENTS} clients: a key"
        quiet = [key_time(typist, "untitled:0") for _ in range(500)]
        yield Row([name, spread(quiet)])
        edited = texts.with_scattered_edits(large)
        for work, message in {
            "opens 50 MB": request("caret/open", uri=uri),
            "replaces it, with 100 edits": request("caret/replace", uri=uri, text=edited),
            "replaces it, reindented": request("caret/replace", uri=uri, text=texts.reindented(edited)),
            "reads it": request("caret/text", uri=uri),
            "saves it": request("caret/save", uri=uri),
        }.items():
            yield Row([f"{name} while another {work}", typing_beside(typist, "untitled:0", worker, message)])
        for work, rewrite in {"with 100 edits": texts.with_scattered_edits, "and reindented": texts.reindented}.items():
            base = typist.call("caret/open", uri=uri)["text"]
            message = request("caret/replace", uri=uri, text=rewrite(base), baseText=base)
            yield Row([f"{name} in that same 50 MB, replaced {work}", typing_beside(typist, uri, worker, message)])


def measure() -> Iterator[Row]:
    yield Row(["Work", "Measured"])
    yield from many_selections()
    yield from many_documents()
    yield from many_clients()
