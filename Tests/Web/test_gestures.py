"""Each gesture does what it should, and leaves the caret in sight."""


def hold_end_handle(play, word):
    play.tap(play.find("right", word), times=2)
    assert f"⟦{word}⟧" in play.marked_up("right")
    knob = play.end_knob("right")
    play.touch("Start", knob)
    return knob


def test_a_tap_places_the_caret_and_typing_reaches_both_views(play):
    play.tap(play.find("left", "harbor"))
    play.page.keyboard.type("<b>old</b> ")
    play.page.keyboard.press("Control+ArrowRight")
    assert play.shows_caret("left")
    assert "the <b>old</b> harbor‸ at" in play.marked_up("left")
    assert play.find("right", "old")
    assert len(play.picture("right")["views"][0]["carets"]) == 1
    assert play.page.locator("b").count() == 0


def test_a_misspelling_is_underlined(play):
    play.until(lambda: play.picture("left")["misspellings"], "spelling")
    x, y = play.find("left", "recieve")
    [line], box = play.picture("left")["misspellings"], play.box("left")
    assert abs(box["x"] + line["x"] - x) < 2 and 0 < y - box["y"] - line["y"] < line["height"]


def test_a_long_press_carries_the_caret_under_a_loupe(play):
    play.run("window.timersRun = true")
    play.touch("Start", play.find("left", "flask"))
    play.until(lambda: play.run("return views.left.showsLoupe"), "the loupe")
    play.touch("Move", play.find("left", "socks"))
    play.touch("End")
    assert play.shows_caret("left")
    assert "pair of ‸socks" in play.marked_up("left")
    assert not play.run("return views.left.showsLoupe")


def test_a_swipe_scrolls_and_typing_comes_back(play):
    play.tap(play.find("right", "harbor"))
    x, y = play.find("right", "socks")
    play.touch("Start", (x, y))
    play.touch("Move", (x, y - 200))
    play.touch("End")
    assert not play.shows_caret("right")
    play.page.keyboard.type("x")
    assert play.shows_caret("right")
    assert "the x‸harbor" in play.marked_up("right")


def test_a_handle_dragged_past_the_edge_autoscrolls(play):
    x, _ = hold_end_handle(play, "flask")
    box = play.box("right")
    play.touch("Move", (x, box["y"] + box["height"] + 30))
    play.until(lambda: "It was weather" in play.marked_up("right").split("⟧")[0], "the selection to grow")
    play.touch("End")
    assert play.shows_caret("right")
    assert "- a ⟦flask of tea" in play.marked_up("right")
    assert play.picture("right")["scrollTop"] > 100


def test_a_rewrite_in_the_middle_of_a_drag(play):
    x, y = hold_end_handle(play, "flask")
    row = play.picture("right")["lineHeight"]
    play.touch("Move", (x, y + row))
    play.settle()
    assert "⟦flask of tea\n- two map⟧s" in play.marked_up("right")
    before = play.picture("right")["caret"]

    play.page.locator("#rewrite").dispatch_event("click")
    play.until(lambda: "•" in play.text("right"), "the rewrite")
    assert play.shows_caret("right")
    assert play.picture("right")["caret"] == before

    play.touch("Move", (x, y + 2 * row))
    play.touch("End")
    assert play.shows_caret("right")
    assert "• a ⟦flask of tea\n• two maps that disagree\n• one dry⟧ pair" in play.marked_up("right")


def test_a_pinch_scales_and_wraps_anew(play):
    x, y = play.find("left", "maps")
    play.tap((x, y))
    before = play.picture("left")
    play.touch("Start", (x, y - 40), (x, y + 40))
    play.touch("Move", (x, y - 80), (x, y + 80))
    play.until(lambda: play.picture("left")["controlsHidden"], "the pinch")
    play.touch("End")
    assert play.shows_caret("left")
    after = play.picture("left")
    assert after["lineHeight"] == 2 * before["lineHeight"]
    assert abs(play.find("left", "maps")[1] - y) < 1
    assert after["contentHeight"] > 3 * before["contentHeight"]
    assert "two ‸maps" in play.marked_up("left")


def test_composing_japanese_through_a_rewrite(play):
    play.tap(play.find("left", "socks"))
    play.compose("く")
    play.press("#rewrite")
    play.compose("くつした")
    [marked], picture = play.picture("left")["marked"], play.picture("left")
    assert round(marked["width"] / picture["columnWidth"]) == 8
    play.commit("靴下")
    assert play.shows_caret("left")
    assert "• one dry pair of 靴下‸socks" in play.marked_up("left")
    assert play.picture("left")["marked"] == []


def test_a_tap_ends_a_composition_once(play):
    play.tap(play.find("left", "socks"))
    play.compose("くつ")
    play.tap(play.find("left", "flask"))
    play.compose("あ")
    play.compose("")
    assert "a ‸flask of tea\n- two maps that disagree\n- one dry pair of くつsocks" in play.marked_up("left")


def test_turning_the_window_rewraps_around_the_caret(play):
    play.tap(play.find("left", "Nobody"))
    for width, height in [(780, 1200), (420, 780), (780, 420)]:
        play.page.set_viewport_size({"width": width, "height": height})
        play.page.locator("#left").scroll_into_view_if_needed()
        assert play.shows_caret("left"), (width, height)
    assert "‸Nobody" in play.marked_up("left")


def test_a_mouse_selects_and_the_clipboard_carries(play):
    play.page.mouse.move(*play.find("left", "flask"))
    play.page.mouse.down()
    play.page.mouse.move(*play.find("left", "tea"))
    play.page.mouse.up()
    play.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    play.page.keyboard.press("Control+x")
    play.until(lambda: play.run("return navigator.clipboard.readText()") == "flask of ", "the clipboard")
    play.page.mouse.click(*play.find("right", "socks"))
    play.page.keyboard.press("Control+v")
    assert play.shows_caret("right")
    assert "- a tea\n- two maps that disagree\n- one dry pair of flask of ‸socks" in play.marked_up("right")


def test_rewrites_are_taken_back_around_typing(play):
    original = play.text("left")
    play.tap(play.find("left", "socks"))
    play.press("#rewrite")
    play.page.keyboard.type("wool ")
    play.press("#rewrite")
    play.press("#revert")
    assert "•" in play.text("left")
    play.press("#revert")
    assert play.shows_caret("left")
    assert play.marked_up("left") == original.replace("socks", "wool ‸socks")
