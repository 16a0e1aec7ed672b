"""A lease fails the writers that will not wait for it, so caretd takes none on a file that they can open."""

import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import Buffer, until


def test_a_writer_that_will_not_wait_is_never_refused(site):
    site.serve()
    path = site.local / "log.txt"
    path.write_text("")
    buffer = Buffer(site.connect(), path)
    is_done, lines, refusals = threading.Event(), [], []

    def append():
        while not is_done.is_set():
            try:
                file = os.open(path, os.O_WRONLY | os.O_APPEND | os.O_NONBLOCK)
            except BlockingIOError as error:
                refusals.append(error)
                continue
            lines.append(os.write(file, b"x\n"))
            os.close(file)
            is_done.wait(0.0001)

    writer = threading.Thread(target=append)
    writer.start()
    try:
        while len(lines) < 10_000:
            buffer.call("refresh", brief=True)
    finally:
        is_done.set()
        writer.join()
    buffer.until("x\n" * len(lines))
    assert refusals == []


def test_only_a_file_that_a_save_has_taken_out_of_its_name_is_leased(site):
    trace = site.serve_traced("-f", "-y", "-e", "trace=fcntl")
    path = site.local / "quiet.txt"
    path.write_text("")
    buffer = Buffer(site.connect(), path)
    buffer.call("refresh")
    buffer.type("saved ")
    buffer.call("save")
    buffer.call("refresh", guard=True)
    path.write_text("saved ")
    buffer.call("refresh", guard=False)
    leases = [line for line in trace.read_text().splitlines() if "F_SETLEASE" in line]
    assert leases and all("/.caretd-" in line for line in leases)


def test_a_save_leaves_a_file_alone_while_a_writer_that_has_not_written_holds_it(site):
    site.serve()
    path = site.local / "held.txt"
    path.write_text("old\n")
    with path.open("a") as held:
        buffer = Buffer(site.connect(), path)
        buffer.type("typed ")
        with pytest.raises(RuntimeError, match="still writing"):
            buffer.call("save")
        held.write("late\n")
    buffer.call("save")
    assert path.read_text() == "typed old\nlate\n"


def test_an_editor_is_not_told_to_save_while_a_writer_holds_another_link_to_the_file(site):
    site.serve()
    path = site.local / "linked.txt"
    path.write_text("old\n")
    os.link(path, site.local / "other.txt")
    with (site.local / "other.txt").open("a") as held:
        print("half", file=held, flush=True)
        buffer = Buffer(site.connect(), path)
        with pytest.raises(RuntimeError, match="still writing"):
            buffer.call("refresh", saving=True, guard=True)


def test_a_writer_is_found_that_came_after_the_last_listing_and_has_not_written(site):
    site.serve()
    path = site.local / "held.txt"
    path.write_text("old\n")
    time.sleep(0.1)  # The listing at the opening then answers for the file.
    buffer = Buffer(site.connect(), path)
    with path.open("a"), pytest.raises(RuntimeError, match="still writing"):
        buffer.call("refresh", saving=True)


def test_a_file_is_not_overwritten_in_place_under_a_writer_that_came_at_the_last_moment(site):
    path = site.local / "linked.txt"
    path.write_text("old\n")
    os.link(path, site.local / "other.txt")
    trace = site.serve_traced("-f", "-P", str(path), "-e", "trace=openat", "-e", "inject=openat:delay_exit=300000")
    buffer = Buffer(site.connect(), path)
    buffer.type("typed ")
    with ThreadPoolExecutor() as pool:
        saving = pool.submit(buffer.call, "save")
        until(lambda: "O_RDWR" in trace.read_text(), "the save's opening")
        with path.open("a") as late:
            time.sleep(1.5)
            assert path.read_text() == "old\n"
            late.write("late\n")
        saving.result()
    assert path.read_text() == "typed old\nlate\n"
