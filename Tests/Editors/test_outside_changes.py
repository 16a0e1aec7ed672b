"""Other programs change the file that an editor shows."""

import time

import pytest
import stories
from driver import chosen_editors
from stage import Stage, type_before, until_saved
from stories import CURSOR_WORD, MERGED, TIDY, UNTIDY


def test_cursor_follows_a_function_that_a_formatter_moves(stage: Stage, name: str) -> None:
    editor = stories.formatter_moves_function(stage, name)
    editor.until_text(TIDY)
    editor.until("the cursor on its word", lambda state: state.after_cursor.startswith(CURSOR_WORD))
    editor.until("a buffer as clean as it was", lambda state: not state.modified)
    editor.type(stories.TYPED)
    assert editor.until_text(MERGED).warnings == ()


def test_stale_write_keeps_unsaved_typing_and_saving_just_works(stage: Stage, name: str) -> None:
    editor = stories.stale_write_over_typing(stage, name)
    state = editor.until_text(MERGED)
    assert state.modified and state.conflicts == 0
    editor.until("the cursor on its word", lambda state: state.after_cursor.startswith(CURSOR_WORD))
    until_saved(editor, MERGED)

    editor.setup.file.write_text("# Rates\n" + MERGED)
    editor.until_text("# Rates\n" + MERGED)
    editor.type("is_")
    again = "# Rates\n" + MERGED.replace(CURSOR_WORD, "is_" + CURSOR_WORD)
    editor.until_text(again)
    until_saved(editor, again)
    assert editor.state().warnings == ()


def test_outside_change_is_one_undo_step(stage: Stage, name: str) -> None:
    editor = stories.stale_write_over_typing(stage, name)
    editor.until_text(MERGED)
    editor.undo()
    typed = UNTIDY.replace(CURSOR_WORD, stories.TYPED + CURSOR_WORD)
    editor.until_text(typed)
    stage.until_live(editor.setup.file, typed)


def test_git_checkout_and_back(stage: Stage, name: str) -> None:
    other = "import os\nimport sys\ndef main():\n  print(os.getcwd(),sys.argv)\n"
    file = stage.file("")
    stage.commit(file, UNTIDY)
    stage.commit(file, other, "other")
    stage.git("checkout", "main")

    editor = stage.open(name, file)
    editor.move_before(CURSOR_WORD)
    stage.git("checkout", "other")
    editor.until_text(other)
    stage.git("checkout", "main")
    editor.until_text(UNTIDY)
    editor.until("the cursor back on its word", lambda state: state.after_cursor.startswith(CURSOR_WORD))
    assert editor.until("a clean buffer", lambda state: not state.modified).warnings == ()


def test_400_keys_during_repeated_rewrites(stage: Stage, name: str) -> None:
    def edition(number: int, typed: str = "") -> str:
        head = "".join(f"heading {line} of edition {number}\n" for line in range(1 + number % 4))
        return f"{head}diary{' ' * (number % 3)}: {typed}; the end\nfooter {number}\n"

    keys = "".join(f"w{number:03}" + ("\n" if number % 16 == 15 else " ") for number in range(80))
    editor = stage.open(name, stage.file(edition(0)))
    editor.move_before("; the end")
    editions = 0
    for index, key in enumerate(keys):
        editor.type(key)
        if index % 8 == 0:
            editions += 1
            stage.rewrite(editor.setup.file, edition(editions))
        time.sleep(0.008)  # The pace of typing, which spreads the keys among the rewrites.
    expected = edition(editions, keys)
    assert editor.until_text(expected).warnings == ()
    stage.until_live(editor.setup.file, expected)
    until_saved(editor, expected)


def test_typing_among_the_pieces_of_a_long_rewrite(stage: Stage, name: str) -> None:
    def body(start: int, step: str) -> str:
        return "".join(f"def job{number}():\n{step}run({number})\n" for number in range(start, start + 1000))

    def text(step: str, typed: str = "") -> str:
        return f"{body(0, step)}def diary():\n{step}note({typed}; the end)\n{body(1000, step)}"

    editor = stage.open(name, stage.file(text("    ")))
    editor.move_before("; the end")
    typed = ""
    for index in range(60):
        typed += "abcdefghij"[index % 10]
        editor.type(typed[-1])
        if index == 5:
            stage.rewrite(editor.setup.file, text("\t"))
        # The typist slows down little by little, so that the keys fall among the pieces with a build of any speed.
        time.sleep(0.06 * 1.07**index)
        if index % 5 == 4 and "    " not in editor.state().text:
            break
    assert editor.until_text(text("\t", typed)).warnings == ()
    stage.until_live(editor.setup.file, text("\t", typed))


def test_view_does_not_jump(stage: Stage, name: str) -> None:
    text = "".join(f"entry number {line}\n" for line in range(200))
    editor = stage.open(name, stage.file(text))
    editor.move_before("number 120")
    editor.type("x")
    before = editor.until("a scrolled view", lambda state: "xnumber" in state.text and state.top_line > 0)
    added = "".join(f"preface {line}\n" for line in range(45))
    editor.setup.file.write_text(added + text)
    editor.until_text(added + before.text)
    editor.until(
        "the cursor on the same row of the screen",
        lambda state: (state.cursor[0], state.top_line) == (165, before.top_line + 45),
    )


def test_file_that_fits_on_screen_is_not_scrolled(stage: Stage, name: str) -> None:
    editor = stories.stale_write_over_typing(stage, name)
    editor.until_text(MERGED)
    editor.type("!")
    assert editor.until("the key", lambda state: "!" + CURSOR_WORD in state.text).top_line == 0


def test_unicode_line_separators_are_text(stage: Stage, name: str) -> None:
    editor = stage.open(name, stage.file("one\n"))
    type_before(editor, "one", "1 ")
    stage.rewrite(editor.setup.file, "one\ntwo\u2028three\u2029\n")
    state = editor.until_text("1 one\ntwo\u2028three\u2029\n")
    assert state.attached and state.warnings == ()


def test_crlf_emoji_and_an_awkward_name(stage: Stage, name: str) -> None:
    old = "first 👩‍👩‍👧 line\nsay: 🎉 é 日本 done\nlast\n"
    new = "zero 🌍\nfirst 👩‍👩‍👧 row\nsay: 🎉 é 日本 finished\nlast\n"
    file = stage.file(old.replace("\n", "\r\n"), """it's a "draft" 100% é.txt""")
    editor = stage.open(name, file)
    editor.move_before("🎉")
    editor.type("🙂\nü")
    editor.until_text(old.replace("🎉", "🙂\nü🎉"))
    stage.rewrite(file, new.replace("\n", "\r\n"))
    editor.until_text(new.replace("🎉", "🙂\nü🎉"))
    editor.type("!")
    expected = new.replace("🎉", "🙂\nü!🎉")
    editor.until_text(expected)
    until_saved(editor, expected.replace("\n", "\r\n"))


@pytest.mark.parametrize("end", ["\n", ""], ids=["final newline", "no final newline"])
def test_empty_file_fills_and_empties(stage: Stage, name: str, end: str) -> None:
    file = stage.file("")
    editor = stage.open(name, file)
    for text in ["one" + end, "", "one\ntwo" + end, "one\ntwo\nthree" + end]:
        stage.rewrite(file, text)
        editor.until_text(text)
        editor.until("a clean buffer", lambda state: not state.modified)
    editor.move_before("two")
    editor.type("and ")
    stage.until_live(file, "one\nand two\nthree" + end)


def test_two_editors_share_a_file(stage: Stage, name: str) -> None:
    """Each editor is paired with the next one chosen, or with a second of its kind if it is alone."""
    names = chosen_editors()
    file = stage.file("left: ;\nright: ;\n")
    first, second = stage.open(name, file), stage.open(names[(names.index(name) + 1) % len(names)], file)
    first.move_before(";\nright")
    second.move_to(1, 7)
    second.until("its cursor", lambda state: state.cursor == (1, 7))
    for one, other in zip("apples\nand pears", "plums or\ncherry.", strict=True):
        first.type(one)
        second.type(other)
    both = "left: apples\nand pears;\nright: plums or\ncherry.;\n"
    first.until_text(both)
    second.until_text(both)
    until_saved(first, both)
    second.type("!")
    first.until_text(both.replace(".", ".!"))
    until_saved(second, both.replace(".", ".!"))
