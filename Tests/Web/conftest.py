import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playground import PATIENCE, Playground
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def address(tmp_path_factory):
    """The page's address, on a bridge whose daemons have a home of their own."""
    home = str(tmp_path_factory.mktemp("home"))
    caretd = Path(os.environ.get("CARETD", ROOT / ".build/debug/caretd")).resolve()
    command = [sys.executable, ROOT / "examples/web/bridge.py", "--no-browser", caretd]
    environment = {"PATH": os.environ["PATH"], "HOME": home, "XDG_RUNTIME_DIR": home, "XDG_STATE_HOME": home}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as bridge:
        yield bridge.stdout.readline().strip()
        bridge.terminate()
        assert bridge.wait(PATIENCE) == 0


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])


@pytest.fixture
def play(browser, address):
    """A fresh page, which must end with no error."""
    with browser.new_context(viewport={"width": 1200, "height": 780}, has_touch=True) as context:
        playground = Playground(context.new_page(), address)
        yield playground
        assert playground.errors == []
        assert playground.page.text_content("#status") == ""
