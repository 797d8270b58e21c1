"""Components that add nothing to a mixture: identical ones, and ones with no observations."""

import numpy as np

from threecoin.model.families.base import Family
from threecoin.model.families.parameters import WEIGHT
from threecoin.model.observations import Flags, Floats
from threecoin.model.starts.spikes import can_collapse

SAME = 1e-5  # in units: ten times the promise of convergence


def has_twins(family: Family, theta: Floats) -> Flags:
    return family.separations(theta).min(axis=0, initial=np.inf) < SAME


def unused(family: Family, theta: Floats) -> Flags:
    """(K, starts): components that account for no observation."""
    return theta[WEIGHT] < min(1e-6, 0.5 / family.data.size)


def redundancy_can_be_best(family: Family) -> bool:
    """Two coins can fit best as one. A spare component that is free to narrow could always gain."""
    return bool(family.hold) or not can_collapse(family)
