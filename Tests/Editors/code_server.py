"""VS Code in a browser. Starting it is slow, so one server and its windows serve all scenarios of a run."""

import atexit
import contextlib
import functools
import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from driver import PATIENCE, ROOT, program, wait_for
from playwright.sync_api import Browser, sync_playwright

START_PATIENCE = max(180, PATIENCE)
FIRST_FOLDER_PATIENCE = 15
SETTINGS = {
    "chat.disableAIFeatures": True,
    "editor.autoClosingBrackets": "never",
    "editor.autoClosingQuotes": "never",
    "editor.autoIndent": "none",
    "editor.cursorBlinking": "solid",
    "editor.minimap.enabled": False,
    "editor.quickSuggestions": {"other": "off", "comments": "off", "strings": "off"},
    "editor.unusualLineTerminators": "off",
    "extensions.autoCheckUpdates": False,
    "extensions.ignoreRecommendations": True,
    "files.autoSave": "off",
    "files.hotExit": "off",
    "git.enabled": False,
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
}


@functools.cache
def browser() -> Browser:
    playwright = sync_playwright().start()
    atexit.register(playwright.stop)
    return playwright.chromium.launch(executable_path=program("chromium", "chromium"), args=["--disable-gpu"])


class Window:
    """A browser tab with a workspace of its own, and a line to the probe extension in it."""

    def __init__(self, address: str, folder: Path) -> None:
        (folder / "empty").mkdir(parents=True)
        workspace = folder / "tests.code-workspace"
        workspace.write_text(json.dumps({"folders": [{"path": "empty"}]}))
        self.page = browser().new_page(viewport={"width": 900, "height": 600})
        self.page.set_default_timeout(1000 * PATIENCE)
        self._address, self._socket = f"{address}?workspace={workspace}", Path(f"{workspace}.socket")
        self.enter()

    def leave(self) -> None:
        """As when the window is closed. What it had open comes back with `enter`."""
        process = self.call("process")
        self.page.on("dialog", lambda dialog: dialog.accept())
        self.page.goto("about:blank")
        with contextlib.suppress(ProcessLookupError):
            os.kill(process, signal.SIGKILL)
        self._socket.unlink(missing_ok=True)

    def enter(self) -> None:
        self.page.goto(self._address, timeout=1000 * START_PATIENCE)
        path = self._socket
        line = socket.socket(socket.AF_UNIX)
        line.settimeout(START_PATIENCE)
        wait_for(lambda: line.connect_ex(str(path)), (0).__eq__, "the window to start its extensions", START_PATIENCE)
        self._connection, self._line = line, line.makefile("rw", encoding="utf-8")

    def takes_folders(self) -> bool:
        """A window that is given a folder too soon after its start never reports that it has it."""
        time.sleep(1)
        folder = self._socket.with_name("first")
        folder.mkdir()
        (folder / "file").touch()
        self._connection.settimeout(FIRST_FOLDER_PATIENCE)
        try:
            self.call("open", str(folder / "file"), str(folder))
        except TimeoutError:
            return False
        self._connection.settimeout(START_PATIENCE)
        self.call("close")
        return True

    def call(self, name: str, *values: object) -> Any:
        """Runs one of the calls in vscode-probe/probe.js."""
        print(json.dumps([name, *values]), file=self._line, flush=True)
        answer = json.loads(self._line.readline())
        assert "error" not in answer, answer["error"]
        return answer["result"]


class Server:
    def __init__(self, extension: bool) -> None:
        self.root = Path(tempfile.mkdtemp(prefix="caretd-code-"))
        atexit.register(shutil.rmtree, self.root, ignore_errors=True)
        self.idle: list[Window] = []
        self._windows = 0
        (self.root / "data/User").mkdir(parents=True)
        (self.root / "data/User/settings.json").write_text(json.dumps(SETTINGS))
        shutil.copytree(Path(__file__).with_name("vscode-probe"), self.root / "extensions/tests.probe-0.0.1")

        binary = program("code-server", "code-server")
        command = [binary, f"--user-data-dir={self.root}/data", f"--extensions-dir={self.root}/extensions"]
        environment = {
            "PATH": f"{os.path.dirname(binary)}:{os.environ['PATH']}",
            "HOME": str(self.root),
            "LANG": "C.UTF-8",
            "XDG_RUNTIME_DIR": str(self.root),
            "EXTENSIONS_GALLERY": "{}",
            # Each scenario names its own socket. This keeps a mistake away from the user's daemon.
            "CARETD_SOCKET": str(self.root / "socket"),
        }
        if extension:
            package = self.root / "caretd.vsix"
            subprocess.run([sys.executable, ROOT / "examples/vscode/pack.py", package], check=True)
            install = [*command, f"--install-extension={package}"]
            subprocess.run(install, env=environment, stdout=subprocess.DEVNULL, check=True)

        command += ["--bind-addr=127.0.0.1:0", "--auth=none"]
        command += [f"--disable-{what}" for what in ("telemetry", "update-check", "workspace-trust", "proxy")]
        log = self.root / "log"
        with log.open("w") as output:
            self._process = subprocess.Popen(
                command, env=environment, stdin=subprocess.DEVNULL, stdout=output, stderr=output, start_new_session=True
            )
        atexit.register(self._stop)
        listening = re.compile(r"listening on (http://\S+)")
        self._address = listening.findall(wait_for(log.read_text, listening.search, "code-server", START_PATIENCE))[0]

    def window(self) -> Window:
        """Put it back in `idle` afterwards."""
        if self.idle:
            return self.idle.pop()
        for _ in range(5):
            self._windows += 1
            window = Window(self._address, self.root / f"window{self._windows}")
            if window.takes_folders():
                return window
            window.page.close()
        raise AssertionError("no window took a folder")

    def _stop(self) -> None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()


@functools.cache
def server(extension: bool) -> Server:
    return Server(extension)
