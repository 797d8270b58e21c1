"""The best fit of one Gaussian to points with blanks, for which there is no formula."""

from weakref import WeakKeyDictionary

import numpy as np

from threecoin.model.engine.squarem import affordable_cycles, squarem
from threecoin.model.engine.stopping import COLLAPSED
from threecoin.model.engine.sweep import log_likelihoods
from threecoin.model.families.base import Family
from threecoin.model.observations import Observations
from threecoin.model.starts.seeding import random_starts

_STARTS = 6
_WORK = 3e7
_known: WeakKeyDictionary[Observations, float] = WeakKeyDictionary()


def highest_log_likelihood(family: Family) -> float:
    """Every verdict on the same data asks for it, so it is worked out once."""
    if family.data not in _known:
        _known[family.data] = _search(family.like(components=1).hardened(False))
    return _known[family.data]


def _search(single: Family) -> float:
    short = single.condensed()
    cycles = affordable_cycles(short, _WORK, 10, 100, _STARTS)
    ends = squarem(short, random_starts(short, None, _STARTS), cycles, 1e-9)
    best = ends.theta[..., [np.where(ends.stop_code == COLLAPSED, -np.inf, ends.log_likelihood).argmax()]]
    if short is not single:
        best = squarem(single, best, affordable_cycles(single, _WORK, 2, 30), 1e-6).theta
    return float(log_likelihoods(single, best)[0])
