"""Each M-step result is the fraction that the working shows for it."""

import numpy as np
import pytest
from pytest import approx

import threecoin as tc
from threecoin.model.engine.sweep import next_theta
from threecoin.model.explain.updates import update_of
from threecoin.model.fitting import family_of
from threecoin.model.starts.seeding import usual_start

RANDOM = np.random.default_rng(1)
COUNT = RANDOM.integers(0, 5, 40)
DATA = [
    tc.Tosses(RANDOM.integers(0, 7, 40), RANDOM.integers(7, 12, 40), COUNT),
    tc.Values(RANDOM.normal(1000, 3, 40), COUNT),
    tc.Counts(RANDOM.poisson(4, 40), COUNT),
    tc.Responses(RANDOM.choice([0, 1, np.nan], (40, 6), p=[0.45, 0.45, 0.1]), COUNT),
    tc.Points(RANDOM.normal(50, 3, (40, 3)), COUNT),
]


@pytest.mark.parametrize("data", DATA, ids=lambda data: type(data).__name__)
def test_the_two_sums_give_the_engines_result(data):
    kind = family_of(data)
    for shared in {False, kind.form_for(3).shareable}:
        family = kind(data, 3, shared_variance=shared)
        theta = usual_start(family)
        improved = next_theta(family, theta)
        for slot, k in np.ndindex(theta.shape):
            above, below = update_of(family, improved, slot, k).sums(theta)
            assert above / below == approx(improved[slot, k], rel=1e-9)
