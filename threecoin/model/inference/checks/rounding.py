"""What the ties among measured values say: the step that they were rounded to, and any piles."""

import numpy as np

from threecoin.model.observations import Floats

_MOSTLY = 0.7
_LEAST_PILE = 4
_MOST_PILES = 3
_CANDIDATES = 20
_NEIGHBOURS = 6
_FEWEST_VALUES = 8  # with fewer different values, as in ratings, a tall one is just the most common
_LEVEL, _LEVEL_AT_AN_END = 1e-3, 0.02  # the first is shared among all the values


def resolution(x: Floats, count: Floats) -> float:
    """The step between the rising distinct values `x`. A few finer values among rounded ones do not count."""
    if len(x) < 2:
        return 0.0
    tied = count > 1
    rest = count.sum() - count.max()  # a pile says nothing of the others
    if tied.sum() >= 3 and count[tied].sum() - count.max() >= _MOSTLY * rest:
        return float(np.quantile(np.diff(x[tied]), 0.25, method="lower"))
    return float(np.diff(x).min())


def piled_values(x: Floats, count: Floats) -> Floats:
    """Those of the rising distinct values `x` that are repeated far more often than their neighbours."""
    if len(x) < 3:
        return x[:0]
    step, tallest = resolution(x, count), np.argsort(-count, kind="stable")[:_CANDIDATES]
    candidates = dict.fromkeys([*tallest.tolist(), 0, len(x) - 1])
    piles = [i for i in candidates if count[i] >= _LEAST_PILE and _towers(x, count, i, step)]
    if len(piles) > _MOST_PILES:  # so many are a habit of rounding, unless one towers over them too
        piles = [i for i in piles if count[i] > 3 * count[piles[_MOST_PILES]]]
    return np.sort(x[piles])


def _towers(x: Floats, count: Floats, i: int, step: float) -> bool:
    from scipy.special import betainc

    sides = [np.arange(i - 1, -1, -1)[:_NEIGHBOURS], np.arange(i + 1, len(x))[:_NEIGHBOURS]]
    sides = [side for side in sides if len(side)]
    if len(x) < _FEWEST_VALUES:
        return len(sides) == 1 and abs(x[sides[0][0]] - x[i]) > max(5 * step, 2 * np.ptp(np.delete(x, i)))
    level = _LEVEL_AT_AN_END if len(sides) == 1 else _LEVEL / len(x)
    for side in sides:
        beside = count[side[np.abs(x[side] - x[i]) < 2.5 * step]]
        # A group no wider than a step is steep too, but on both sides.
        if count[i] <= (2 * beside.sum() / max(len(beside), 1) if len(sides) == 1 else 5 * beside[:1].sum()):
            return False
        places = max(abs(x[side[-1]] - x[i]) / step, 1)
        # The chance that so many of the values on this stretch fall on one place of it.
        if betainc(count[i] - 1, count[side].sum() + 1, 1 / (places + 1)) > level:
            return False
    return True


def lattice_excess(weights: Floats, offsets: Floats, variances: Floats) -> float:
    """The log of what normal densities add up to over all whole numbers, which ought to be 1.

    The means lie `offsets` from a whole number. Both they and the variances are (columns, K), in steps.
    """
    ripples = 2 * np.exp(-2 * np.pi**2 * variances) * np.cos(2 * np.pi * offsets)  # by Poisson summation
    return float(np.log(weights @ (1 + ripples).prod(axis=0)))
