"""Accelerated EM, for searches and resamples: SQUAREM (Varadhan and Roland 2008), for many starts at once.

In a cycle, two EM steps show how the path bends. The jump along that bend is kept only if L does not fall.
The ends are EM's fixed points, but the way there is not the textbook's, so nobody is shown it.
"""

from collections.abc import Callable

import numpy as np

from threecoin.model.engine.batches import Ends, climb
from threecoin.model.engine.logs import quietly
from threecoin.model.engine.progress import Progress, unwatched
from threecoin.model.engine.stopping import COLLAPSED, CONVERGED, LIMIT
from threecoin.model.engine.sweep import Sweep
from threecoin.model.families.base import Family
from threecoin.model.observations import Floats

# Keeps thetas within narrower bounds than the family's, in place.
Restraint = Callable[[Floats], None]

_STEPS_PER_LEAP = 3
_GROWTH = 4
_NEAREST_TO_EDGE = 0.05  # of the distance that was left


def unrestrained(_: Floats) -> None:
    """The Restraint of plain maximum likelihood."""


def affordable_cycles(family: Family, work: float, least: int, most: int, starts: int = 1) -> int:
    """How many cycles `work` array elements pay for."""
    return int(np.clip(work / (_STEPS_PER_LEAP * starts * family.cost), least, most))


@quietly
def squarem(
    family: Family,
    starts: Floats,
    cycles: int,
    gain: float,
    progress: Progress = unwatched,
    *,
    restrain: Restraint = unrestrained,
    counts: Floats | None = None,
) -> Ends:
    """Climb from each start until two cycles running gain less than `gain`. `counts` are as for `climb`."""
    if family.hard:  # its path is a few jumps, with no bend to follow
        return climb(family, starts, cycles * _STEPS_PER_LEAP, progress, counts=counts)
    total, sweep = starts.shape[-1], Sweep(family, progress)
    ends = Ends(family, np.empty(starts.shape), np.empty(total), np.empty(total, int), np.empty(total, int))

    def step(theta: Floats, counts: Floats | None, measure: bool = False) -> tuple[Floats, Floats]:
        improved, log_likelihood = sweep.step(theta, counts, measure)
        restrain(improved)
        return improved, log_likelihood

    theta = starts - family.origin
    restrain(theta)
    first, log_likelihood = step(theta, counts, measure=True)
    running, longest, slow = np.arange(total), np.full(total, float(_GROWTH)), np.zeros(total, int)
    for done in range(cycles + 1):
        stop = np.where(slow >= 2, CONVERGED, LIMIT if done == cycles else -1)
        if (collapsed := family.collapsed(first)) is not None:
            stop[collapsed] = COLLAPSED
            theta = np.where(collapsed, first, theta)
        stop[~np.isfinite(log_likelihood)] = COLLAPSED
        if (stopped := stop >= 0).any():
            which, going = running[stopped], ~stopped
            ends.theta[..., which], ends.log_likelihood[which] = theta[..., stopped], log_likelihood[stopped]
            ends.stop_code[which], ends.iterations[which] = stop[stopped], done * _STEPS_PER_LEAP
            if not going.any():
                break
            running, theta, first, log_likelihood, longest, slow = (
                array.compress(going, -1) for array in (running, theta, first, log_likelihood, longest, slow)
            )
            counts = None if counts is None else counts[going]
        sweep.done = 1 - len(running) / total * (1 - done / cycles)
        second = step(first, counts)[0]
        far, length = _extrapolated(family, theta, first, second, longest)
        theta = step(far, counts)[0]
        first, reached = step(theta, counts, measure=True)
        fell = ~(reached >= log_likelihood)
        if fell.any():
            theta[..., fell] = second[..., fell]
            first[..., fell], reached[fell] = step(
                second.compress(fell, -1), None if counts is None else counts[fell], measure=True
            )
        longest = np.where(fell, np.maximum(length / _GROWTH, 1), np.maximum(longest, length * _GROWTH))
        slow = np.where(reached - log_likelihood < gain + 1e-15 * np.abs(log_likelihood), slow + 1, 0)
        log_likelihood = reached
    ends.theta[:] += family.origin
    return ends


def _extrapolated(
    family: Family, theta: Floats, first: Floats, second: Floats, longest: Floats
) -> tuple[Floats, Floats]:
    """Where the steps through `first` and `second` are heading, and the cycle's length. 1 gives `second`."""
    units, move = family.units(theta), first - theta
    bend = second - first - move
    moved, bent = (np.square(change / units).sum(axis=(0, 1)) for change in (move, bend))
    length, room = np.fmin(np.fmax(np.sqrt(moved / bent), 1), longest), family.edges(second)
    for _ in range(4):
        far = theta + length * (2 * move + length * bend)
        inside = (family.edges(far) >= _NEAREST_TO_EDGE * room).all(axis=0)
        inside &= (family.units(far) > 0).all(axis=(0, 1))
        if inside.all():
            break
        length = np.where(inside, length, (length + 2) / 3)
    return np.where(inside, far, second), length
