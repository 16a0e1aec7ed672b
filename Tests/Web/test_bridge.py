"""The bridge admits only its own page, and no file."""

import http.client
import json
from urllib.parse import urlsplit

import pytest
from playground import PATIENCE
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect


def socket(address, origin="own"):
    parts = urlsplit(address)
    origin = f"http://{parts.netloc}" if origin == "own" else origin
    return connect(f"ws://{parts.netloc}{parts.path}daemon", origin=origin, proxy=None, open_timeout=PATIENCE)


def exchange(page, message):
    page.send(message if isinstance(message, str) else json.dumps(message))
    return json.loads(page.recv(PATIENCE))


def request(method, **params):
    return {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}


@pytest.fixture
def page(address):
    with socket(address) as page:
        assert "result" in exchange(page, request("initialize", capabilities={}))
        yield page


@pytest.mark.parametrize(
    ("path", "headers", "status"),
    [
        ("{own}", {}, 200),
        ("{own}src/main.js", {}, 200),
        ("/", {}, 403),
        ("/guess/src/main.js", {}, 403),
        ("{own}", {"Host": "other.example"}, 403),
        ("{own}bridge.py", {}, 404),
        ("{own}src/../bridge.py", {}, 404),
    ],
)
def test_it_serves_only_its_files_on_loopback_under_the_token(address, path, headers, status):
    parts = urlsplit(address)
    assert parts.hostname == "127.0.0.1"
    connection = http.client.HTTPConnection(parts.netloc, timeout=PATIENCE)
    connection.request("GET", path.format(own=parts.path), headers=headers)
    assert connection.getresponse().status == status


@pytest.mark.parametrize("origin", [None, "null", "http://other.example", "http://127.0.0.1"])
def test_another_origin_gets_no_socket(address, origin):
    with pytest.raises(InvalidStatus, match="403"):
        socket(address, origin)


def test_a_wrong_token_gets_no_socket(address):
    with pytest.raises(InvalidStatus, match="403"):
        socket(address.removesuffix("/") + "x/")


def test_no_file_is_opened(page, tmp_path):
    file = tmp_path / "diary.txt"
    file.write_text("private")
    opening = request("caret/open", uri=file.as_uri())
    for message in [
        opening,
        [opening],
        request("caret/open", uri=file.as_uri().replace("file:", "FILE:")),
        request("caret/open", uri="untitled:a", textDocument={"uri": file.as_uri()}),
        json.dumps(opening).replace('"uri"', '"uri": "untitled:a", "\\u0075ri"'),
        json.dumps(request("caret/status")) + "\n" + json.dumps(opening),
        "[" * 100_000,
    ]:
        assert "error" in exchange(page, message)
    assert exchange(page, request("caret/status"))["result"]["documents"] == []


def test_each_page_has_its_own_daemon(address, page):
    assert exchange(page, request("caret/open", uri="untitled:a", text="mine"))["result"]["text"] == "mine"
    with socket(address) as other:
        exchange(other, request("initialize", capabilities={}))
        assert exchange(other, request("caret/status"))["result"]["documents"] == []
