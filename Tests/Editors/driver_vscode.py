"""VS Code, as code-server in Chromium."""

import re

from code_server import Window, server
from driver import Editor, State, wait_for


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

    def take_conflict(self) -> None:
        self.press("Control+Alt+2")

    def dismiss_conflict(self) -> None:
        self.press("Control+Alt+3")

    def format_with(self, command: str) -> None:
        self._answer("Control+Alt+4", command)

    def reconnect(self) -> None:
        self.press("Control+Alt+5")
