"""The tails behind the pictures' bars, against SciPy's."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from threecoin.report.stories.tails import binomial_at_most, poisson_at_most


@pytest.mark.parametrize("rate", [0, 1e-7, 0.4, 12, 299, 301, 5e3, 9e8])
def test_the_poisson_tail(rate):
    means = rate * np.array([[1, 1.01], [0.5, 3]])
    most = np.floor(rate + np.linspace(-9, 9, 37)[:, None] * (rate**0.5 + 1) + [0, 1])
    assert poisson_at_most(most, means) == approx(stats.poisson.cdf(most, means[:, None]), abs=3e-5)


@pytest.mark.parametrize("tosses", [1, 10, 590, 610, 10**4, 10**9])
def test_the_binomial_tail(tosses):
    lengths, chances = np.array([tosses, tosses + 3.0]), np.array([0, 2e-9, 0.031, 0.5, 0.51, 0.97, 1])
    most = np.floor(np.concatenate([np.linspace(-0.1, 1.1, 121), chances + 1e-5])[:, None] * lengths)
    expected = stats.binom.cdf(most, lengths, chances[:, None, None])
    assert binomial_at_most(most, lengths, chances) == approx(expected, abs=3e-5)
