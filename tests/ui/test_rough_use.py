"""Seeded rough use of the headless page, and the faults that it has found. ROUGH_SEEDS=500 tries more."""

import os
import subprocess
import sys

import pytest

from tests.server import ROOT
from tests.ui.headless import Page
from tests.ui.rough import STARTS, RoughUser, Worker, assert_whole, to_other_worker, watched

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
