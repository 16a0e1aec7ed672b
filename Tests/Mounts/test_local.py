"""Only a thread waits for a local disk, for another program's lease, or for git."""

import contextlib
import fcntl
import os
import re
import select
import shutil
import signal
import subprocess
from pathlib import Path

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


def is_waiting_for_a_disk(thread):
    with contextlib.suppress(OSError):  # It may have ended.
        return ") D " in (thread / "stat").read_text()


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


def test_a_disk_that_hangs_holds_up_only_the_opening(site):
    """The disk is an image on the mount that hangs. Just after it is mounted, the kernel knows none of its folders."""
    site.mount()
    seed, disk = site.root / "seed", site.root / "disk"
    disk.mkdir()
    for name in "open", "far":
        (seed / name).mkdir(parents=True)
        (seed / name / "a.txt").write_text(f"{name}\n")
    subprocess.run(["/sbin/mkfs.ext4", "-q", "-d", seed, site.source / "image", "8M"], check=True)
    if subprocess.run(["mount", "-o", "loop", site.remote / "image", disk], capture_output=True).returncode:
        pytest.skip("this machine allows no loop device")
    site.stack.callback(subprocess.run, ["umount", "--lazy", disk])
    site.serve()
    link, opener = site.connect(), site.connect()
    stranded, buffer = Buffer(link, disk / "open/a.txt"), near(site, link)
    with (site.remote / "image").open() as image:
        os.posix_fadvise(image.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
    with site.hanging():
        opener.send(request("caret/open", uri=(disk / "far/a.txt").as_uri()))
        threads = Path(f"/proc/{site.daemon.pid}/task")
        until(lambda: any(is_waiting_for_a_disk(thread) for thread in threads.iterdir()), "a thread to wait")
        stranded.type("kept ")
        other_documents_go_on(site, buffer)
        assert select.select([opener.reader], [], [], 0)[0] == []
    assert b'"error"' not in opener.answer()
    stranded.call("save")
    assert (disk / "open/a.txt").read_text() == "kept open\n"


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
