"""The package in examples/python, as pip has installed it."""

import importlib.resources
import os
import re
import sys
from pathlib import Path

import pytest
from caret_client import CaretError, Client, draw_picture, read_picture

URI = "untitled:a"


def test_the_readme_example_passes(caretd):
    readme = (Path(__file__).parents[2] / "examples/python/README.md").read_text()
    names = {}
    exec(re.search("```python\n(.*?)```", readme, re.DOTALL)[1], names)
    names["test_the_caret_stays_on_its_word"](caretd)


def test_it_is_marked_as_typed():
    assert (importlib.resources.files("caret_client") / "py.typed").is_file()


@pytest.mark.parametrize("picture", ["‸", "🍜‸a\r\n⟦b\rc⟧\n‸", "⟧ab⟦ ⟦c⟧⟦d⟧", "a\u2028b‸\x0c"])
def test_the_daemon_gives_a_picture_back(caretd, picture):
    caretd.open_picture(URI, picture)
    assert caretd.picture(URI) == picture == draw_picture(*read_picture(picture))


def test_a_picture_counts_lines_and_code_points():
    backward = {"anchor": {"line": 1, "character": 1}, "active": {"line": 0, "character": 1}}
    assert read_picture("🍜⟧\r\na⟦") == ("🍜\r\na", [backward])
    with pytest.raises(ValueError):
        read_picture("⟦a‸b⟧")


def test_it_waits_for_a_change_on_disk(caretd, tmp_path):
    file = tmp_path / "a"
    file.write_text("one\n")
    caretd.request("caret/open", uri=file.as_uri())
    caretd.request("caret/replace", uri=file.as_uri(), text="zero\none\n")
    with pytest.raises(TimeoutError):
        caretd.wait_for("caret/didChange", timeout=0.01, source="disk")
    file.write_text("one\ntwo\n")
    assert caretd.wait_for("caret/didChange", source="disk")["revision"] == 2
    assert caretd.wait_for("caret/didChange")["revision"] == 1


def test_a_late_answer_is_not_taken_for_the_next(caretd):
    caretd.timeout = 0
    with pytest.raises(TimeoutError):
        caretd.request("caret/open", uri=URI, text="word " * 100_000)
    caretd.timeout = 60
    with pytest.raises(CaretError) as failure:
        caretd.text("untitled:other")
    assert failure.value.reason == "unknownDocument"
    assert len(caretd.text(URI)) == 500_000


def test_a_silent_or_absent_daemon_is_an_error():
    with pytest.raises(TimeoutError):
        Client([sys.executable, "-c", "import signal; signal.pause()"], timeout=0.05)
    with pytest.raises(ConnectionError):
        Client([os.environ["CARETD"], "--frob"])
