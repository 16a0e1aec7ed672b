"""Heavy work of each kind. A scene sets itself up at a size from 1 to 10, and gives the work to measure.

Its docstring names it at size 10.
"""

import functools
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import texts
from link import CARETD, HELLO, Link, join, notification, request

Work = Callable[[], object]
MB = 1_000_000
STOCK = {"capabilities": {"workspace": {"applyEdit": True}}}
VIEWPORT = {"frame": {"x": 0, "y": 0, "width": 400, "height": 800}, "lineHeight": 20, "scrollTop": 0}


class Stage(NamedTuple):
    folder: Path
    pid: int

    def connect(self, stock: bool = False) -> Link:
        return join(self.folder / "socket", self.pid, STOCK if stock else HELLO)

    def open(self, link: Link, name: str, text: str, **params: object) -> str:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        link.timed(request("caret/open", uri=path.as_uri(), **params))
        return path.as_uri()

    def editor(self, text: str, **params: object) -> tuple[Link, str]:
        """A new client with `text` open as a.py."""
        link = self.connect()
        return link, self.open(link, "a.py", text, **params)


Scene = Callable[[Stage, int], Work]
SCENES: list[Scene] = []


def scene(function: Scene) -> Scene:
    SCENES.append(function)
    return function


def asking(link: Link, method: str, **params: object) -> Work:
    return functools.partial(link.timed, request(method, **params))


def at(line: int, character: int = 0) -> dict[str, int]:
    return {"line": line, "character": character}


def typing(uri: str, version: int, **params: object) -> bytes:
    change = {"range": {"start": at(0), "end": at(0)}, "text": "k"}
    document = {"uri": uri, "version": version}
    return notification("textDocument/didChange", textDocument=document, contentChanges=[change], **params)


def await_revision(link: Link, uri: str) -> None:
    while link.call("caret/view", uri=uri)["revision"] == 0:
        time.sleep(0.02)


def many_files(stage: Stage, link: Link, size: int) -> list[str]:
    return [stage.open(link, f"tree/{n // 50}/{n}.py", f"value = {n}\n") for n in range(200 * size)]


@scene
def checkout(stage: Stage, size: int) -> Work:
    """A checkout over 2,000 open files"""
    link = stage.connect()
    uris = many_files(stage, link, size)

    def work() -> None:
        for path in list(stage.folder.glob("tree/*/*")):
            path.unlink()
            path.write_text("value = None\n")
        for uri in uris:
            await_revision(link, uri)

    return work


@scene
def leaving(stage: Stage, size: int) -> Work:
    """A client leaves 2,000 files"""
    link, other = stage.connect(), stage.connect()
    many_files(stage, link, size)

    def work() -> None:
        link.send(notification("exit"))
        while other.call("caret/status")["documents"][1:]:
            time.sleep(0.05)

    return work


@scene
def unsaved_files(stage: Stage, size: int) -> Work:
    """A key is typed in each of 2,000 files, and `recover` lists them"""
    link = stage.connect()
    steps = [
        asking(link, "caret/command", uri=uri, command="insertText", text="k") for uri in many_files(stage, link, size)
    ]

    def work() -> None:
        for step in steps:
            step()
        link.call("caret/flushJournal")
        subprocess.run([CARETD, "recover", f"--socket={stage.folder}/socket"], stdout=subprocess.DEVNULL, check=True)

    return work


@scene
def growing_log(stage: Stage, size: int) -> Work:
    """An open log gets 400 appends of 4 KB"""
    link, _ = stage.editor("started\n")

    def work() -> None:
        path = stage.folder / "a.py"
        for seed in range(40 * size):
            with path.open("a") as log:
                log.write(texts.noise(4000, seed) + "\n")
            while max(each["bytes"] for each in link.call("caret/status")["documents"]) < path.stat().st_size:
                time.sleep(0.02)

    return work


@scene
def marks(stage: Stage, size: int) -> Work:
    """10,000 marks are set, and their text goes and returns"""
    text = texts.code(MB * size // 10)
    link, uri = stage.editor(text)
    ranges = {f"mark{n}": {"start": at(2 * n, 4), "end": at(2 * n, 6)} for n in range(1000 * size)}
    steps = [asking(link, "caret/setMarks", uri=uri, marks=ranges)]
    steps += [asking(link, "caret/replace", uri=uri, text=each) for each in [text[: len(text) // 2], text]]
    return lambda: [step() for step in steps]


@scene
def selections(stage: Stage, size: int) -> Work:
    """100,000 carets are set, type and undo"""
    link, uri = stage.editor("word\n" * 10_000 * size)
    carets = [dict.fromkeys(["anchor", "active"], at(n, 2)) for n in range(10_000 * size)]
    steps = [asking(link, "caret/setSelections", uri=uri, selections=carets)]
    steps += [asking(link, "caret/command", uri=uri, command=name, text="k") for name in ["insertText", "undo"]]
    return lambda: [step() for step in steps]


@scene
def composing(stage: Stage, size: int) -> Work:
    """An input method composes at 100,000 carets"""
    link, uri = stage.editor("word\n" * 10_000 * size)
    carets = [dict.fromkeys(["anchor", "active"], at(n, 2)) for n in range(10_000 * size)]
    link.timed(request("caret/setSelections", uri=uri, selections=carets))
    steps = [asking(link, f"caret/{name}", uri=uri, text="k") for name in ["setMarkedText", "commitMarkedText"]]
    steps += [asking(link, "caret/pointer", uri=uri, phase=phase, position=at(0)) for phase in ["down", "cancel"]]
    return lambda: [step() for step in steps]


@scene
def count(stage: Stage, size: int) -> Work:
    """A command with a `count` of 100,000"""
    link, uri = stage.editor("one two " * 200_000)
    return asking(link, "caret/command", uri=uri, command="moveWordForward", count=10_000 * size)


@scene
def cut_and_undo(stage: Stage, size: int) -> Work:
    """10 MB is cut, brought back and copied"""
    link, uri = stage.editor(texts.code(MB * size))
    names = ["selectAll", "deleteBackward", "undo", "selectAll"]
    steps = [asking(link, "caret/command", uri=uri, command=name) for name in names]
    steps.append(asking(link, "caret/performAction", uri=uri, action="copy"))
    return lambda: [step() for step in steps]


@scene
def joining(stage: Stage, size: int) -> Work:
    """An editor joins 10 MB with its own text"""
    text = texts.code(MB * size)
    _, uri = stage.editor(text)
    return asking(stage.connect(), "caret/open", uri=uri, text=texts.reindented(text), baseText=text, eol="lf")


@scene
def returning(stage: Stage, size: int) -> Work:
    """An editor opens 10 MB with unsaved text, over a changed file"""
    text = texts.code(MB * size)
    path = stage.folder / "a.py"
    path.write_text(texts.reindented(text))
    return asking(stage.connect(), "caret/open", uri=path.as_uri(), text="typed\n" + text, baseText=text)


@scene
def formatter(stage: Stage, size: int) -> Work:
    """10 MB is reindented on disk, under unsaved typing"""
    text = texts.code(MB * size)
    link, uri = stage.editor(text, eol="crlf")
    link.send(typing(uri, 1))

    def work() -> None:
        (stage.folder / "a.py").write_text(texts.reindented(text))
        link.timed(request("caret/save", uri=uri))

    return work


@scene
def typing_through(stage: Stage, size: int) -> Work:
    """10 MB is reindented while an editor types in it"""
    text = texts.code(MB * size)
    link, uri = stage.editor(text)
    tool, message = stage.connect(), request("caret/replace", uri=uri, text=texts.reindented(text), baseText=text)

    def work() -> None:
        tool.send(message)
        for version in range(1, 4):
            time.sleep(0.01 * size)
            link.send(typing(uri, version, applied=0))
        tool.answer()
        link.send(typing(uri, 4, applied=0))
        link.timed(request("caret/view", uri=uri))

    return work


@scene
def saving(stage: Stage, size: int) -> Work:
    """An editor saves 50 MB by itself"""
    text = texts.code(5 * MB * size)
    link, uri = stage.editor(text)
    link.send(typing(uri, 1))

    def work() -> None:
        (stage.folder / "a.py").write_text("k" + text)
        link.timed(notification("textDocument/didSave", textDocument={"uri": uri}) + request("caret/view", uri=uri))

    return work


@scene
def saving_over(stage: Stage, size: int) -> Work:
    """An editor saves 8 MB over a formatter's write, which is put back"""
    text = texts.code(MB * size * 8 // 10)
    link, uri = stage.editor(text)
    link.send(typing(uri, 1))

    def work() -> None:
        link.timed(request("caret/refresh", uri=uri, saving=True, guard=True))
        for written in [texts.reindented(text), "k" + text]:
            (stage.folder / "a.py").write_text(written)
            time.sleep(0.2)
        link.timed(notification("textDocument/didSave", textDocument={"uri": uri}) + request("caret/view", uri=uri))

    return work


@scene
def stock_editor(stage: Stage, size: int) -> Work:
    """A stock editor sends 10 MB whole"""
    text = texts.code(MB * size)
    link, uri = stage.connect(stock=True), "untitled:stock"
    link.open(text, uri)
    changes = [{"text": texts.reindented(text)}]
    message = notification("textDocument/didChange", textDocument={"uri": uri, "version": 1}, contentChanges=changes)
    return functools.partial(link.timed, message + request("caret/view", uri=uri))


@scene
def review(stage: Stage, size: int) -> Work:
    """A rewrite of every line in 10 MB is listed, taken back and discarded"""
    text = "".join(f"total{n} = first + {n}\n" for n in range(35_000 * size))
    link, uri = stage.editor(text)
    steps = [asking(link, "caret/replace", uri=uri, text=text.replace("first", "second"))]
    steps += [asking(link, "caret/hunks", uri=uri), asking(link, "caret/resolveAllHunks", uri=uri, use="other")]
    steps += [steps[0], asking(link, "caret/discard", uri=uri)]
    return lambda: [step() for step in steps]


@scene
def reverting(stage: Stage, size: int) -> Work:
    """`revertReplacement` in 10 MB with spelling on"""
    text = texts.code(MB * size)
    link, uri = stage.editor(text)
    link.call("caret/setSpelling", uri=uri, enabled=True)
    steps = [asking(link, "caret/view", uri=uri), asking(link, "caret/replace", uri=uri, text=texts.reindented(text))]
    steps.append(asking(link, "caret/command", uri=uri, command="revertReplacement"))
    return lambda: [step() for step in steps]


@scene
def wrapping(stage: Stage, size: int) -> Work:
    """Soft wrap is turned on in 30 MB"""
    link, uri = stage.editor(texts.code(3 * MB * size))
    link.call("caret/setViewport", uri=uri, **VIEWPORT)
    return asking(link, "caret/configure", uri=uri, wrapColumn=40)


@scene
def wrapped_line(stage: Stage, size: int) -> Work:
    """Another client types in a wrapped line of 5 MB"""
    link, uri = stage.editor(texts.code(MB * size // 2).replace("\n", " "))
    link.call("caret/setViewport", uri=uri, **VIEWPORT)
    link.call("caret/configure", uri=uri, wrapColumn=40)
    link.call("caret/command", uri=uri, command="moveToEndOfDocument")
    typist = stage.connect()
    typist.timed(request("caret/open", uri=uri))
    key = asking(typist, "caret/command", uri=uri, command="insertText", text="k")
    return lambda: [key() for _ in range(20)]
