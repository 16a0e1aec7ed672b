"""Eglot as a stock LSP client: no extension, and `workspace/applyEdit` in place of caretd's notifications."""

import subprocess
import time

from driver import PATIENCE, wait_for
from driver_emacs import Driver
from stage import Stage, until_saved


class Eglot(Driver):
    def configuration(self) -> str:
        return """
            (require 'eglot)
            (add-to-list 'eglot-server-programs '(text-mode "caretd" "connect"))
            (setq eglot-send-changes-idle-time 0
                  eglot-confirm-server-edits nil)
            (add-hook 'text-mode-hook #'eglot-ensure)"""


def test_typing_while_a_filter_reformats(stage: Stage) -> None:
    file = stage.file("width=10\nheight=20 # ;\n")
    started, gate = stage.root / "started", stage.root / "gate"
    emacs = stage.launch(Eglot, file, extension=False)
    emacs.move_before(";")
    emacs.type("a")
    stage.until_live(file, "width=10\nheight=20 # a;\n")

    gate.touch()
    script = f"touch {started}; while [ -e {gate} ]; do sleep 0.05; done; sed 's/=/ = /; 1i # tidy'"
    keys = " remark that is typed before, during and after the change"
    with subprocess.Popen([stage.caretd, "filter", file, "--", "sh", "-c", script], env=stage.environment) as tool:
        try:
            wait_for(started.exists, bool, "the filter to start")
            for index, key in enumerate(keys):
                emacs.type(key)
                if index == len(keys) // 3:
                    gate.unlink()
                time.sleep(0.02)  # The pace of typing.
        finally:
            gate.unlink(missing_ok=True)
        assert tool.wait(PATIENCE) == 0

    expected = f"# tidy\nwidth = 10\nheight = 20 # a{keys};\n"
    assert emacs.until_text(expected).after_cursor == ";\n"
    stage.until_live(file, expected)
    until_saved(emacs, expected)
