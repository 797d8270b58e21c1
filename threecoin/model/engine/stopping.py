"""When a run has converged: when it is within 1e-6 of where EM would end, not merely moving slowly."""

from enum import StrEnum

import numpy as np

from threecoin.model.families.base import Family
from threecoin.model.families.parameters import WEIGHT
from threecoin.model.observations import Flags, Floats, Integers


class Stop(StrEnum):
    CONVERGED = "converged"
    ITERATION_LIMIT = "iteration_limit"
    COLLAPSED = "collapsed"


STOPS = tuple(Stop)
CONVERGED, LIMIT, COLLAPSED = range(3)

_SMALL_MOVE = 2e-10  # small enough that a fast parameter no longer hides a slow one
_DISTANCE_LEFT = 1e-7  # a tenth of the promise, because the rate is only an estimate
_ESCAPING = 1e-8
_LAST_DIGITS = 8 * np.finfo(float).eps


def stops(
    family: Family, before: Floats, theta: Floats, improved: Floats, iteration: int, max_iter: int
) -> Integers | None:
    """Each start's stop code at `theta`, or -1 to go on. None if all go on."""
    stop = np.full(theta.shape[-1], LIMIT) if iteration == max_iter else None
    if iteration == 0:
        return stop
    for code, reached in (
        (CONVERGED, _converged(family, before, theta, improved)),
        (COLLAPSED, family.collapsed(theta)),
    ):
        if reached is not None and reached.any():
            stop = np.where(reached, code, -1 if stop is None else stop)
    return stop


def _converged(family: Family, before: Floats, theta: Floats, improved: Floats) -> Flags | None:
    """Which starts have converged at `theta`, judged by the steps to it and from it. None if none has."""
    result = np.abs(improved[WEIGHT, 0] - theta[WEIGHT, 0]) <= _SMALL_MOVE  # a quick look at one weight
    near = result.nonzero()[0]
    if len(near) == 0:
        return None
    if len(near) < len(result):
        before, theta, improved = (array.take(near, -1) for array in (before, theta, improved))
    units = family.units(theta)
    move = np.abs(improved - theta) / units
    noise = np.maximum(family.noise(theta), _LAST_DIGITS * np.abs(theta) / units)
    still = move <= 4 * noise
    settled = (still | (move <= _SMALL_MOVE)).all(axis=(0, 1))
    if not settled.any():
        return None
    last_move = np.abs(theta - before) / units
    # Steps that shrink by the ratio r = move / last_move add up to move / (1 − r).
    settled &= (still | (move * last_move <= _DISTANCE_LEFT * (last_move - move - noise))).all(axis=(0, 1))
    if settled.any():
        # Beside a saddle or an edge the steps are tiny, but the distance from it keeps multiplying.
        for distances in (family.edges, family.separations):
            settled &= (distances(improved) <= distances(theta) * (1 + _ESCAPING)).all(axis=0)
    result[near] = settled
    return result
