"""Only a thread waits for a local disk, for another program's lease, or for git."""

import contextlib
import fcntl
import os
import re
import shutil
import signal

import pytest
from conftest import Buffer, near, other_documents_go_on, until
from link import request

# What needs no disk once a thread has looked at the path.
FROM_MEMORY = {"stat", "lstat", "newfstatat", "statx", "readlink", "readlinkat", "inotify_add_watch"}


@contextlib.contextmanager
def leased(path):
    """Gives a test of whether somebody waits to open the file."""
    with path.open("r+") as file:
        fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)
        fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_WRLCK)
        yield lambda: fcntl.fcntl(file, fcntl.F_GETLEASE) != fcntl.F_WRLCK


def test_the_loop_reads_no_file_and_writes_none_and_runs_no_program(site):
    settings = site.root / ".config/caretd/journal.conf"
    settings.parent.mkdir(parents=True)
    settings.write_text("days = 7\n")
    # Without -f, only the first thread is traced.
    trace = site.serve_traced("-e", "trace=%file,vfork,clone,clone3")
    link, agent = site.connect(), site.connect()
    started = len(trace.read_text().splitlines())
    private, closed = site.local / "private.txt", site.local / "closed.txt"
    for path in private, closed:
        path.write_text("one\n")
    private.chmod(0o600)
    for words in ["init", "-q"], ["add", "."], ["commit", "-qm", "Start"]:
        site.run("git", *words, cwd=site.local)

    other_documents_go_on(site, near(site, link))
    buffer = Buffer(link, private)
    buffer.type("typed ")
    private.chmod(0o700)
    private.write_text("one\ntwo\n")
    buffer.call("refresh")
    assert buffer.call("history")["entries"]
    for path in private, closed:
        agent.call("caret/willRead", uri=path.as_uri(), session="s")
        agent.call("caret/didRead", uri=path.as_uri(), session="s")
        agent.call("caret/willWrite", uri=path.as_uri(), session="s", text="1\n")
    link.call("caret/open", uri=closed.as_uri(), journal=False)
    until(lambda: any(site.root.glob(".local/state/caretd/opted-out/*")), "the mark")

    calls = [line for line in trace.read_text().splitlines()[started:] if re.match(r"\w+\(", line)]
    on_files = [line for line in calls if f'"{site.root}' in line and "O_PATH" not in line]
    assert len(on_files) > 10
    assert [line for line in on_files if line.partition("(")[0] not in FROM_MEMORY] == []
    assert [line for line in calls if "fork" in line.lower()] == []


@pytest.mark.parametrize("name", ["local/far.txt", ".config/caretd/journal.conf"])
def test_another_programs_lease_holds_up_only_the_opening(site, name):
    for path in site.local / "far.txt", site.root / name:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("# far\n")
    site.serve()
    buffer, opener = near(site, site.connect()), site.connect()
    with leased(site.root / name) as is_wanted:
        opener.send(request("caret/open", uri=(site.local / "far.txt").as_uri()))
        until(is_wanted, "the reading")
        other_documents_go_on(site, buffer)
    assert b'"error"' not in opener.answer()


def test_a_git_that_hangs_holds_up_only_the_opening(site, monkeypatch):
    far, hang, began = site.local / "far.txt", site.root / "hang", site.root / "began"
    far.write_text("far\n")
    far.chmod(0o600)
    git = site.source / "git"
    git.write_text(
        f'#!/bin/sh\ncase "$*" in *far.txt) : > "{began}"; while [ -e "{hang}" ]; do sleep 0.05; done;; esac\n'
        f'exec "{shutil.which("git")}" "$@"\n'
    )
    git.chmod(0o700)
    monkeypatch.setenv("PATH", f"{site.source}:{os.environ['PATH']}")
    site.serve()
    site.run("git", "init", "-q", cwd=site.local)
    buffer, opener = near(site, site.connect()), site.connect()
    with site.hanging():
        opener.send(request("caret/open", uri=far.as_uri()))
        until(began.exists, "git")
        other_documents_go_on(site, buffer)
    assert b'"error"' not in opener.answer()
