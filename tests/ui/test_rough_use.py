"""Seeded rough use of the headless page, and the faults that it has found. ROUGH_SEEDS=500 tries more."""

import os
import subprocess
import sys

import pytest

import threecoin as tc
from tests.server import ROOT
from tests.ui.headless import Page
from tests.ui.rough import (
    STARTS,
    RoughUser,
    Worker,
    assert_agrees_with_the_engine,
    assert_whole,
    to_other_worker,
    watched,
)
from threecoin.report import verdict
from threecoin.report.style import number

MOVES = 60 if "ROUGH_SEEDS" in os.environ else 12


@pytest.mark.parametrize("seed", range(int(os.environ.get("ROUGH_SEEDS", len(STARTS)))))
def test_any_moves_leave_a_whole_page_that_agrees_with_the_engine(seed):
    """Every other user is on the static site, where jobs and downloads are pickled."""
    user = RoughUser(seed, on_site=seed % 2 == 1)
    user.carry_on(MOVES)
    assert user.checked


TOUR = """
import sys
from tests.ui.rough import tour_of_the_site
print(tour_of_the_site(), *{name.partition(".")[0] for name in sys.modules})
"""


def test_all_that_the_site_offers_can_be_pickled_and_needs_only_its_libraries():
    files, *loaded = subprocess.check_output([sys.executable, "-c", TOUR], cwd=ROOT, text=True).split()
    assert int(files) > 20
    assert not {"scipy", "pandas", "pyarrow", "PIL", "streamlit"} & set(loaded)


@pytest.mark.parametrize("text", ["p = nan", "增加了inf。", "to {best}", "K = None", "[[bic|BIC]]"])
def test_the_check_sees_broken_text(text):
    with pytest.raises(AssertionError):
        assert_whole(f"<p>{text}</p>")


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("hard", [0, 1])
def test_the_check_sees_a_wrong_number_in_the_verdict(monkeypatch, language, hard):
    query = f"example=lesser-maximum&hard={hard}&lang={language}"
    assert_agrees_with_the_engine(Page(query))
    monkeypatch.setattr(verdict, "ordinary_log_likelihood" if hard else "shortfall", lambda *runs: 0.5)
    with pytest.raises(AssertionError):
        assert_agrees_with_the_engine(Page(query))


def test_the_check_sees_work_that_holds_the_visit():
    visit = Page().visit
    with pytest.raises(AssertionError, match="holds the visit"):
        to_other_worker(lambda: visit.scene)


def test_a_run_of_two_coins_from_the_other_worker_is_told_as_any_other():
    query = "text=HHHH HHHT TTTT THTT&start=0.5,0.6,0.3"
    assert watched(Page(query, runner=Worker(to_other_worker))) == watched(Page(query))


def test_the_player_may_still_be_asking_for_the_plane_when_one_component_is_chosen():
    page = Page("example=two-maxima&view=map").say("components", 1)
    assert page.data["stage"] is None
    assert page.ask("reel", iteration=0) == page.ask("more") == {}
    assert "controls" in page.ask("glimpse", edit={"place": 1, "value": 0.3, "slid": True}, staged=True)


def test_the_better_start_of_hard_em_reaches_the_best_fit():
    """From that start the 6 lies midway between two components, and rounding the weights would move it."""
    page = Page("model=gaussians&text=5 6 2 4 0 4 8 9&start=0.3,0.3,0.4,0,1,6,4,4,4&hard=1&i=99")
    best = tc.fit(page.visit.dataset.data, components=3, hard=True).log_likelihood[-1]
    for opened in page.click("Use the better start"), Page(page.data["query"]):
        assert watched(opened)[0]["slots"]["log_likelihood"] == number(best) == "−17.5336"


def test_newly_typed_rows_do_not_inherit_the_sample_that_a_changed_answer_kept():
    page = Page("example=quiz").say("flip", [25, 5]).say("type", ["answers", "10 01 11 00 " * 5])
    assert page.visit.dataset.sample == ()
    assert watched(page) == watched(Page(page.data["query"]))


def test_more_groups_than_rows_may_be_asked_for_although_their_components_coincide():
    page = Page("model=counts&text=0/7 19/6 3/9 21/2 1/6 3/2 0/4&view=fit&k=9")
    assert len(page.find(".tc-finding")) == 1


def test_a_huge_whole_number_is_refused_as_it_was_typed():
    page = Page("text=HHTT").say("regroup", "1e300")
    assert page.text(".tc-error") == "“1e300” has too many digits."
