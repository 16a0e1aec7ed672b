"""`mirror.py SOURCE MOUNT CONTROL` shows a folder through FUSE, with no cache, as a file server would.

Each call waits for as long as the file CONTROL/hang names it, or is empty. CONTROL/calls gets a line for each: the
calling thread, the call and the path.
"""

import os
import sys
import time
from pathlib import Path

from fuse import FUSE, Operations, fuse_get_context

SOURCE, MOUNT, CONTROL = sys.argv[1], sys.argv[2], Path(sys.argv[3])


def hangs(call):
    try:
        return (CONTROL / "hang").read_text() in ("", call)
    except FileNotFoundError:
        return False


class Mirror(Operations):
    use_ns = True
    chmod, chown, mkdir, readlink, rmdir, unlink = os.chmod, os.chown, os.mkdir, os.readlink, os.rmdir, os.unlink

    def __call__(self, call, path, *arguments):
        with (CONTROL / "calls").open("a") as calls:
            print(fuse_get_context()[2], call, path, file=calls)
        while hangs(call):
            time.sleep(0.01)
        return getattr(self, call)(SOURCE + (path or ""), *arguments)

    def getattr(self, path, file=None):
        status = os.fstat(file) if file else os.lstat(path)
        plain = {
            name: getattr(status, name) for name in ["st_mode", "st_nlink", "st_uid", "st_gid", "st_size", "st_ino"]
        }
        return plain | {name: getattr(status, name + "_ns") for name in ("st_atime", "st_mtime", "st_ctime")}

    def readdir(self, path, _):
        return [".", "..", *os.listdir(path)]

    def rename(self, path, new):
        os.rename(path, SOURCE + new)

    def link(self, path, old):
        os.link(SOURCE + old, path)

    def symlink(self, path, target):
        os.symlink(target, path)

    def truncate(self, path, length, file=None):
        os.truncate(file or path, length)

    def create(self, path, mode):
        return os.open(path, os.O_RDWR | os.O_CREAT, mode)

    def open(self, path, flags):
        return os.open(path, flags & ~os.O_APPEND)

    def read(self, _, size, offset, file):
        return os.pread(file, size, offset)

    def write(self, _, data, offset, file):
        return os.pwrite(file, data, offset)

    def release(self, _, file):
        os.close(file)


FUSE(Mirror(), MOUNT, foreground=True, use_ino=True, attr_timeout=0, entry_timeout=0)
