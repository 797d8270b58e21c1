from collections import Counter

import numpy as np
import pytest

import threecoin as tc


@pytest.mark.parametrize("counted", [False, True])
@pytest.mark.parametrize("lengths", [(10, 10), (5, 30), (1, 5000)], ids=["equal", "dense", "sparse"])
def test_a_long_tally_agrees_with_plain_counting(lengths, counted):
    rng, rows = np.random.default_rng(0), 70_000
    tosses = rng.integers(*lengths, rows, endpoint=True)
    heads, count = rng.binomial(tosses, 0.4), rng.integers(1, 4 if counted else 2, rows)
    expected = Counter(zip(heads.repeat(count).tolist(), tosses.repeat(count).tolist(), strict=True))
    tally = tc.Tosses(heads, tosses, count if counted else None).tally
    assert {(h, n): c for h, n, c in zip(*tally, strict=True)} == expected
