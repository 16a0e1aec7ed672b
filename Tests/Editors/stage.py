"""A temporary project with a daemon socket of its own, and the editors and tools that act on it."""

import contextlib
import json
import os
import shlex
import shutil
import signal
import socket
import struct
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from driver import PATIENCE, ROOT, Editor, Setup, driver_named, wait_for


class Stage:
    def __init__(self) -> None:
        self._binary = Path(os.environ.get("CARETD", ROOT / ".build/debug/caretd")).resolve(strict=True)
        # A socket's path has at most 107 bytes, which pytest's own folders can exceed.
        self.root = Path(tempfile.mkdtemp(prefix="caretd-")).resolve()
        self.project = self.root / "project"
        self.caretd = self.root / "bin/caretd"
        self.socket = self.root / "socket"
        self.editors: list[Editor] = []
        self.project.mkdir()
        self.caretd.parent.mkdir()
        self.install_caretd()
        self.environment = {
            "PATH": f"{self.caretd.parent}:{os.environ['PATH']}",
            "HOME": str(self.root),
            "LANG": "C.UTF-8",
            "XDG_RUNTIME_DIR": str(self.root),
            "CARETD_SOCKET": str(self.socket),
        }

    def close(self) -> None:
        with contextlib.ExitStack() as steps:
            steps.callback(shutil.rmtree, self.root, ignore_errors=True)
            steps.callback(self.kill_daemon)
            for editor in self.editors:
                steps.callback(editor.stop)
            self.remove_caretd()

    def install_caretd(self) -> None:
        """One VS Code serves all stages, so it is the program that names this stage's journal."""
        draft = self.caretd.with_name("draft")
        draft.write_text(f'#!/bin/sh\nXDG_STATE_HOME={self.root}/state exec {shlex.quote(str(self._binary))} "$@"\n')
        draft.chmod(0o755)
        draft.replace(self.caretd)

    def remove_caretd(self) -> None:
        self.caretd.unlink(missing_ok=True)

    def stop_daemons(self) -> None:
        """Kills the daemon, and lets none start until `allow_daemons`."""
        lock = self.socket.with_suffix(".lock")
        lock.unlink()
        lock.mkdir()
        self.kill_daemon()

    def allow_daemons(self) -> None:
        self.socket.with_suffix(".lock").rmdir()

    def daemon_id(self) -> int | None:
        """The process that listens on this stage's socket."""
        with socket.socket(socket.AF_UNIX) as peer:
            try:
                peer.connect(str(self.socket))
            except (FileNotFoundError, ConnectionRefusedError):
                return None
            process: int = struct.unpack("3i", peer.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))[0]
            return process

    def kill_daemon(self) -> None:
        if process := self.daemon_id():
            with contextlib.suppress(ProcessLookupError):
                os.kill(process, signal.SIGKILL)
            wait_for(self.daemon_id, lambda now: now != process, "the daemon to die")

    @contextlib.contextmanager
    def daemon_paused(self) -> Iterator[None]:
        process = self.daemon_id()
        assert process
        os.kill(process, signal.SIGSTOP)
        try:
            yield
        finally:
            os.kill(process, signal.SIGCONT)

    def file(self, text: str, name: str = "notes.txt") -> Path:
        path = self.project / name
        path.write_bytes(text.encode())
        return path

    def rewrite(self, path: Path, text: str) -> None:
        """Renames a new file over the old one, as careful tools do."""
        draft = self.root / "draft"
        draft.write_bytes(text.encode())
        draft.replace(path)

    def launch(
        self, driver: str | type[Editor], file: Path, extension: bool = True, encoding: str | None = None
    ) -> Editor:
        home = self.root / f"home{len(self.editors)}"
        home.mkdir()
        setup = Setup(file, home, {**self.environment, "HOME": str(home)}, self.caretd, extension, encoding)
        editor = (driver_named(driver) if isinstance(driver, str) else driver)(setup)
        self.editors.append(editor)
        editor.start()
        return editor

    def open(
        self, driver: str | type[Editor], file: Path, extension: bool = True, encoding: str | None = None
    ) -> Editor:
        """Launches an editor, and waits for its extension to attach."""
        editor = self.launch(driver, file, extension, encoding)
        if extension:
            editor.until("the extension to attach", lambda state: state.attached, 3 * PATIENCE)
        return editor

    def run(self, *command: str | Path, status: int = 0) -> str:
        done = subprocess.run(command, cwd=self.project, env=self.environment, capture_output=True, timeout=PATIENCE)
        assert done.returncode == status, done.stderr.decode()
        return done.stdout.decode()

    def git(self, *arguments: str, status: int = 0) -> None:
        self.run("git", "-c", "user.name=test", "-c", "user.email=test@localhost", *arguments, status=status)

    def commit(self, file: Path, text: str, branch: str = "main") -> None:
        """Commits that text on a new branch, in a new repository if there is none."""
        if (self.project / ".git").exists():
            self.git("checkout", "-b", branch)
        else:
            self.git("init", "--initial-branch", branch)
        file.write_text(text)
        self.git("add", str(file))
        self.git("commit", "--message", f"Start {branch}")

    def live_text(self, file: Path) -> str:
        return self.run(self.caretd, "text", file)

    def history(self, file: Path) -> list[str]:
        """The text after each entry in the journal, newest first."""
        entries = json.loads(self.run(self.caretd, "log", "--json", file))["entries"]
        return [self.run(self.caretd, "text", file, "--at", str(entry["id"])) for entry in entries]

    def until_journaled(self, file: Path, words: str) -> None:
        wait_for(lambda: self.history(file), lambda texts: texts and words in texts[0], f"{words!r} in the journal")

    def until_live(self, file: Path, text: str) -> None:
        wait_for(lambda: self.live_text(file), text.__eq__, f"the daemon to have {text!r}")


def until_saved(editor: Editor, text: str, encoding: str = "utf-8") -> None:
    """Saves, and waits for exactly these bytes on disk and a clean buffer, with no question asked."""
    file = Path(editor.state().file)
    editor.save()
    wait_for(file.read_bytes, text.encode(encoding).__eq__, f"the file to hold {text!r}")
    editor.until("a clean buffer and no question", lambda state: not state.modified and not state.asking)


def type_before(editor: Editor, needle: str, text: str) -> None:
    """Types where `needle` first starts, and waits for the keys to arrive."""
    editor.move_before(needle)
    editor.type(text)
    editor.until(f"{text!r} to be typed", lambda state: text + needle in state.text)
