"""The story that the agents' tests share: an agent adds a parameter to a function while a person types in its body."""

from driver import Editor, wait_for
from stage import Stage, type_before

CODE = "def total(prices):\n    result = sum(prices)\n    return round(result)\n"
BEGUN = CODE.replace("round(", "round(1.")
TYPED = CODE.replace("round(", "round(1.2 * ")
REWRITTEN = CODE.replace("def total(prices):\n", 'def total(prices, fee):\n    """What the basket costs."""\n')
BOTH = REWRITTEN.replace("round(", "round(1.2 * ")


def begin_typing(stage: Stage) -> Editor:
    editor = stage.open("neovim", stage.file(CODE, "basket.py"))
    type_before(editor, "result)", "1.")
    stage.until_live(editor.setup.file, BEGUN)
    return editor


def type_on_with_autosave(editor: Editor) -> None:
    editor.autosave()
    editor.type("2 * ")
    wait_for(editor.setup.file.read_text, TYPED.__eq__, "the autosave")


def check_end(stage: Stage, editor: Editor, agent: str) -> None:
    state = editor.until_text(BOTH)
    assert state.after_cursor == "result)\n"
    assert (state.conflicts, state.warnings) == (0, ())
    editor.type("fee + ")
    wait_for(editor.setup.file.read_text, BOTH.replace("* result", "* fee + result").__eq__, "both changes on disk")
    assert f"({agent})" in stage.run(stage.caretd, "log", editor.setup.file)
