"""When a run has converged: when it is within 1e-6 of where EM would end, not merely moving slowly."""

from enum import StrEnum

import numpy as np

from threecoin.model.families.base import Family, Flags
from threecoin.model.observations import Floats


class Stop(StrEnum):
    CONVERGED = "converged"
    ITERATION_LIMIT = "iteration_limit"
    COLLAPSED = "collapsed"


STOPS = tuple(Stop)
CONVERGED, LIMIT, COLLAPSED = range(3)

_SMALL_MOVE = 2e-10  # small enough that a fast parameter no longer hides a slow one
_DISTANCE_LEFT = 1e-7  # a tenth of the promise, because the rate is only an estimate
_ESCAPING = 1e-8
_ROUNDING = 8 * np.finfo(float).eps


def converged(family: Family, before: Floats, theta: Floats, improved: Floats) -> Flags | None:
    """Which starts have converged at `theta`, judged by the steps to it and from it. None if none has."""
    result = np.abs(improved[0, 0] - theta[0, 0]) <= _SMALL_MOVE  # a quick look at one weight first
    if not np.count_nonzero(result):
        return None
    move = np.abs(improved - theta) / family.units(theta)
    result &= np.maximum.reduce(move, axis=(0, 1)) <= _SMALL_MOVE
    near = np.flatnonzero(result)
    if len(near) == 0:
        return None
    before, theta, improved, move = (array.take(near, -1) for array in (before, theta, improved, move))
    units = family.units(theta)
    last_move = np.abs(theta - before) / units
    noise = _ROUNDING * np.maximum(1, np.abs(theta) / units)
    # Steps that shrink by the ratio r = move / last_move add up to move / (1 − r).
    shrinking = move * last_move <= _DISTANCE_LEFT * (last_move - move - noise)
    settled = (shrinking | (move <= 4 * noise)).all(axis=(0, 1))
    if settled.any():
        # Beside a saddle or an edge the steps are tiny, but the distance from it keeps multiplying.
        for distances in (family.edges, family.separations):
            settled &= (distances(improved) <= distances(theta) * (1 + _ESCAPING)).all(axis=0)
    result[near] = settled
    return result
