"""The best fit with one component only, against which a mixture is judged."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from threecoin.model.engine.squarem import affordable_cycles, squarem
from threecoin.model.engine.stopping import COLLAPSED
from threecoin.model.engine.sweep import log_likelihoods, next_theta
from threecoin.model.families.base import Family
from threecoin.model.observations import Floats, Observations
from threecoin.model.starts.seeding import search_starts

_STARTS = 13
_WORK = 3e7


class Single(NamedTuple):
    log_likelihood: float
    free_parameters: int


_known: WeakKeyDictionary[Observations, dict[type[Family], Single]] = WeakKeyDictionary()


def best_single(family: Family) -> Single:
    """Every verdict on the same data asks for it, so it is worked out once."""
    known = _known.setdefault(family.data, {})
    if type(family) not in known:
        single = family.like(components=1).hardened(False)
        theta = _searched(single) if single.fills_blanks else _counted(single)
        known[type(family)] = Single(float(log_likelihoods(single, theta)[0]), single.free_parameters)
    return known[type(family)]


def _counted(single: Family) -> Floats:
    """With nothing hidden, one M-step reaches the maximum from anywhere."""
    return next_theta(single, search_starts(single, None, 1)[..., 0])[..., None]


def _searched(single: Family) -> Floats:
    short = single.condensed()
    cycles = affordable_cycles(short, _WORK, 10, 100, _STARTS)
    ends = squarem(short, search_starts(short, None, _STARTS), cycles, 1e-9)
    best = ends.theta[..., [np.where(ends.stop_code == COLLAPSED, -np.inf, ends.log_likelihood).argmax()]]
    return (
        best
        if short is single
        else squarem(single, best, affordable_cycles(single, _WORK, 2, 30), 1e-6).theta
    )
