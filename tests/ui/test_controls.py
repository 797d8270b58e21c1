"""Controls do what they look like, and nothing that was entered is lost."""

import pytest

from tests.ui.headless import Page


def typed(page, text):
    return page.click("Type").say("type", [page.scene.model.name, text])


def test_redo_brings_back_what_one_undo_too_many_took():
    page = typed(Page("example=book"), "HHT TTH").enter("Initial p", "0.9").click("Undo", "Undo")
    assert page.scene.is_example
    page = page.reloaded().click("Redo", "Redo")
    assert (page.scene.source.text, page.scene.start) == ("HHT TTH", (0.4, 0.9, 0.7))
    assert page.find("[data-act=redo]")[0].has_attr("disabled")


def test_undone_data_outlive_the_work_that_ends_redo():
    page = typed(Page("example=book"), "HHT TTH").click("Undo").enter("Initial p", "0.9")
    assert page.click("Undo", "Undo").scene.source.text == "HHT TTH"


def test_undo_across_models_keeps_the_other_models_data():
    page = typed(Page().say("story", "gaussians"), "1 2 3 8 9 11").say("story", "coins")
    page = typed(page, "HHT TTH").say("story", "gaussians").click("Undo", "Undo", "Undo")
    assert page.scene.source.text == "1 2 3 8 9 11"
    page = typed(Page(), "HHT TTH").say("story", "gaussians")
    page = typed(page, "1 2 3 8 9 11").say("story", "coins").say("story", "gaussians").click("Undo")
    assert page.scene.source.text == "HHT TTH"
    assert page.say("story", "gaussians").scene.source.text == "1 2 3 8 9 11"


@pytest.mark.parametrize(("text", "value"), [("0,7", 0.7), ("1/3", 1 / 3), ("４０％", 0.4), (" .25 ", 0.25)])
def test_a_box_reads_a_number_as_it_was_meant(text, value):
    assert Page().enter("Initial p", text).scene.start[1] == value
    assert (
        Page().click("Simulate").enter("True p", text).click("Simulate these data").scene.source.truth[1]
        == value
    )


def test_text_that_is_no_number_stays_in_its_box_and_changes_nothing():
    page = Page("example=book").enter("Initial p", "0.7.1")
    assert (page.control("Initial p")["value"], page.scene.start[1]) == ("0.7.1", 0.6)
    assert "“0.7.1” is not a number" in page.text("#tc-sidebar [role=alert]")
    page.click("Simulate").enter("Observations", "12.5").click("Simulate these data")
    assert "“12.5” is not a whole number" in page.text("#tc-sidebar [role=alert]")
    assert page.scene.is_example
    assert page.enter("Observations", "1,200").click("Simulate these data").scene.source.size == 1200


def test_picking_the_example_on_show_restores_it():
    page = Page("example=two-maxima").enter("Initial p", "0.9")
    title = page.visit.say("example.two-maxima.title")
    assert page.text("[data-act=example] [selected]") == f"{title} (changed)"
    assert page.enter("Example", title).scene.start == (0.5, 0.1, 0.6)


@pytest.mark.parametrize("query", ["", "truth=0.4,0.9,0.1&size=8&tosses=5", "model=answers"])
def test_the_truth_outlives_a_flip_and_its_link_but_not_other_data(query):
    page = Page(query)
    hidden, truth = page.visit.dataset.hidden.tolist(), page.data["truth"]
    page = Page(page.say("flip", [0, 0]).say("flip", [1, 2]).data["query"])
    assert (page.visit.dataset.hidden.tolist(), page.data["truth"]) == (hidden, truth)
    assert page.find("[data-reveal]")
    assert typed(page, "110\n011\n100").visit.dataset.hidden is None


def test_correcting_a_value_keeps_initial_values_that_were_set_by_hand():
    page = Page("model=gaussians&text=1 2 3 8 9 110").enter("Initial μ₁", "2.5")
    start = page.scene.start
    assert typed(page, "1 2 3 8 9 11").scene.start == start
    assert max(typed(page, "1001 1002 1003 1008 1009").scene.start[2:4]) > 1000


def test_reset_works_inside_the_working():
    page = Page("example=five-rounds&view=m-step&line=2").say("working-reset")
    assert (page.scene.view, page.scene.iteration, page.scene.line) == ("e-step", 0, 0)


def test_ones_own_data_come_back_after_an_offer_and_a_further_lesson():
    page = Page("text=HHT TTH").say("lesson", "answers").say("longer-rows").say("lesson", "trap")
    assert page.say("come-back").scene.source.text == "HHT TTH"


def test_back_goes_through_tabs_and_lessons_and_keeps_the_data():
    page = Page("text=HHT TTH")
    places = [
        page.data["place"],
        page.click("Lessons").data["place"],
        page.say("lesson", "trap").data["place"],
    ]
    page.say("lesson-turn", [["trap", 1], 1])
    assert [page.say("travel", place).data["place"] for place in reversed(places)] == places[::-1]
    assert page.scene.source.text == "HHT TTH"


def test_a_scene_file_holds_the_whole_table_only_if_that_is_ticked():
    page = Page("view=share").upload("a.csv", "name,class,heads,tosses\nAsh,7A,1,9\nElm,7A,8,9\n")
    for whole in False, True:
        page.enter(page.visit.say("share.whole_table"), whole)
        opened = Page("view=share").upload("scene.json", page.download("Save a scene file"), "scene")
        assert ("class" in opened.scene.source.reading.columns) == whole


def test_a_view_that_fails_says_so_and_leaves_the_tabs(monkeypatch):
    page, faults = Page(), []
    object.__setattr__(page.visit.host, "report_fault", faults.append)
    monkeypatch.setattr("threecoin.ui.views.share.has_link", lambda scene: 1 / 0)
    assert "Something went wrong" in page.click("Share").text("[role=alert]")
    assert not page.click("Watch EM").find("[role=alert]")
    assert [type(fault) for fault in faults] == [ZeroDivisionError]
