"""The tails, against SciPy's."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import betaincc, gammaincc
from scipy.stats import binom

from threecoin.model.distributions import binomial_cdf, poisson_cdf


def test_every_number_of_heads_in_short_trials():
    heads, tosses = np.arange(-2, 63)[:, None, None], np.arange(1, 61)[:, None]
    chances = [0, 1e-200, 1e-9, 0.01, 0.2, 1 / 3, 0.5, 0.77, 0.999, 1 - 1e-12, 1]
    expected = binom.cdf(heads, tosses, chances)
    assert_allclose(binomial_cdf(heads, tosses, chances), expected, rtol=1e-9, atol=1e-250)


@pytest.mark.parametrize("digits", [2, 4, 6, 9])
def test_long_trials_keep_their_digits_far_into_the_tail(digits):
    random = np.random.default_rng(digits)
    tosses = random.integers(10 ** (digits - 1), 10**digits + 1, 3000)
    chance = 1 / (1 + np.exp(random.uniform(-1, 1, 3000) * np.log(tosses)))
    deviation = np.sqrt(tosses * chance * (1 - chance)) + 0.5
    heads = (tosses * chance + random.uniform(-9, 9, 3000) * deviation).round().clip(0, tosses - 1)
    expected = betaincc(heads + 1, tosses - heads, chance)
    assert_allclose(binomial_cdf(heads, tosses, chance), expected, rtol=1e-9, atol=1e-250)


def test_counts_up_to_a_billion():
    random = np.random.default_rng(0)
    rate = 10 ** random.uniform(-6, 9, 5000)
    # SciPy itself loses digits further out, at large rates.
    events = (rate + random.uniform(-9, 4, 5000) * (np.sqrt(rate) + 1)).round().clip(0)
    assert_allclose(poisson_cdf(events, rate), gammaincc(events + 1, rate), rtol=1e-9)


def test_what_is_certain():
    assert_array_equal(poisson_cdf([-1, 0, 5, -1, 7, 1e9], [0, 0, 0, 3, 1e100, 1e-300]), [0, 1, 1, 0, 0, 1])
    assert binomial_cdf(1, 2, 0.5) == pytest.approx(0.75)
    assert binomial_cdf([], 2, 0.5).shape == (0,)
