"""The find bar, and the keys of other profiles."""


def count(play):
    play.settle()
    return play.page.get_by_label("Matches").text_content()


def find(play, query):
    play.page.get_by_label("Find", exact=True).fill(query)
    play.settle()


def test_finding_goes_from_match_to_match_and_follows_the_focus(play):
    play.tap(play.find("left", "harbor"))
    play.page.keyboard.press("Control+f")
    play.page.keyboard.type("TEA")
    assert count(play) == "1 of 2"
    assert "flask of ⟦tea⟧" in play.marked_up("left")
    assert play.picture("left")["matches"][0] == play.picture("left")["highlights"][0]
    play.page.keyboard.press("Enter")
    assert count(play) == "2 of 2"
    assert play.shows_caret("left")
    play.tap(play.find("right", "harbor"))
    assert count(play) == "2 found"
    assert play.picture("left")["matches"] == [] and len(play.picture("right")["matches"]) == 1
    play.page.get_by_label("Any case").uncheck()
    assert count(play) == "No match"


def test_replacing_by_a_pattern_is_one_step_of_undo(play):
    original = play.text("left")
    play.page.get_by_label("Pattern").check()
    find(play, r"^- (\w+)")
    play.page.get_by_label("Replace with").fill("<i>$1</i>")
    play.press("[name=replace]")
    assert count(play) == "1 of 2"
    once = play.text("left")
    assert once == original.replace("- a ", "<i>a</i> ")
    play.press("[name=replaceAll]")
    assert "<i>two</i> maps" in play.text("left") and play.page.locator("i").count() == 0
    play.page.get_by_label("Replace with").press("Escape")
    play.page.keyboard.press("Control+z")
    play.settle()
    assert play.text("left") == once


def test_a_bad_pattern_is_explained_and_replaces_nothing(play):
    original = play.text("left")
    play.page.get_by_label("Pattern").check()
    find(play, "tea")
    find(play, "tea(")
    assert "query" in count(play)
    play.press("[name=replaceAll]")
    assert play.text("left") == original
    find(play, "tea()")
    assert count(play) == "1 of 2"


def test_emacs_keys_show_what_is_pending(play):
    def pending_after(*keys):
        for key in keys:
            play.page.keyboard.press(key)
            play.settle()
        return play.page.get_by_label("Pending keys").text_content()

    play.page.get_by_role("combobox").select_option("emacs")
    play.tap(play.find("left", "harbor"))
    assert pending_after("Control+s", "t", "e", "a").endswith("tea")
    assert len(play.picture("left")["matches"]) == 1
    assert pending_after("Enter", "Control+u", "Control+x") == "Count 4 ctrl+x"
    assert pending_after("Control+q", "h", "Control+Space", "Alt+b") == ""
    assert "flask of ⟦teah⟧" in play.marked_up("left")
    pending_after("Control+x", "u")
    assert "flask of tea\n" in play.text("left")
