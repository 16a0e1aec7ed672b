"""The view that lays out its own text, and reports its rows."""

import pytest

VIEW = "proportional"
# Where the browser has drawn some words, asked of the page itself.
PLACE = """
  const lines = [...views.proportional.layout.sheet.children];
  const node = lines.find((line) => line.textContent.includes(argument)).firstChild;
  const range = new Range();
  range.setStart(node, node.data.indexOf(argument));
  range.setEnd(node, node.data.indexOf(argument) + argument.length);
  return range.getBoundingClientRect().toJSON();
"""


@pytest.fixture(autouse=True)
def in_sight(play):
    play.page.locator(f"#{VIEW}").scroll_into_view_if_needed()
    play.settle()


def middle(play, words):
    box = play.run(PLACE, words)
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def press(play, *keys):
    for key in keys:
        play.page.keyboard.press(key)
        play.settle()
    return play.picture(VIEW)["caret"]


@pytest.mark.parametrize("word", ["क्षितिज", "エンジン", "ดื่ม", "الميناء", "בערב", "Aurora", "甲板"])
def test_a_double_click_highlights_the_word_that_is_drawn_there(play, word):
    play.page.mouse.dblclick(*middle(play, word))
    play.settle()
    assert f"⟦{word}⟧" in play.marked_up(VIEW)
    [highlight], drawn = play.picture(VIEW)["highlights"], play.run(PLACE, word)
    assert abs(play.box(VIEW)["x"] + highlight["x"] - drawn["x"]) < 1 and abs(highlight["width"] - drawn["width"]) < 1


def test_down_and_end_go_by_the_rows_of_the_browser(play):
    play.tap(middle(play, "lights"))
    above = play.picture(VIEW)["caret"]
    below = press(play, "ArrowDown")
    assert below["y"] == above["y"] + above["height"] and abs(below["x"] - above["x"]) < 8
    assert press(play, "ArrowUp") == above
    end = press(play, "End")
    assert end["y"] == above["y"] and end["x"] > 300
    assert play.ask(VIEW, "view")["affinity"] == "upstream"


def test_the_left_arrow_goes_left_through_mixed_text_and_over_an_empty_line(play):
    play.tap(middle(play, "המעבורת"))
    places = [press(play, "ArrowLeft")["x"] for _ in range(16)]
    assert places == sorted(set(places), reverse=True)
    press(play, "Home", "ArrowRight", "ArrowRight")
    assert "الصباح.‸" in play.marked_up(VIEW)


def test_typing_scrolls_and_the_grid_follows(play):
    play.tap(middle(play, "甲板"))
    play.page.keyboard.type("\n" * 12 + "<b>x")
    assert play.shows_caret(VIEW)
    assert play.picture(VIEW)["scrollTop"] > 100
    assert "<b>x" in play.text("grid") and play.page.locator("b").count() == 0
    play.compose("かん")
    assert len(play.picture(VIEW)["marked"]) == 1
    play.commit("缶")
    assert "<b>x缶‸" in play.marked_up(VIEW)


def test_a_handle_drags_along_its_row(play):
    play.tap(middle(play, "lights"), times=2)
    x, y = play.end_knob(VIEW)
    play.touch("Start", (x, y))
    play.touch("Move", (play.run(PLACE, "hill")["right"], y))
    play.touch("End")
    play.settle()
    assert "⟦lights still lit the hill⟧" in play.marked_up(VIEW)


def test_matches_and_corrections_are_shown(play):
    play.until(lambda: play.picture(VIEW)["misspellings"], "spelling")
    play.page.mouse.click(*middle(play, "recieve"), button="right")
    play.page.get_by_role("menuitem", name="receive", exact=True).click()
    play.page.get_by_label("Find", exact=True).fill("眠れ")
    play.settle()
    assert "would receive a" in play.text(VIEW)
    assert len(play.picture(VIEW)["matches"]) == 2
