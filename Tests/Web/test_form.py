"""The phone-sized form and its on-screen keyboard."""


def strike(play, *keys):
    for key in keys:
        play.press(f'#keyboard [data-key="{key}"]')


def scroll_top(play):
    return play.page.evaluate("document.getElementById('scroller').scrollTop")


def test_the_keyboard_rises_and_return_goes_from_field_to_field(play):
    play.press("#name canvas")
    assert play.page.is_visible("#keyboard")
    strike(play, "a", "d", "x", "backspace", "a")
    for field in ["street", "town", "note"]:
        strike(play, "enter")
        assert play.shows_caret(field)
    assert [play.text(field) for field in ["name", "street", "town"]] == ["Ada", "", ""]
    assert scroll_top(play) > 0
    strike(play, "done")
    assert not play.page.is_visible("#keyboard")
    assert scroll_top(play) == 0


def test_a_caret_that_the_keyboard_would_cover_comes_clear(play):
    play.tap(play.find("note", "pilot"))
    assert play.shows_caret("note")
    assert "the ‸pilot" in play.marked_up("note")
    assert scroll_top(play) > 0


def test_rotating_keeps_the_caret_clear_in_a_field_taller_than_the_room(play):
    play.tap(play.find("note", "pilot"))
    play.press("#rotate")
    assert play.shows_caret("note")
    strike(play, "enter", "enter", "enter", "enter", "x")
    assert play.shows_caret("note")
    play.page.keyboard.press("Control+Home")
    assert play.shows_caret("note")
    play.press("#rotate")
    assert play.shows_caret("note")


def test_a_long_line_scrolls_sideways_and_tab_leaves_it(play):
    play.press("#street canvas")
    play.commit("The long way round\nby the old harbor wall, number 12")
    assert play.shows_caret("street")
    assert play.text("street") == "The long way round by the old harbor wall, number 12"
    play.page.keyboard.press("Tab")
    assert play.shows_caret("town")


def test_keys_typed_ahead_of_the_answers_follow_the_focus(play):
    play.press("#name canvas")
    play.page.keyboard.type("ada\nmill lane\nyork\nhi")
    play.settle()
    assert [play.text(field) for field in ["name", "street", "town"]] == ["Ada", "Mill Lane", "York"]
    assert play.marked_up("note").startswith("Hi‸")


def test_keys_and_changes_of_focus_keep_their_order_with_no_answer_between_them(play):
    play.press("#name canvas")
    play.run("""
      const strike = (...keys) => keys.forEach((key) => document.querySelector(`[data-key="${key}"]`).click());
      strike("a", "enter", "b");
      views.town.keys.focus();
      strike("c");
      views.name.keys.focus();
      strike("d", "enter");
      views.left.keys.focus();
    """)
    play.settle()
    assert [play.text(field) for field in ["name", "street", "town"]] == ["Ad", "B", "C"]
    assert play.run("return views.left.keys.hasFocus")
    assert not play.page.is_visible("#keyboard")


def test_sliding_from_the_space_bar_floats_the_cursor(play):
    play.tap(play.find("note", "bicycles"))
    before, box = play.picture("note"), play.page.locator('[data-key="space"]').bounding_box()
    x, y = box["x"] + 20, box["y"] + 20
    play.touch("Start", (x, y))
    play.touch("Move", (x + 3.3 * before["columnWidth"], y))
    play.until(lambda: play.picture("note")["floatingCaret"], "the floating cursor")
    play.settle()
    assert play.picture("note")["floatingCaret"]["x"] > play.picture("note")["caret"]["x"]
    play.touch("End")
    assert play.shows_caret("note")
    assert play.marked_up("note").startswith("Two bic‸ycles")
    strike(play, "space")
    assert play.marked_up("note").startswith("Two bic ‸ycles")
