from collections.abc import Sequence

from .client import Client


def main(command: Sequence[str]) -> None:
    """Shows a selection following its word through a rewrite."""
    uri = "untitled:menu"
    new = "serve(\n    '🍜',\n    noodles,\n)"
    with Client(command) as caretd:
        caretd.open_picture(uri, "serve('🍜',⟦noodles⟧)")
        caretd.request("caret/replace", uri=uri, text=new)
        (moved,) = caretd.selections(uri)
    start = moved["anchor"]
    selected = new.split("\n")[start["line"]][start["character"] : moved["active"]["character"]]
    print(f"{selected!r} is still selected, now on line {start['line'] + 1}")
