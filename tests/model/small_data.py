"""Seeded data of every model, as short as people type them."""

import numpy as np
import pytest

import threecoin as tc
from threecoin.model.fitting import family_of


def tosses(rng):
    lengths = rng.integers(1, rng.choice([3, 12]), 8)
    return tc.Tosses(rng.binomial(lengths, rng.choice(rng.random(3), 8)), lengths)


def values(rng):
    """Two groups and an outlier."""
    return tc.Values([*rng.normal(rng.choice([0, 12], rng.integers(7, 14))).round(2), rng.uniform(30, 90)])


def counts(rng):
    return tc.Counts(rng.poisson(rng.choice(rng.exponential(6, 3), 10)))


def responses(rng):
    answers = rng.random((8, 5)) < rng.random((2, 5))[rng.integers(2, size=8)]
    blank = rng.random(answers.shape) < 0.1
    blank[0] = blank[:, 0] = False
    return tc.Responses(np.where(blank, np.nan, answers))


def points(rng):
    groups = rng.normal(rng.choice([0, 7], (rng.integers(11, 17), 1)))
    return tc.Points([*(groups + rng.normal(size=(len(groups), 2))).round(1), [25, -9], [27, -6]])


def ratings(rng):
    answers = rng.integers(3, size=(10, 4)).astype(float)
    answers[rng.integers(1, 10), 1:3] = np.nan
    return tc.Responses(answers)


def points_with_blanks(rng):
    x = points(rng).x.copy()
    x[[2, 5], [0, 1]] = np.nan
    return tc.Points(x)


MAKERS = (tosses, values, counts, responses, ratings, points, points_with_blanks)


def small_family(maker, components, seed=0):
    data = maker(np.random.default_rng([components, seed]))
    return family_of(data)(data, components)


every_model = pytest.mark.parametrize("maker", MAKERS)
up_to_four = pytest.mark.parametrize("components", [2, 3, 4])
