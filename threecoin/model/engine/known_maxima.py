"""Maxima that some runs have reached. Another that closes in on one need not crawl the rest of the way."""

import numpy as np

from threecoin.model.engine.batches import Ends
from threecoin.model.engine.effort import effort
from threecoin.model.engine.logs import quietly
from threecoin.model.engine.stopping import CONVERGED, LIMIT
from threecoin.model.families.base import Family
from threecoin.model.observations import Floats, Integers

_NEAR = 0.02  # in units, and as a share of each weight
_SAME = 1e-4
_CLEAR = 1e-3  # of every edge and of identical components, where an end may be a saddle
_ARRIVED = 1e-7
_COSTLY = 1_000  # array elements: a shorter iteration is as quick as looking for a maximum


def sorting(family: Family, theta: Floats) -> Integers:
    """(K, starts): an order of the components in which runs that differ only in their names coincide."""
    if family.hold or family.hard:  # there a name decides what is fixed, or who wins a tie
        return np.broadcast_to(np.arange(family.components)[:, None], theta.shape[1:])
    return np.argsort(theta[1], axis=0, kind="stable")


def in_order(theta: Floats, order: Integers) -> Floats:
    return np.take_along_axis(theta, order[None], axis=1)


class KnownMaxima:
    def __init__(self, family: Family) -> None:
        self.family, self._maxima = family, list[tuple[Floats, Floats, float]]()
        # Comparing a run with them all must cost less than an iteration.
        worthwhile = effort(family) > _COSTLY and not family.hard and not family.underdetermined
        self._most = int(effort(family) / family.held.size) * worthwhile

    def learn(self, ends: Ends) -> None:
        family, new = self.family, np.flatnonzero(ends.stop_code == CONVERGED)
        if len(new) == 0 or len(self._maxima) >= self._most:
            return
        theta = ends.theta[..., new]
        left = np.concatenate([family.edges(theta), family.separations(theta)]).min(axis=0) > _CLEAR
        theta = in_order(theta, sorting(family, theta))
        for known, scale, _ in self._maxima:
            left &= _distances(theta, known, scale) > _SAME
        while left.any() and len(self._maxima) < self._most:
            first = int(left.argmax())
            known = theta[..., [first]]
            scale = np.concatenate([known[:1], family.units(known)[1:]])
            self._maxima.append((known, scale, float(ends.log_likelihood[new[first]])))
            left &= _distances(theta, known, scale) > _SAME

    @quietly
    def finish(self, ends: Ends, before: Floats) -> None:
        """End, in place, the runs that have come nearer to a maximum since `before`, and are now near it.

        Their iterations are counted on at the rate at which they were closing in.
        """
        if not self._maxima:
            return
        order = sorting(self.family, ends.theta)
        theta, before = in_order(ends.theta, order), in_order(before, order)
        for known, scale, log_likelihood in self._maxima:
            apart = _distances(theta, known, scale)
            near = np.flatnonzero((apart < _NEAR) & (ends.stop_code == LIMIT))
            if len(near):
                shrunk = apart[near] / _distances(before[..., near], known, scale)
                near, shrunk = near[shrunk < 1], shrunk[shrunk < 1]
                ends.theta[..., near] = in_order(known, np.argsort(order[:, near], axis=0))
                ends.log_likelihood[near], ends.stop_code[near] = log_likelihood, CONVERGED
                bursts = np.nan_to_num(np.log(_ARRIVED / apart[near]) / np.log(shrunk)).clip(0, 1e6)
                ends.iterations[near] += (bursts * ends.iterations[near]).astype(int)


def _distances(theta: Floats, known: Floats, scale: Floats) -> Floats:
    return (np.abs(theta - known) / scale).max(axis=(0, 1))
