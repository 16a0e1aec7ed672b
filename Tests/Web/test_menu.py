"""The edit menu, by mouse, by touch and by keys."""


def titles(play):
    play.page.get_by_role("menu").wait_for()
    return play.page.get_by_role("menuitem").all_text_contents()


def item(play, title):
    return play.page.get_by_role("menuitem", name=title, exact=True)


def test_a_right_click_corrects_a_misspelling(play):
    play.until(lambda: play.picture("left")["misspellings"], "spelling")
    play.page.mouse.click(*play.find("left", "cieve"), button="right")
    assert titles(play)[0] == "receive" and "Copy" not in titles(play)
    item(play, "receive").click()
    assert play.shows_caret("left")
    assert "would receive‸ our" in play.marked_up("left")
    assert play.page.get_by_role("menu").count() == 0
    assert play.run("return views.left.keys.hasFocus")


def test_a_tap_on_a_misspelling_offers_corrections(play):
    play.until(lambda: play.picture("right")["misspellings"], "spelling")
    play.tap(play.find("right", "cieve"))
    item(play, "receive").tap()
    play.settle()
    assert "would receive‸ our" in play.marked_up("right")


def test_cutting_and_pasting_by_touch(play):
    play.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    play.tap(play.find("left", "flask"), times=2)
    assert titles(play)[:4] == ["Cut", "Copy", "Paste", "Select All"]
    item(play, "Cut").tap()
    play.until(lambda: play.run("return navigator.clipboard.readText()") == "flask", "the clipboard")
    play.tap(play.find("left", "socks"), times=2)
    item(play, "Paste").tap()
    play.until(lambda: "- a  of tea" in play.text("left") and "pair of flask‸" in play.marked_up("left"), "the paste")


def test_a_right_click_keeps_the_selection_and_keys_work_the_menu(play):
    play.page.mouse.dblclick(*play.find("left", "flask"))
    play.settle()
    play.page.mouse.click(*play.find("left", "ask"), button="right")
    assert "Copy" in titles(play)
    play.page.keyboard.press("Escape")
    assert play.page.get_by_role("menu").count() == 0
    play.page.keyboard.press("ContextMenu")
    assert titles(play)[0] == "Cut"
    for key in ["ArrowDown", "ArrowUp", "Enter"]:
        play.page.keyboard.press(key)
    play.settle()
    assert "- a ‸ of tea" in play.marked_up("left")


def test_define_shows_a_definition(play):
    play.page.mouse.click(*play.find("left", "lask"), button="right")
    item(play, "Define").click()
    assert play.page.get_by_role("status", name="Definition").text_content().startswith("flask (noun): bottle")
