"""What exact arithmetic would give after an M-step, where floating point or a hold says otherwise."""

import numpy as np

from threecoin.model.engine.logs import lowest
from threecoin.model.engine.sums import TINY
from threecoin.model.families.base import Family
from threecoin.model.families.parameters import SHAPE, WEIGHT
from threecoin.model.observations import Floats


def repaired(family: Family, theta: Floats, improved: Floats) -> Floats:
    """`improved`, which the M-step made of `theta`, mended in place."""
    keep_valid(family, theta, improved)
    _keep_twins(theta, improved)
    if family.hold:
        improved[family.held] = theta[family.held]
    return improved


def keep_valid(family: Family, theta: Floats, improved: Floats) -> None:
    family.floor_variances(improved)
    if not lowest(improved[WEIGHT]) > TINY:  # a component that got no rows keeps its values
        np.copyto(improved, theta, where=family.own[:, None, None] & (improved[WEIGHT] <= TINY))


def _keep_twins(theta: Floats, improved: Floats) -> None:
    """Identical components stay identical in exact arithmetic. Do not let rounding part them."""
    sample = theta[SHAPE][0]
    if np.count_nonzero(sample[:, None] == sample) == sample.size:
        return
    for second in range(1, len(sample)):
        for first in range(second):
            twins = (theta[SHAPE, first] == theta[SHAPE, second]).all(axis=0)
            twins &= (improved[WEIGHT, first] > 0) & (improved[WEIGHT, second] > 0)
            np.copyto(improved[SHAPE, second], improved[SHAPE, first], where=twins)
