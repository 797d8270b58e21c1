"""The textbook intervals, which hold where each observation's group is known."""

import numpy as np

from threecoin.model.families.base import Family
from threecoin.model.observations import Floats


def wilson(share: Floats, n: Floats | float, z: float) -> tuple[Floats, Floats]:
    """Wilson's score interval, which stays open where a share is exactly 0 or 1."""
    centre = (n * share + z**2 / 2) / (n + z**2)
    reach = z * np.sqrt(n * share * (1 - share) + z**2 / 4) / (n + z**2)
    return (centre - reach).clip(0, 1), (centre + reach).clip(0, 1)


def weight_interval(family: Family, weight: Floats, z: float) -> tuple[Floats, Floats]:
    """A lone component's weight is certain."""
    return wilson(weight, family.data.size, z) if family.components > 1 else (weight, weight)


def normal_intervals(
    family: Family, weight: Floats, mean: Floats, variance: Floats, z: float
) -> tuple[tuple[Floats, Floats], tuple[Floats, Floats]]:
    """The low and the high mean and variance of a normal sample, from Student's t and χ²."""
    from scipy.special import chdtri, ndtr, stdtrit

    n, level = family.data.size, ndtr(z)
    size = weight * n
    fitted_means = family.components if family.shared_variance else 1
    freedom = np.maximum((n if family.shared_variance else size) - fitted_means, 2)
    squares = variance * (freedom + fitted_means)
    reach = stdtrit(freedom, level) * np.sqrt(squares / freedom / np.maximum(size, 1))
    narrowest, widest = (squares / chdtri(freedom, tail) for tail in (1 - level, level))
    return (mean - reach, narrowest), (mean + reach, widest)
