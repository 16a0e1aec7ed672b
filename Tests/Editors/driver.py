"""What the scenarios need of an editor. Each driver_NAME.py has a class `Driver` that provides it."""

import importlib
import os
import shutil
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeVar

ROOT = Path(__file__).resolve().parents[2]
EXTENDED_EDITORS = ("neovim", "vim", "emacs", "vscode")
ALL_EDITORS = (*EXTENDED_EDITORS, "helix")
# Seconds after which something awaited counts as never coming. Only a failing test waits this long.
PATIENCE = float(os.environ.get("EDITORS_PATIENCE", "40"))

T = TypeVar("T")
Review = Literal["next", "previous", "keep", "take back", "keep all", "keep everywhere"]
Verdict = Literal["keep", "take back"]
Scope = Literal["hunk", "file", "all"]


def wait_for(read: Callable[[], T], holds: Callable[[T], object], what: str, patience: float = PATIENCE) -> T:
    """The first reading that `holds`; fails with the last one otherwise."""
    deadline = time.monotonic() + patience
    while not holds(value := read()):
        if time.monotonic() > deadline:
            raise AssertionError(f"waited in vain for {what}; last saw {value!r}")
        time.sleep(0.05)
    return value


def program(package: str, name: str) -> str:
    """A program in $EDITORS_HOME/PACKAGE/bin, where `make test-editors` installs it, or else on the PATH."""
    home = os.environ.get("EDITORS_HOME")
    found = (home and shutil.which(name, path=f"{home}/{package}/bin")) or shutil.which(name)
    if not found:
        raise FileNotFoundError(f"{name} is not installed; `make test-editors` installs it")
    return os.path.abspath(found)


@dataclass(frozen=True)
class Setup:
    file: Path
    """The file to open. It exists, and its folder is the project."""
    home: Path
    """An empty folder for the editor's settings and the driver's own files."""
    environment: dict[str, str]
    """The editor's whole environment, with CARETD_SOCKET and HOME."""
    caretd: Path
    """The value for the extension's setting. A scenario may take this file away and put it back."""
    extension: bool
    """If false, the editor runs without caretd, and with its own reloading of changed files turned on."""
    encoding: str | None = None
    """The file's encoding, as the user has told the editor: "shift_jis", "gbk" or "koi8-r"."""


@dataclass(frozen=True)
class State:
    text: str = ""
    """What saving would write, with LF line ends and no BOM."""
    file: str = ""
    """The path that saving would write."""
    cursor: tuple[int, int] = (0, 0)
    """Line and code point in it, both from 0."""
    top_line: int = 0
    modified: bool = False
    attached: bool = False
    """The daemon has answered the opening of this buffer, and is still there."""
    conflicts: int = 0
    hunks: int = 0
    """Of every kind."""
    warnings: tuple[str, ...] = ()
    """Every warning or error that the extension has shown so far, other than those about hunks and recovery."""
    asking: bool = False
    """The editor is asking about a changed file. If that keeps it from answering, no other field is filled in."""

    @property
    def after_cursor(self) -> str:
        line, column = self.cursor
        return "\n".join(self.text.split("\n")[line:])[column:]


class Editor(ABC):
    """A real editor showing one file. Whatever a person would do goes in as keys; only `state` takes a short cut.

    A method may return before the editor has acted, but keys are never reordered, and text can be typed after each.
    """

    def __init__(self, setup: Setup) -> None:
        self.setup = setup

    @abstractmethod
    def start(self) -> None:
        """Returns once the file is shown, attached or not. Automatic indentation and closing of brackets are off."""

    @abstractmethod
    def stop(self) -> None:
        """Ends what `start` started, also if that failed halfway."""

    @abstractmethod
    def state(self) -> State: ...

    @abstractmethod
    def version(self) -> str:
        """Such as "Neovim 0.12.2"."""

    @abstractmethod
    def type(self, text: str) -> None:
        """Presses a key for each character; a line feed is Return."""

    @abstractmethod
    def move_to(self, line: int, column: int) -> None:
        """Puts the cursor there, counted as in `State.cursor`. Only ASCII comes before it on that line."""

    @abstractmethod
    def move_to_line_end(self) -> None:
        """Puts the cursor after the last character of its line."""

    @abstractmethod
    def save(self) -> None: ...

    @abstractmethod
    def revert(self) -> None:
        """Gives up the unsaved changes, and reads the file again."""

    @abstractmethod
    def abandon(self) -> None:
        """Closes the file without saving it. The editor may be gone afterwards."""

    @abstractmethod
    def autosave(self) -> None:
        """Has the editor save by itself from now on, just after each change."""

    @abstractmethod
    def messages(self) -> str:
        """What the editor has told the user, in any manner."""

    @abstractmethod
    def undo(self) -> None:
        """Takes back one undo step."""

    @abstractmethod
    def redo(self) -> None: ...

    def leave_with_backup(self) -> None:
        """Ends the editor in a way that leaves its own copy of the unsaved text."""
        raise NotImplementedError

    def return_to_backup(self) -> None:
        """Starts it again, and lets it restore that copy."""
        raise NotImplementedError

    @abstractmethod
    def refocus(self) -> None:
        """What happens when a person comes back from another window, which is when editors look at their files."""

    @abstractmethod
    def show_conflict(self) -> str:
        """Runs the command on the conflict at the cursor, and gives the text that appears. Returns to the file."""

    @abstractmethod
    def take_conflict(self) -> None: ...

    @abstractmethod
    def dismiss_conflict(self) -> None: ...

    @abstractmethod
    def review(self, action: Review) -> None: ...

    @abstractmethod
    def shown_other(self) -> str:
        """What is shown of a hunk's other text just now, if anything."""

    @abstractmethod
    def signs(self) -> int:
        """How many lines have the sign of a plain change."""

    @abstractmethod
    def turn_signs_off(self) -> None: ...

    @abstractmethod
    def list_hunks(self) -> str:
        """Opens the list across files, and gives its text."""

    @abstractmethod
    def restore_oldest(self) -> str:
        """Opens the history, looks at the newest entry and restores the oldest. Gives the diff that it saw."""

    @abstractmethod
    def list_turns(self) -> str:
        """Opens the list of turns, and gives its text."""

    @abstractmethod
    def show_turn(self, index: int) -> str:
        """Opens the turn in that row of the list, counted from 0, and gives its diff."""

    @abstractmethod
    def judge_turn(self, verdict: Verdict, scope: Scope, line: int) -> None:
        """Acts from that line of the diff, counted from 0."""

    @abstractmethod
    def turn_problems(self) -> str:
        """Waits to be shown what was not taken back, and gives that."""

    @abstractmethod
    def blame(self) -> None: ...

    @abstractmethod
    def follow_text(self) -> None:
        """Waits for the offer to follow text into another file, and takes it."""

    @abstractmethod
    def look_at_front(self) -> None:
        """Makes `state` describe the file that has the keyboard now."""

    @abstractmethod
    def recover(self) -> None:
        """Waits for the offer to recover unsaved text, and takes it."""

    @abstractmethod
    def save_and_quit(self) -> None:
        """Waits for the warning of an open conflict, and goes on. The editor may be gone afterwards."""

    @abstractmethod
    def crash(self) -> None:
        """Ends the editor by SIGKILL. It leaves no text of its own to recover."""

    @abstractmethod
    def format_with(self, command: str) -> None:
        """Starts formatting the buffer through a shell command."""

    @abstractmethod
    def reconnect(self) -> None:
        """Runs the extension's command for trying the daemon again."""

    def until(self, what: str, holds: Callable[[State], object], patience: float = PATIENCE) -> State:
        return wait_for(self.state, holds, what, patience)

    def until_text(self, text: str) -> State:
        return self.until(f"the text {text!r}", lambda state: state.text == text)

    def until_told(self, words: str) -> None:
        wait_for(self.messages, lambda said: words in said, f"a message with {words!r}")

    def move_before(self, needle: str) -> None:
        """Moves to where `needle` first starts, and waits for the cursor to arrive."""
        text = self.state().text
        lines = text[: text.index(needle)].split("\n")
        cursor = (len(lines) - 1, len(lines[-1]))
        self.move_to(*cursor)
        self.until(f"the cursor at {cursor}", lambda state: state.cursor == cursor)


def named_editors() -> list[str]:
    """Those named in $EDITORS, or else all."""
    names = os.environ.get("EDITORS", "").split() or list(ALL_EDITORS)
    if unknown := set(names) - set(ALL_EDITORS):
        raise ValueError(f"EDITORS names {', '.join(sorted(unknown))}; choose from {', '.join(ALL_EDITORS)}")
    return names


def chosen_editors() -> list[str]:
    """Those of them that have an extension."""
    return [name for name in named_editors() if name in EXTENDED_EDITORS]


def driver_named(name: str) -> type[Editor]:
    driver: type[Editor] = importlib.import_module(f"driver_{name}").Driver
    return driver
