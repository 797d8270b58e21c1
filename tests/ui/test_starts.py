"""Starting points, as its controls and tables have it."""

import json

import pytest

from tests.ui.headless import AtOnce, Page

BOOK = "example=book&start=0.5,0.9,0.2&view=map"
TWO_MAXIMA = "example=two-maxima&view=map"
TYPED = "text=1/10 2/10 8/10&view=map"  # whose work no other page shares


def rows(page, within=".tc-runs tbody"):
    return [
        [" ".join(cell.text.split()) for cell in row.select("th, td")] for row in page.find(f"{within} tr")
    ]


def menu(page):
    return [option.text for option in page.control("What to show").select("option")]


def test_the_table_shows_why_the_books_runs_tie():
    assert rows(Page(f"{BOOK}&pins=0.4,0.6,0.7/0.5,0.5,0.5")) == [
        ["1", "0.4, 0.6, 0.7", "0.4064", "0.5368", "0.6432", "1", "−6.7301", "0.220.38 = 0.6000", "×"],
        ["2", "0.5, 0.5, 0.5", "0.5000", "0.6000", "0.6000", "1", "−6.7301", "0.300.30 = 0.6000", "×"],
        ["Now", "0.5, 0.9, 0.2", "0.5354", "0.9170", "0.2348", "1", "−6.7301", "0.490.11 = 0.6000", ""],
    ]


def test_a_run_is_kept_recalled_and_removed():
    page = (
        Page(TWO_MAXIMA)
        .click("Keep this run for comparison")
        .enter("Initial p", "0.4")
        .enter("Initial q", "0.9")
    )
    assert [row[-3:-1] for row in rows(page)] == [
        ["−43.2626", "II Local maximum"],
        ["−41.0185", "I Global maximum"],
    ]
    assert rows(page.reloaded()) == rows(page)
    assert page.click("1").scene.start == (0.5, 0.1, 0.6)
    assert page.click("Remove run 1").scene.pins == ()


def test_hard_em_is_set_beside_em_by_the_ordinary_log_likelihood():
    page = Page("example=five-rounds&view=map").click("Compare with hard EM")
    assert [(row[0], *row[2:5], row[6]) for row in rows(page)] == [
        ("1Hard EM", "0.6000", "0.8000", "0.4500", "−31.6690"),
        ("NowEM", "0.5228", "0.7934", "0.5139", "−31.5687"),
    ]
    assert page.click("1").scene.hard
    assert "−32.1399" in page.text(".tc-own-run")
    assert page.click("Remove run 1").scene.pins == ()


def test_a_run_with_other_parameters_fixed_says_so_and_claims_no_solution():
    kept, own = rows(Page("example=five-rounds&view=map&pins=0.5,0.6,0.5:pi"))
    assert (kept[0], kept[2], kept[-2], own[-2]) == ("1π fixed", "0.5000", "", "I Global maximum")


@pytest.mark.parametrize(
    "query",
    [
        "example=exercise-9-3",
        "example=two-rates",
        "model=answers&text=110 100 001 011 111",
        "model=points&text=0,0 1,2 2,1 3,3 9,9 8,11 10,10 11,8",
    ],
)
def test_every_model_has_its_runs_side_by_side(query):
    page = Page(f"{query}&view=map").click("Keep this run for comparison")
    kept, own = (rows(page, within) for within in (".tc-kept-runs", ".tc-own-run"))
    assert kept[1] == own[1]
    assert len(own[1]) == len(page.find(".tc-runs thead th[style]")) + 1
    paths, climbs = page.ask("reel", iteration=0)["figures"]
    assert sum(trace.get("meta") == "past" for trace in climbs["data"]) == 2
    assert sum(trace.get("meta") == "past" for trace in paths["data"]) == 2 * len(
        paths["layout"]["annotations"]
    )


def test_kept_runs_are_hidden_under_another_number_of_components():
    page = Page("example=two-maxima&view=compare&pins=0.5,0.1,0.6&start=0.2,0.3,0.5,0.1,0.4,0.8")
    assert rows(page, ".tc-kept-runs") == []
    assert "kept for comparison (1) are hidden" in page.text()


def test_the_menu_offers_what_is_true_of_the_data():
    always = ["Where EM ends", "Number of iterations"]
    assert menu(Page(BOOK)) == [*always, "Log-likelihood", "All answers in 3-D", "More tosses", "Calculator"]
    assert menu(Page(TWO_MAXIMA)) == [*always, "Log-likelihood"]
    old_link = Page("example=exercise-9-3&view=landscape")
    assert menu(old_link) == always
    assert "Colour shows where EM ends" in old_link.text(".tc-caption")


def test_the_calculator_opens_from_the_menu():
    page = Page(BOOK)
    assert not page.find(".tc-calculator")
    assert "q = 0.8000 gives the best fit" in page.enter("What to show", "Calculator").text("output")
    assert "q would have to be 1.1000" in page.enter("p", 0.1).text("output")
    assert not page.enter("What to show", "Where EM ends").find(".tc-calculator")


def test_go_there_ends_at_the_values_that_are_listed():
    page = Page(f"{TWO_MAXIMA}&start=0.5,0.9,0.4")
    for place, values in enumerate([("0.6252", "0.3202", "0.9667"), ("0.2500", "0.0502", "0.7333")]):
        assert "π = {}, p = {}, q = {}".format(*values) in rows(page, ".tc-solutions tbody")[place][1]
        kind, log_likelihood, _ = json.loads(page.find(".tc-solutions button")[place]["data-value"])
        # The list may have changed its order since it was drawn.
        assert tuple(rows(page.say("go-there", [kind, log_likelihood, 1 - place]))[0][2:5]) == values


def test_a_collapsed_run_has_no_log_likelihood_to_compare():
    assert rows(Page("example=collapse&view=time"))[0][3:5] == ["∞", "Collapsed"]


def test_the_lesson_opens_side_by_side_and_keeps_the_end_back():
    page = Page("lesson=answers:1")
    assert rows(page)[0][3] == "0.5368"
    assert "0.9170" not in page.text()
    assert "equally well" not in page.text(".tc-stage")
    assert "0.9170" in page.ask("reel", iteration=0)["frames"][-1]["slots"]["own_row"]


class NeverMaps(AtOnce):
    def start(self, task):
        if "overviews" not in repr(task.work):
            super().start(task)


def test_the_headline_owns_up_to_a_cancel():
    page = Page(TYPED, runner=NeverMaps())
    seen = page.ask("reel", iteration=0)["seen"]
    assert page.text(".tc-starts h2") == "Trying many initial values…"
    page.say("cancel", "map")
    assert page.ask("more", seen=seen)["stale"]
    assert page.text(".tc-starts h2").startswith("You stopped the search")


class OnlyMaps(AtOnce):
    def start(self, task):
        if "overviews" in repr(task.work):
            super().start(task)


def test_the_map_does_not_wait_for_a_slow_run():
    page = Page(TYPED, runner=OnlyMaps())
    assert page.find(".tc-starts progress")
    assert page.find(".tc-ground img")[0]["src"].startswith("data:image/png")
    assert rows(page)[0][2:5] == ["?", "?", "?"]


def test_leaving_the_view_drops_its_work():
    page = Page(TYPED, runner=NeverMaps())
    page.ask("reel", iteration=0)
    task = page.visit.jobs.peek("map").task
    assert task.is_wanted()
    page.click("Watch EM")
    assert not task.is_wanted()
