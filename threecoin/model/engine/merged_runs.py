"""Where a great many starts end, without running each of them out.

Three things save the time. Runs that have come close go on as one, whatever their components' names.
A run that closes in on a known maximum ends there. And a run that crawls along a straight stretch
is carried over many iterations at once, which are counted as if it had made them.
So the ends are EM's own, and the iteration counts of slow runs are approximate.
"""

from itertools import chain, repeat
from typing import NamedTuple

import numpy as np

from threecoin.model.engine.batches import MAX_ITER, WORK_PER_ITERATION, Ends, climb
from threecoin.model.engine.effort import clock, effort
from threecoin.model.engine.known_maxima import KnownMaxima, in_order, sorting
from threecoin.model.engine.logs import log, quietly
from threecoin.model.engine.progress import Progress, part_of, unwatched
from threecoin.model.engine.stopping import LIMIT
from threecoin.model.engine.sweep import Sweep
from threecoin.model.families.base import Family
from threecoin.model.families.parameters import SHAPE
from threecoin.model.observations import Flags, Floats, Integers

_FIRST_BURSTS, _BURST = (8, 16), 8  # iterations of plain EM between savings
_EXTRA_PASSES = 4  # over the data with each: for its stop, its log-likelihood and a stride
CLOSE = 0.02  # in units, and in the logs of weights, edges and separations
_SAME_SPEED = 0.25  # in logs
_MOST_BEND = 0.3  # how much the step may change over a stride
_FARTHEST = 0.05  # in units
_NEAREST_TO_EDGE = 0.5  # of the distance that was left
_CHEAP = 40  # array elements: so short an iteration is quicker than comparing runs
_ARRIVED = 1e-7
_EQUAL = 1e-9  # runs of hard EM part however close they come, unless they sort the rows alike


class MergedRuns(NamedTuple):
    ends: Ends
    work: float  # array elements
    merged: Flags  # which starts took another's end


def run_merging(
    family: Family,
    starts: Floats,
    max_iter: int = MAX_ITER,
    progress: Progress = unwatched,
    work: float = np.inf,
    close: float = CLOSE,
    deadline: float = np.inf,
    known: KnownMaxima | None = None,
) -> MergedRuns:
    """Like `climb`. Runs count as having reached the limit if they are still going when `work` is spent.

    At the `deadline`, a time of `clock`, it all counts as spent.
    """
    total, spent, each = starts.shape[-1], 0.0, effort(family)
    ends = Ends(family, np.empty(starts.shape), np.empty(total), np.zeros(total, int), np.empty(total, int))
    known = known or KnownMaxima(family)
    running, theta, merges = np.arange(total), starts, []
    first_bursts = _FIRST_BURSTS if family.cost > _CHEAP else (sum(_FIRST_BURSTS),)
    for stage, length in enumerate(
        chain(first_bursts, repeat(_BURST)), len(_FIRST_BURSTS) - len(first_bursts)
    ):
        done = max(1 - len(running) / total, spent / work)
        affordable = int(min(length, max(1, (work - spent) / (len(running) * each))))
        burst = climb(family, theta, min(affordable, max_iter), part_of(progress, done, done))
        spent += (burst.iterations + _EXTRA_PASSES).sum() * each + (
            length + _EXTRA_PASSES
        ) * WORK_PER_ITERATION
        spent = spent if clock() < deadline else max(spent, work)
        known.learn(burst)
        known.finish(burst, theta)
        ends.theta[..., running], ends.log_likelihood[running] = burst.theta, burst.log_likelihood
        ends.stop_code[running] = burst.stop_code
        ends.iterations[running] += burst.iterations
        going = np.flatnonzero((burst.stop_code == LIMIT) & (ends.iterations[running] < max_iter))
        if len(going) == 0 or spent >= work:
            break
        running, before, theta = running[going], theta.take(going, -1), burst.theta.take(going, -1)
        # Of two runs at one place, the slower may be thousands of iterations nearer to its end.
        speed = np.abs((theta - before) / family.units(theta)).max(axis=(0, 1)) if stage > 1 else 1.0
        order = sorting(family, theta)
        within = (_EQUAL, 1.0) if family.hard else (close, speed)
        leaders, led_by = distinct(family, in_order(theta, order), *within)
        follows = np.flatnonzero(leaders[led_by] != np.arange(len(running)))
        ahead = leaders[led_by[follows]]
        names = np.take_along_axis(order[:, ahead], np.argsort(order[:, follows], axis=0), axis=0)
        followers, followed = running[follows], running[ahead]
        merges.append((followers, followed, names, ends.iterations[followers] - ends.iterations[followed]))
        running, theta = running[leaders], theta.take(leaders, -1)
        if stage and not family.hard:
            theta, skipped = _stride(family, theta, max_iter - _BURST - ends.iterations[running])
            ends.iterations[running] += skipped
    merged = np.zeros(total, dtype=bool)
    for followers, followed, names, later in reversed(merges):
        merged[followers] = True
        ends.put(followers, ends, followed)
        ends.theta[..., followers] = in_order(ends.theta[..., followers], names)
        ends.iterations[followers] += later
    np.minimum(ends.iterations, max_iter, out=ends.iterations)
    return MergedRuns(ends, spent, merged)


def _multiplying(family: Family, theta: Floats) -> Floats:
    """The logs of all that EM changes by a factor, however small it is: edges, separations and scales."""
    units = family.units(theta)[SHAPE]
    return log(np.concatenate([family.edges(theta), family.separations(theta), *units]).clip(1e-300))


@quietly
def distinct(
    family: Family, theta: Floats, within: float, speed: Floats | float = 1.0
) -> tuple[Integers, Integers]:
    """One of each group of thetas that lie within `within` of each other, and each theta's group."""
    scales = np.exp((np.log(family.units(theta)[SHAPE]) / within).round() * within)
    places = np.concatenate((theta - family.origin)[SHAPE] / scales)
    sides = np.concatenate(np.sign(theta[1, :, None] - theta[1]))  # a mirror image goes its own way
    cells = np.concatenate([places / within, _multiplying(family, theta) / within, sides])
    cells = np.vstack([cells, np.broadcast_to(np.log(speed) / _SAME_SPEED, cells.shape[1:])])
    mixer = np.random.default_rng(0).integers(1, 2**62, len(cells))
    keys = mixer @ np.nan_to_num(cells).clip(-1e15, 1e15).round().astype(np.int64)
    _, leaders, led_by = np.unique(keys, return_index=True, return_inverse=True)
    return leaders, led_by


@quietly
def _stride(family: Family, theta: Floats, most: Integers) -> tuple[Floats, Integers]:
    """Where each run will be some iterations on, and how many those are. Two steps show its way."""
    sweep, zeroth = Sweep(family), theta - family.origin
    first = sweep.step(zeroth)[0]
    second = sweep.step(first)[0]
    units = family.units(second)
    earlier, later = (np.concatenate(step / units) for step in (first - zeroth, second - first))
    speed = np.abs(later).max(axis=0)
    growth = np.abs(_multiplying(family, second) - _multiplying(family, first)).max(axis=0)
    bend = np.maximum(np.abs(later - earlier).max(axis=0) / speed, 3 * growth)
    skipped = np.nan_to_num(np.minimum(_MOST_BEND / bend, _FARTHEST / speed)).clip(0, most - 2).astype(int)
    # Steps that each change by the same ratio add up to a geometric series.
    ratio = np.log((earlier * later).sum(axis=0) / (earlier * earlier).sum(axis=0))
    steps = np.where(
        np.abs(ratio) > 1e-12, np.exp(ratio) * np.expm1(skipped * ratio) / np.expm1(ratio), skipped
    )
    # The last stretch is left to plain steps, by which alone convergence is judged.
    carried = (skipped > 0) & np.isfinite(steps) & (speed > _ARRIVED * bend)
    far = second + steps * (second - first)
    # Within rounding of an edge the two steps say nothing of the way, and could lead over it.
    carried &= (family.edges(far) >= _NEAREST_TO_EDGE * family.edges(second)).all(axis=0)
    return np.where(carried, far + family.origin, theta), (skipped + 2) * carried
