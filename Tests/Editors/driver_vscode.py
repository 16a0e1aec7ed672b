"""VS Code, as code-server in Chromium."""

import os
import re
import signal
import time

from code_server import Window, server
from driver import Editor, Review, Scope, State, Verdict, wait_for


class Driver(Editor):
    window: Window

    def start(self) -> None:
        setup = self.setup
        self.window = server(setup.extension).window()
        self.window.call("begin")
        encoding = setup.encoding and re.sub("[-_]", "", setup.encoding)
        self.configure({"files.encoding": encoding, "files.autoSave": "off"})
        if setup.extension:
            socket = setup.environment["CARETD_SOCKET"]
            self.configure({"caretd.socket": socket, "caretd.path": str(setup.caretd), "caretd.keymap": None})
            self.configure({"caretd.signs": None})
        self.window.call("open", str(setup.file), str(setup.file.parent))
        self.until_focused()

    def stop(self) -> None:
        if hasattr(self, "window"):
            self.window.call("close")
            wait_for(lambda: self.window.call("files"), lambda files: not files, "the documents to close")
            server(self.setup.extension).idle.append(self.window)

    def configure(self, settings: dict[str, object]) -> None:
        self.window.call("configure", settings)

    def press(self, *keys: str) -> None:
        for key in keys:
            self.window.page.keyboard.press(key)

    def until_focused(self) -> None:
        self.window.page.locator(".editor-instance > .monaco-editor.focused").wait_for()

    def notifications(self) -> str:
        return "\n".join(self.window.page.locator(".notification-list-item-message").all_inner_texts())

    def state(self) -> State:
        seen = self.window.call("state")
        seen.update(cursor=tuple(seen["cursor"]), warnings=tuple(seen["warnings"]))
        return State(**seen, asking="is newer" in self.notifications())

    def version(self) -> str:
        return f"VS Code {self.window.call('version')}"

    def type(self, text: str) -> None:
        self.window.page.keyboard.type(text)

    def _answer(self, key: str, text: str) -> None:
        """Presses a key that asks for a line of text."""
        self.press(key)
        box = self.window.page.locator(".quick-input-box input:focus")
        box.wait_for()
        self.press("Control+a")
        self.type(text)
        self.press("Enter")
        box.wait_for(state="hidden")
        self.until_focused()

    def move_to(self, line: int, column: int) -> None:
        self._answer("Control+g", f":{line + 1}:{column + 1}")

    def move_to_line_end(self) -> None:
        self.press("End")

    def save(self) -> None:
        self.press("Control+s")

    def revert(self) -> None:
        self.window.call("run", "workbench.action.files.revert")

    def abandon(self) -> None:
        self.window.call("start", "workbench.action.closeActiveEditor")
        self.window.page.get_by_role("button", name="Don't Save").click()

    def autosave(self) -> None:
        self.configure({"files.autoSave": "afterDelay", "files.autoSaveDelay": 50})

    def messages(self) -> str:
        return self.notifications()

    def undo(self) -> None:
        self.press("Control+z")

    def redo(self) -> None:
        self.press("Control+Shift+z")

    def leave_with_backup(self) -> None:
        self.configure({"files.hotExit": "onExitAndWindowClose"})
        time.sleep(2)  # VS Code backs a buffer up a second after its last change.
        self.window.leave()

    def return_to_backup(self) -> None:
        self.window.enter()
        self.window.call("adopt", str(self.setup.file))
        # VS Code does not always restore the tab, or give it the keyboard. The backup is used either way.
        self.window.call("show", str(self.setup.file))
        self.window.page.locator(".editor-instance > .monaco-editor").wait_for()
        self.window.call("run", "workbench.action.focusActiveEditorGroup")
        self.until_focused()
        self.configure({"files.hotExit": "off"})

    def refocus(self) -> None:
        """VS Code watches its files whether or not it has the focus."""

    def show_conflict(self) -> str:
        self.press("Control+Alt+1")
        lines = self.window.page.locator(".monaco-diff-editor .view-lines")
        # The incoming side is drawn once the two have been compared.
        self.window.page.locator(".monaco-diff-editor .char-delete").first.wait_for(state="attached")
        shown = wait_for(lambda: "\n".join(lines.all_inner_texts()), str.strip, "the comparison")
        self.window.call("run", "workbench.action.closeActiveEditor")
        self.until_focused()
        return shown

    def _click(self, button: str) -> None:
        self.window.page.locator(".notification-list-item").get_by_role("button", name=button, exact=True).click()

    def review(self, action: Review) -> None:
        names = {"take back": "takeBackHunk", "keep all": "keepAllHunks", "keep everywhere": "keepAllHunksEverywhere"}
        self.window.call("run", "caretd." + names.get(action, action + "Hunk"))

    def shown_other(self) -> str:
        return "\n".join(self.window.page.locator(".monaco-hover:visible").all_inner_texts())

    def signs(self) -> int:
        bars = "lines => lines.filter(line => getComputedStyle(line).borderLeftStyle === 'solid').length"
        return int(self.window.page.locator(".editor-instance .view-overlays .cdr").evaluate_all(bars))

    def turn_signs_off(self) -> None:
        self.configure({"caretd.signs": False})

    def list_hunks(self) -> str:
        self.window.call("run", "caretd.listHunks")
        tree = self.window.page.get_by_role("tree", name="Outside Changes")
        return wait_for(tree.inner_text, lambda shown: " in " in shown, "the rows")

    def _open_entry(self, last: bool) -> None:
        self.window.call("start", "caretd.history")
        rows = self.window.page.locator(".quick-input-list .monaco-list-row:visible")
        (rows.last if last else rows.first).click()

    def restore_oldest(self) -> str:
        self._open_entry(last=False)
        self.window.page.locator(".monaco-diff-editor .char-insert").first.wait_for(state="attached")
        diff = "\n".join(self.window.page.locator(".monaco-diff-editor .view-lines").all_inner_texts())
        self.window.call("run", "workbench.action.closeActiveEditor")
        self.window.call("run", "notifications.clearAll")
        self.until_focused()
        self._open_entry(last=True)
        self._click("Restore")
        return diff

    def list_turns(self) -> str:
        self.window.call("start", "caretd.turns")
        rows = self.window.page.locator(".quick-input-list .monaco-list-row:visible")
        return wait_for(lambda: "\n".join(rows.all_inner_texts()), str.strip, "the rows")

    def show_turn(self, index: int) -> str:
        self.press(*["ArrowDown"] * index, "Enter")
        self.window.page.locator(".codelens-decoration").get_by_text("Take Back Turn").wait_for()
        return str(self.window.call("front")["text"])

    def judge_turn(self, verdict: Verdict, scope: Scope, line: int) -> None:
        if scope == "all":
            self.move_to(0, 0)
            self.window.page.locator(".codelens-decoration").get_by_text(f"{verdict.title()} Turn").click()
        else:
            self.move_to(line, 0)
            self.window.call("run", f"caretd.{'keep' if verdict == 'keep' else 'takeBack'}Turn{scope.title()}")

    def turn_problems(self) -> str:
        return self.until("a warning", lambda state: state.warnings).warnings[-1]

    def blame(self) -> None:
        self.window.call("run", "caretd.blame")

    def follow_text(self) -> None:
        self._click("Follow")

    def look_at_front(self) -> None:
        self.window.call("adopt", self.window.call("front")["file"])

    def recover(self) -> None:
        self._click("Recover")

    def save_and_quit(self) -> None:
        self.save()
        self.until_told("open conflict")
        self.window.call("close")

    def crash(self) -> None:
        os.kill(self.window.call("process"), signal.SIGKILL)
        self.window.page.close()
        del self.window

    def take_conflict(self) -> None:
        self.press("Control+Alt+2")

    def dismiss_conflict(self) -> None:
        self.press("Control+Alt+3")

    def format_with(self, command: str) -> None:
        self._answer("Control+Alt+4", command)

    def reconnect(self) -> None:
        self.press("Control+Alt+5")
