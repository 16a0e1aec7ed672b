"""Screen readers, input methods, colours and the mouse."""

import pytest

PIXEL = """
  const { canvas } = views[argument.view];
  return [...canvas.getContext("2d").getImageData(argument.x, argument.y, 1, 1).data];
"""
# How light the view's paper is, and the median of its opaque ink, from 0 to 255.
LIGHTNESS = """
  const { canvas, host } = views.left;
  const { data } = canvas.getContext("2d").getImageData(0, 0, 300, 30);
  const inks = [...data.keys()].filter((index) => index % 4 === 3 && data[index] > 200).map((index) => data[index - 2]);
  const paper = Number(getComputedStyle(host).backgroundColor.match(/\\d+/g)[1]);
  return [paper, inks.sort((a, b) => a - b)[inks.length >> 1]];
"""


def test_a_screen_reader_finds_the_text_and_moves_the_selection(play):
    play.tap(play.find("left", "flask"), times=2)
    field = play.page.get_by_role("textbox", name="First view")
    assert field.input_value() == play.text("left")
    assert field.evaluate("(field) => field.value.slice(field.selectionStart, field.selectionEnd)") == "flask"
    field.evaluate("(field) => field.setSelectionRange(6, 10)")
    play.until(lambda: "Notes ⟦from⟧" in play.marked_up("left"), "the selection")
    play.page.keyboard.type("on")
    play.settle()
    assert field.input_value().startswith("Notes on the night")


def test_an_input_methods_backspace_deletes(play):
    play.tap(play.find("left", "socks"))
    for _ in range(2):
        key = {"type": "rawKeyDown", "key": "Unidentified", "windowsVirtualKeyCode": 229}
        play.devtools.send("Input.dispatchKeyEvent", {**key, "commands": ["deleteBackward"]})
    play.settle()
    assert "pair o‸socks" in play.marked_up("left")


def test_an_input_method_takes_up_a_word_again(play):
    play.tap(play.find("left", "from"))
    word = {"text": "Note", "selectionStart": 4, "selectionEnd": 4, "replacementStart": 0, "replacementEnd": 5}
    play.devtools.send("Input.imeSetComposition", word)
    play.commit("Noted")
    assert play.marked_up("left").startswith("Noted‸ from")


@pytest.mark.parametrize("forced", ["none", "active"])
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_ink_stands_out_from_the_paper(play, scheme, forced):
    play.page.emulate_media(color_scheme=scheme, forced_colors=forced)
    play.settle()
    paper, ink = play.run(LIGHTNESS)
    assert (paper < ink) == (scheme == "dark") and abs(paper - ink) > 150


def test_only_a_finger_shows_handles(play):
    def knob_is_drawn():
        (x, y), box = play.end_knob("left"), play.box("left")
        return play.run(PIXEL, {"view": "left", "x": x - box["x"] + 3, "y": y - box["y"] - 1}) == [59, 130, 246, 255]

    play.tap(play.find("left", "socks"), times=2)
    assert knob_is_drawn()
    play.page.mouse.dblclick(*play.find("left", "harbor"))
    play.settle()
    assert "⟦harbor⟧" in play.marked_up("left") and not knob_is_drawn()


def test_the_scroll_bar_scrolls_and_selects_nothing(play):
    play.page.mouse.click(*play.find("right", "harbor"))
    box = play.box("right")
    play.page.mouse.move(box["x"] + box["width"] - 5, box["y"] + 30)
    play.page.mouse.down()
    play.page.mouse.move(box["x"] + 50, box["y"] + 130)
    play.page.mouse.up()
    play.settle()
    picture = play.picture("right")
    assert abs(picture["scrollTop"] + 9 - 100 * picture["contentHeight"] / box["height"]) < 1
    assert "the ‸harbor" in play.marked_up("right")


def test_taking_it_back_is_a_step_of_the_view_that_has_the_focus(play):
    play.tap(play.find("right", "socks"))
    play.press("#rewrite")
    play.press("#revert")
    assert "•" not in play.text("right")
    play.page.keyboard.press("Control+z")
    play.settle()
    assert "•" in play.text("right")
