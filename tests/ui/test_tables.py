"""Watch EM's tables, against textbook EM."""

import numpy as np
import pytest

from tests import textbook
from tests.ui.headless import Page
from threecoin.scenes.registry import MODELS

HEADS = np.array([9, 3, 8, 2, 7, 3, 2, 3, 6, 7, 1, 7])


def slots_at(page, i):
    return next(frame["slots"] for frame in page.ask("frames", iteration=i)["frames"] if frame["i"] == i)


def test_the_puzzles_tables_hold_every_responsibility_their_sums_and_each_iteration():
    page, thetas = Page().click("Tables and charts"), [(0.5, 0.48, 0.52)]
    for _ in range(3):
        thetas.append(textbook.coin_step(HEADS, 10, *thetas[-1]))
    from_b, from_c = textbook.coin_terms(HEADS, 10, *thetas[3])
    mu, slots = from_b / (from_b + from_c), slots_at(page, 3)
    assert slots["share"] == [f"{share:.4f}" for one in mu for share in (one, 1 - one)]
    assert slots["total"] == [f"{mu.sum():.4f}", f"{12 - mu.sum():.4f}"]
    assert [row.th.contents[0].strip() for row in page.find(".tc-responsibilities tbody tr")] == [
        str(j) for j in range(1, 13)
    ]
    for i, theta in enumerate(thetas):
        written = [
            f"{x:.4f}".replace("-", "−") for x in (*theta, textbook.coin_log_likelihood(HEADS, 10, *theta))
        ]
        assert [cell.text for cell in page.find(f'[data-past="{i}"] td')] == written
        assert slots_at(page, i)["current"] == [str(i), *written]


@pytest.mark.parametrize("model", MODELS, ids=lambda model: model.name)
def test_the_switch_is_kept_in_the_link_and_through_other_tabs_and_models(model):
    page = Page().click("Tables and charts", "Lessons", "Watch EM").say("story", model.name)
    shares = np.array(slots_at(page := Page(page.data["query"]), 1)["share"], float)
    assert len(page.find(".tc-responsibilities [data-bind*=share]")) == len(shares) > 20
    assert shares.reshape(-1, 2).sum(axis=1) == pytest.approx(1, abs=1e-4)


def test_any_of_a_million_observations_can_be_reached():
    page = Page("truth=0.4,0.3,0.8&size=1000000&tosses=10&tables=1").say("page", 50_000)
    assert page.find(".tc-responsibilities tbody th")[-1].text.startswith("1,000,000")
    assert sum(map(float, slots_at(page, 2)["total"])) == pytest.approx(1_000_000)


def test_single_tosses_give_the_pictures_room_to_the_charts():
    assert (len(Page("example=book").find(".tc-fit")), len(Page("example=five-rounds").find(".tc-fit"))) == (
        0,
        1,
    )
