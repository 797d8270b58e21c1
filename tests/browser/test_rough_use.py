import os

import pytest

from tests.browser.rough import rough_up

STARTS = ["example=five-rounds", "example=overlapping", "example=two-maxima&view=map"]


@pytest.mark.parametrize("seed", range(int(os.environ.get("ROUGH_SEEDS", len(STARTS)))))
def test_rough_use_raises_nothing_and_leaves_nothing_stale(visit, seed):
    page = visit(STARTS[seed % len(STARTS)])
    rough_up(page, seed, rounds=3)
    assert page.problems == []
