"""Observed against expected, for observations that lie along one line."""

from math import erf

import numpy as np

from threecoin.model.observations import Floats

# Shares of the data at which observed and expected are compared: closer together in the tails.
_SHARES = np.array([(1 + erf(z / 2**0.5)) / 2 for z in np.linspace(-3, 3, 49)])
_SCORES = np.linspace(-6, 6, 121)
PLAINLY_NEAR = 3  # standard deviations: no need to work out the tail


def distance_from_uniform(cumulative: Floats, count: Floats) -> float:
    """Anderson and Darling's distance, from the model's chance of less than each row, and of no more.

    Each row is spread evenly between the two (Czado, Gneiting and Held 2009), which suits whole numbers.
    """
    below, up_to = cumulative
    passed = ((_SHARES[:, None] - below) / np.maximum(up_to - below, 1e-12)).clip(0, 1)
    n = count.sum()
    gaps = (passed @ count / n - _SHARES) ** 2 / (_SHARES * (1 - _SHARES))
    return float(n * gaps @ np.gradient(_SHARES))


def two_sided(cumulative: Floats) -> Floats:
    below, up_to = cumulative
    return (2 * np.minimum(up_to, 1 - below)).clip(0, 1)


def smooth_spread() -> tuple[Floats, Floats]:
    """Weights and quantile levels, with which a mixture of many components stands in for a smooth spread."""
    from scipy.special import ndtr

    weights = np.exp(-(_SCORES**2) / 2)
    return weights / weights.sum(), ndtr(_SCORES)
