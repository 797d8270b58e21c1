"""Leaps end where plain EM ends, sooner, and never lose height."""

import numpy as np
import pytest
from pytest import approx

import threecoin as tc
from tests import known
from threecoin.model.engine.squarem import squarem
from threecoin.model.engine.stopping import COLLAPSED
from threecoin.model.fitting import family_of, prepare
from threecoin.model.starts.seeding import random_starts


def test_saxony_takes_hundreds_of_steps_not_thousands():
    ends = squarem(*prepare(known.SAXONY, tc.Coins(0.5, 0.4, 0.6)), 1_000, 1e-11)
    assert np.ravel(ends.final) == approx([0.720047, 0.481430, 0.616400], abs=1e-4)
    assert ends.iterations[0] < 700


@pytest.mark.parametrize(
    "data", [known.TWO_MAXIMA, known.EXERCISE_9_3, known.DEATH_NOTICES, known.CARCINOMA, known.OLD_FAITHFUL]
)
def test_no_cycle_lowers_the_likelihood(data):
    family = family_of(data)(data, 3)
    each = [squarem(family, random_starts(family, None, 20), cycles, 0.0) for cycles in range(1, 7)]
    heights = np.array([ends.log_likelihood for ends in each])[:, each[-1].stop_code != COLLAPSED]
    assert heights.shape[1] > 3
    assert (np.diff(heights, axis=0) > -1e-8).all()


def test_held_parameters_stay():
    family, start = prepare(known.FIVE_ROUNDS, tc.Coins(0.5, 0.6, 0.5), hold=("pi",))
    assert np.ravel(squarem(family, start, 50, 1e-12).final) == approx([0.5, 0.80, 0.52], abs=0.005)
