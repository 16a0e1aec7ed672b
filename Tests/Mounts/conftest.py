"""A shared daemon, a local folder, and a mount of the test's own that can be made to hang."""

import contextlib
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest
from link import CARETD, join, notification

PATIENCE = 20


def until(holds, what):
    deadline = time.monotonic() + PATIENCE
    while not holds():
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(0.01)


class Site:
    def __init__(self, root, stack):
        self.root, self.stack = root, stack
        self.local, self.source, self.remote = root / "local", root / "source", root / "a mount"
        for folder in self.local, self.source, self.remote:
            folder.mkdir()

    def mount(self):
        if not os.access("/dev/fuse", os.R_OK | os.W_OK):
            pytest.skip("this machine has no FUSE")
        mirror = Path(__file__).with_name("mirror.py")
        process = self.stack.enter_context(
            subprocess.Popen([sys.executable, mirror, self.source, self.remote, self.root])
        )
        self.stack.callback(process.kill)
        until(lambda: self.remote.is_mount() or process.poll() is not None, "the mount")
        if process.poll() is not None:
            pytest.skip("this machine allows no mount")
        self.stack.callback(subprocess.run, ["fusermount", "-uz", self.remote])

    def serve(self, home=None, wrapper=()):
        self.environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(home or self.root),
            "CARETD_SOCKET": str(self.root / "socket"),
        }
        self.daemon = subprocess.Popen([*wrapper, os.path.abspath(CARETD), "serve"], env=self.environment)
        self.stack.callback(self.daemon.wait)
        self.stack.callback(self.daemon.kill)
        self.stack.callback((self.root / "hang").unlink, missing_ok=True)

    def serve_traced(self, *options):
        """Gives the file that strace writes."""
        if subprocess.run(["strace", "-o", os.devnull, "true"], capture_output=True).returncode:
            pytest.skip("this machine allows no tracing")
        self.serve(wrapper=["strace", "-D", "-o", self.root / "trace", *options])
        return self.root / "trace"

    def connect(self):
        return join(self.root / "socket", self.daemon.pid, timeout=PATIENCE)

    def run(self, *command, cwd=None):
        settings = ["-c", "user.name=test", "-c", "user.email=test@localhost"] if command[0] == "git" else []
        program = os.path.abspath(CARETD) if command[0] == "caretd" else command[0]
        words = [program, *settings, *command[1:]]
        done = subprocess.run(words, cwd=cwd, env=self.environment, capture_output=True, timeout=PATIENCE, check=True)
        return done.stdout.decode()

    @contextlib.contextmanager
    def hanging(self, call=""):
        (self.root / "hang").write_text(call)
        yield
        (self.root / "hang").unlink()

    def calls(self):
        return [line.split(" ", 2) for line in (self.root / "calls").read_text().splitlines()]

    def calls_of_the_loop(self):
        """The loop is the daemon's first thread, whose number is that of the process."""
        return [(call, path) for thread, call, path in self.calls() if int(thread) == self.daemon.pid]


class Buffer:
    def __init__(self, link, path):
        self.link, self.uri = link, path.as_uri()
        self.call("open")

    def call(self, method, **params):
        return self.link.call(f"caret/{method}", uri=self.uri, **params)

    def type(self, text):
        self.call("command", command="insertText", text=text)

    def text(self):
        return self.call("text")["text"]

    def until(self, text):
        until(lambda: self.text() == text, repr(text))

    def close(self):
        self.link.send(notification("textDocument/didClose", textDocument={"uri": self.uri}))


def other_documents_go_on(site, buffer):
    """A key, a change on disk, a save and the journal."""
    path = site.local / "near.txt"
    buffer.type("typed ")
    path.write_text("near\nmore\n")
    buffer.until("typed near\nmore\n")
    buffer.call("save")
    assert path.read_text() == "typed near\nmore\n"


def near(site, link):
    (site.local / "near.txt").write_text("near\n")
    return Buffer(link, site.local / "near.txt")


@pytest.fixture
def site():
    with contextlib.ExitStack() as stack:
        yield Site(Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="caretd-"))).resolve(), stack)
