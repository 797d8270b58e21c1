"""Observed against expected, for observations that lie along one line."""

from collections.abc import Callable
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


def cell_between(low: Floats, high: Floats) -> tuple[Floats, Floats]:
    """The centres and the widths, each as one column."""
    return (low + high)[:, None] / 2, (high - low)[:, None]


def flat_spread(
    rates: Floats, count: Floats, integral: Callable[[float], Floats], highest: float
) -> tuple[Floats, float]:
    """The likeliest bounds of an even spread of rates, and its log-likelihood.

    `rates` are the rows' own, and `integral` gives the integral of each row's likelihood up to a rate.
    """
    from scipy.optimize import minimize

    centre = np.average(rates, weights=count)
    reach = np.sqrt(3 * np.average((rates - centre) ** 2, weights=count)) + 1e-12

    def bounds(point: Floats) -> Floats:
        return (centre + reach * point).clip(0, highest)

    def negative_log_likelihood(point: Floats) -> float:
        low, high = bounds(point)
        between = np.maximum(integral(high) - integral(low), 1e-300)
        return float(-count @ np.log(between / (high - low))) if high - low > 1e-6 * reach else np.inf

    options = {"xatol": 0.02, "fatol": 0.1, "maxfev": 50, "initial_simplex": [[-1, 1], [-0.7, 1], [-1, 0.7]]}
    with np.errstate(invalid="ignore"):
        best = minimize(negative_log_likelihood, [-1, 1], method="Nelder-Mead", options=options)
    return bounds(best.x), -float(best.fun)


def smooth_spread() -> tuple[Floats, Floats]:
    """Weights and quantile levels, with which a mixture of many components stands in for a smooth spread."""
    from scipy.special import ndtr

    weights = np.exp(-(_SCORES**2) / 2)
    return weights / weights.sum(), ndtr(_SCORES)
