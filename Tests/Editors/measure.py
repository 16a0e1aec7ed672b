"""Prints the table in docs/editors.md: two scenarios in each editor, with and without its extension."""

import contextlib
from collections.abc import Callable

import stories
from driver import Editor, State, chosen_editors
from stage import Stage

# An editor that has neither shown the change nor asked about it after this many seconds is taken to ignore it.
NOTICE_SECONDS = 15


def arrived(state: State) -> bool:
    return "rate = 7" in state.text


def on_word(state: State) -> bool:
    return state.after_cursor.startswith(stories.CURSOR_WORD)


def watch(editor: Editor) -> State:
    with contextlib.suppress(AssertionError):
        editor.until("the outcome", lambda state: state.asking or (arrived(state) and on_word(state)), NOTICE_SECONDS)
    return editor.state()


def cursor_fate(state: State) -> str:
    if on_word(state):
        return "cursor on its word"
    line, column = state.cursor
    return f"cursor lost (line {line + 1}, column {column + 1})"


def formatter_outcome(editor: Editor) -> str:
    state = watch(editor)
    if state.asking:
        return "asks what to do"
    return f"updated; {cursor_fate(state)}" if arrived(state) else "not updated"


def stale_write_outcome(editor: Editor) -> str:
    state = watch(editor)
    if state.asking:
        return "asks which side to drop"
    if stories.TYPED + stories.CURSOR_WORD not in state.text:
        return "typing lost"
    shown = f"both changes; {cursor_fate(state)}" if arrived(state) else "rewrite not shown"
    editor.save()
    saved = editor.until("the save to end", lambda state: state.asking or not state.modified)
    if saved.asking:
        return f"{shown}; saving asks which side to drop"
    return f"{shown}; saves {'both' if editor.setup.file.read_text() == stories.MERGED else 'one side'}"


def measure(
    story: Callable[[Stage, str, bool], Editor], outcome: Callable[[Editor], str], name: str, extension: bool
) -> tuple[str, str]:
    with contextlib.closing(Stage()) as stage:
        editor = story(stage, name, extension)
        return editor.version(), outcome(editor)


def main() -> None:
    for title, story, outcome in [
        ("A formatter moves the function", stories.formatter_moves_function, formatter_outcome),
        ("A stale write over unsaved typing", stories.stale_write_over_typing, stale_write_outcome),
    ]:
        print(f"\n| {title} | Without the extension | With it |\n|---|---|---|")
        for name in chosen_editors():
            version, without = measure(story, outcome, name, extension=False)
            _, extended = measure(story, outcome, name, extension=True)
            print(f"| {version} | {without} | {extended} |", flush=True)


if __name__ == "__main__":
    main()
