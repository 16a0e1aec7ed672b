"""Whether memory stays flat over a million mixed operations."""

import random
from collections.abc import Iterator

import texts
from link import notification, private_daemon, request
from report import Row

OPERATIONS, CHECKPOINTS, IN_FLIGHT = 1_000_000, 5, 200
# Growth after the second checkpoint, by which every bounded history is full.
MOST_GROWTH = 1.05
KEYS = ["alt+right", "alt+left", "down", "up", "shift+down", "pagedown", "backspace", "enter"]
KEYS += ["ctrl+k", "ctrl+y", "cmd+z", "shift+cmd+z"]


def operation(rng: random.Random, serial: int) -> bytes:
    """One request, on one of three documents that stay open, or with a document or view that comes and goes."""
    view = {"uri": f"untitled:{rng.randrange(3)}", "view": rng.choice(["main", "side"])}
    place = {"line": rng.randrange(100), "character": rng.randrange(40)}
    span = {"start": place, "end": {**place, "character": 44}}
    frame = {"x": 0, "y": 0, "width": 400, "height": 600}
    match rng.randrange(40):
        case 0:
            text = texts.code(4_000).replace(" the ", f" the{serial} ").replace("    ", rng.choice(["\t", "  "]))
            return request("caret/replace", uri=view["uri"], text=text)
        case 1:
            document = {"uri": f"untitled:brief{serial}", "version": 0, "text": texts.code(500)}
            opening = notification("textDocument/didOpen", textDocument=document)
            look = request("caret/view", uri=document["uri"])
            return opening + look + notification("textDocument/didClose", textDocument={"uri": document["uri"]})
        case 2:
            brief = {"uri": view["uri"], "view": f"brief{serial}"}
            return notification("caret/view", **brief) + request("caret/closeView", **brief)
        case 3 | 4:
            return request("caret/setMarks", **view, marks={f"mark{rng.randrange(8)}": span})
        case 5 | 6:
            return request("caret/setViewport", **view, frame=frame, lineHeight=20, scrollTop=rng.randrange(900))
        case 7:
            return request("caret/setObstruction", **view, frame=rng.choice([None, {**frame, "y": 400}]))
        case 8 | 9 | 10:
            return request("caret/pointer", **view, phase=rng.choice(["down", "drag", "up"]), position=place)
        case 11 | 12 | 13:
            document = {"uri": view["uri"], "version": serial}
            change = {"range": span, "text": "typed"}
            typing = notification("textDocument/didChange", textDocument=document, contentChanges=[change])
            return typing + request("caret/view", **view)
        case choice if choice < 24:
            return request("caret/command", **view, command="insertText", text=rng.choice("ab é"))
        case _:
            return request("caret/key", **view, key=rng.choice(KEYS))


def measure() -> Iterator[Row]:
    yield Row(["Operations", "Resident"])
    rng, sizes = random.Random(1), []
    with private_daemon() as link:
        for n in range(3):
            link.open(texts.code(4_000), f"untitled:{n}")
        for done in range(IN_FLIGHT, OPERATIONS + 1, IN_FLIGHT):
            link.send(b"".join(operation(rng, done + n) for n in range(IN_FLIGHT)))
            for _ in range(IN_FLIGHT):
                link.timed(b"")
            if done % (OPERATIONS // CHECKPOINTS) == 0:
                sizes.append(link.megabytes())
                yield Row([f"{done:,}", f"{sizes[-1]:.1f} MB"], sizes[-1] > sizes[:2][-1] * MOST_GROWTH)
