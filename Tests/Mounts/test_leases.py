"""A lease fails the writers that will not wait for it, so caretd takes none on a file that is busy."""

import os
import threading

from conftest import Buffer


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
