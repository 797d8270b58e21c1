"""Try it first, without a browser."""

from tests.ui.headless import Page


def tried(page, typed):
    return page.say("attempt", {"about": page.find("[name=about]")[0]["value"], "typed": typed})


def test_it_is_kept_in_links_and_through_a_change_of_data():
    page = Page("example=book&view=e-step").enter("Try it first", True)
    assert "0.3636" not in Page(page.data["query"]).text()
    page.visit.open_example("five-rounds")
    page.visit.retell("gaussians")
    assert "try=1" in page.say("undo").say("tab", "share").text("#tc-link")


def test_the_unchanged_value_is_not_right_on_exercise_9_1():
    page = Page("example=book&start=0.46,0.55,0.67&view=m-step&try=1")
    assert "within 0.001 of the exact value" in page.text(".tc-attempt")
    for typed in "0.46", "46/100":
        assert "not close enough" in tried(page, typed).text(".tc-attempt")
        assert "0.4619" not in page.text()
    assert tried(page, "0,462").find(".tc-attempt .tc-good")
    assert "0.4619" in page.text()
