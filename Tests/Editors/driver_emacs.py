"""Emacs in a pseudo-terminal. emacs_probe.el answers questions about its state."""

import json
import socket
from typing import Any

from driver import PATIENCE, ROOT, Editor, Review, Scope, State, Verdict, program, wait_for
from terminal import Terminal

SETTINGS = """\
(setq inhibit-startup-screen t make-backup-files nil auto-save-interval 0 auto-save-timeout nil
      mode-require-final-newline nil suggest-key-bindings nil python-indent-guess-indent-offset nil
      xterm-extra-capabilities nil)
(electric-indent-mode -1)
;; For root, Emacs's own mode line fails if git has removed the file just after a save.
(advice-add 'vc-mode-line :around (lambda (show &rest more) (ignore-error wrong-type-argument (apply show more))))
"""


def lisp_string(text: object) -> str:
    return '"' + str(text).replace("\\", "\\\\").replace('"', '\\"') + '"'


class Driver(Editor):
    terminal: Terminal | None = None

    def configuration(self) -> str:
        """What the user has in their init file."""
        if not self.setup.extension:
            return "(global-auto-revert-mode)"
        return f"""
            (use-package caretd :load-path {lisp_string(ROOT / "examples/emacs")}
              :custom (caretd-program {lisp_string(self.setup.caretd)})
              :config (global-caretd-mode))"""

    def start(self) -> None:
        init = self.setup.home / "init.el"
        coding = f"(modify-coding-system-alist 'file \"txt\" '{self.setup.encoding})" if self.setup.encoding else ""
        init.write_text(f";; -*- lexical-binding: t -*-\n{SETTINGS}{coding}{self.configuration()}\n")
        loads = ["-l", str(ROOT / "Tests/Editors/emacs_probe.el"), "-l", str(init)]
        # A compiler that Emacs starts in the background would only slow the test.
        no_compiler = ["--eval", "(setq native-comp-jit-compilation nil)"]
        # What it must compile all the same is kept for the next scenario.
        compiled = json.dumps(f"{ROOT}/.build/eln-cache/", ensure_ascii=False)
        no_compiler += ["--eval", f"(push {compiled} native-comp-eln-load-path)"]
        command = [program("emacs", "emacs"), "-nw", "-Q", *no_compiler, *loads, str(self.setup.file)]
        terminal = self.terminal = Terminal(command, self.setup.environment, self.setup.file.parent)
        started = (self.setup.home / "ready").exists
        wait_for(lambda: started() or terminal.printed(), lambda seen: seen is True, "Emacs to start", 3 * PATIENCE)

    def stop(self) -> None:
        if self.terminal:
            self.terminal.close()

    def evaluate(self, form: str) -> Any:
        """The value of a Lisp form in the file's buffer. It must be one that `json-serialize` takes."""
        with socket.socket(socket.AF_UNIX) as probe:
            probe.settimeout(PATIENCE)
            probe.connect(str(self.setup.home / "probe"))
            probe.sendall(form.encode())
            answer = json.load(probe.makefile("rb"))
        assert "error" not in answer, answer["error"]
        return answer["value"]

    def state(self) -> State:
        fields = self.evaluate("(probe-state)")
        return State(**{**fields, "cursor": tuple(fields["cursor"]), "warnings": tuple(fields["warnings"])})

    def version(self) -> str:
        return f"Emacs {self.evaluate('emacs-version')}"

    def press(self, keys: str) -> None:
        assert self.terminal
        self.terminal.send(keys)

    def command(self, name: str) -> None:
        self.press(f"\x1bx{name}\r")

    def shown(self, buffer: str) -> str:
        """Waits for a window on that buffer, and gives its text."""
        name = lisp_string(buffer)
        form = f'(if (get-buffer-window {name}) (with-current-buffer {name} (buffer-string)) "")'
        return wait_for(lambda: str(self.evaluate(form)), bool, f"a window on {buffer}")

    def type(self, text: str) -> None:
        self.press(text.replace("\n", "\r"))

    def move_to(self, line: int, column: int) -> None:
        self.press(f"\x1bgg{line + 1}\r" + "\x06" * column)

    def move_to_line_end(self) -> None:
        self.press("\x05")

    def save(self) -> None:
        self.press("\x18\x13")

    def revert(self) -> None:
        self.command("revert-buffer")
        self.type("yes\n")

    def abandon(self) -> None:
        self.press("\x18\x03nyes\r")

    def autosave(self) -> None:
        self.press("\x1b:(progn (setq auto-save-visited-interval 0.05) (auto-save-visited-mode))\r")

    def messages(self) -> str:
        return str(self.evaluate("(with-current-buffer (messages-buffer) (buffer-string))"))

    def undo(self) -> None:
        self.press("\x1f")

    def redo(self) -> None:
        self.command("undo-redo")

    def refocus(self) -> None:
        self.press("\x1b[I")

    def show_conflict(self) -> str:
        self.command("caretd-show-conflict")
        return wait_for(self.shown_other, bool, "the incoming text")

    def review(self, action: Review) -> None:
        self.press("\x15" if action == "keep everywhere" else "")
        self.command(
            "caretd-keep-all-hunks" if action.startswith("keep ") else f"caretd-{action.replace(' ', '-')}-hunk"
        )

    def shown_other(self) -> str:
        shown = "(and caretd--preview (overlay-buffer caretd--preview) (overlay-get caretd--preview 'before-string))"
        return str(self.evaluate(f'(or {shown} "")'))

    def signs(self) -> int:
        lines = "(count-lines (overlay-start o) (overlay-end o))"
        every = "for o in (overlays-in 1 (point-max))"
        return int(self.evaluate(f"(cl-loop {every} when (eq (overlay-get o 'face) 'caretd-hunk) sum {lines})"))

    def turn_signs_off(self) -> None:
        self.evaluate("(progn (setq caretd-signs nil) t)")

    def list_hunks(self) -> str:
        self.command("caretd-list-hunks")
        return self.shown("*caretd hunks*")

    def restore_oldest(self) -> str:
        self.command("caretd-history")
        self.press("\r")
        diff = self.shown("*caretd diff*")
        self.press("\x1b>\x10r")
        return diff

    def list_turns(self) -> str:
        self.command("caretd-turns")
        return self.shown("*caretd turns*")

    def show_turn(self, index: int) -> str:
        self.press("\x0e" * index + "\r")
        return self.shown("*caretd turn*")

    def judge_turn(self, verdict: Verdict, scope: Scope, line: int) -> None:
        self.command("goto-line")
        self.press(f"{line + 1}\r{'d' if verdict == 'keep' else 't'}{scope[0]}")

    def turn_problems(self) -> str:
        return self.shown("*caretd not taken back*")

    def blame(self) -> None:
        self.command("caretd-blame")

    def follow_text(self) -> None:
        self.until_told("caretd-follow-text")
        self.command("caretd-follow-text")

    def look_at_front(self) -> None:
        self.evaluate("(progn (setq probe-buffer (window-buffer)) t)")

    def recover(self) -> None:
        self.until_told("caretd-recover")
        self.command("caretd-recover")
        self.shown("*caretd diff*")
        self.press("y")

    def save_and_quit(self) -> None:
        assert self.terminal
        self.press("\x18\x13\x18\x03")
        question = '(or (minibuffer-prompt) "")'
        wait_for(lambda: self.evaluate(question), lambda asked: "open conflict" in asked, "a warning")
        self.type("yes\n")
        self.terminal.process.wait(PATIENCE)

    def crash(self) -> None:
        assert self.terminal
        self.terminal.kill()

    def take_conflict(self) -> None:
        self.command("caretd-take-conflict")

    def dismiss_conflict(self) -> None:
        self.command("caretd-dismiss-conflict")

    def format_with(self, command: str) -> None:
        self.command("caretd-format-buffer")
        # Killing an empty line is an error, which would discard the keys after it.
        self.press(f" \x01\x0b{command}\r")

    def reconnect(self) -> None:
        self.command("caretd-reconnect")
