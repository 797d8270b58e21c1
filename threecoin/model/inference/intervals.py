"""95% intervals. Each is the widest of three, as each of them is too narrow somewhere:

- refitted resamples of the rows, which miss a ridge and understate a small group;
- the fits that are nearly as likely as the best, which span a ridge;
- the classical interval, which would hold even if every row's group were known.
"""

from typing import NamedTuple

import numpy as np

from threecoin.model.engine.progress import Progress, part_of, unwatched
from threecoin.model.engine.squarem import Restraint, affordable_cycles, squarem
from threecoin.model.engine.stopping import COLLAPSED
from threecoin.model.families.base import Family
from threecoin.model.families.parameters import WEIGHT
from threecoin.model.inference.samples import shortened
from threecoin.model.inference.sizes import Candidate
from threecoin.model.observations import Floats
from threecoin.model.registry import least_interval
from threecoin.model.starts.labels import matched
from threecoin.model.starts.seeding import random_starts
from threecoin.model.starts.spikes import has_spike

RESAMPLES = 400
_Z = 1.959964
_Z_HIDDEN = 2.05  # a little more, as the rows' groups are estimated too
_TAIL = 0.02  # percentiles at 0.025 cover about 93%
_EXPLORERS = 60
_COUNTS_IN_MEMORY = 2_000_000
_WORK = 2e8  # array elements: about a second
_MOST_COLLAPSES = 0.1


class Intervals(NamedTuple):
    low: Floats
    high: Floats


def intervals(
    fit: Candidate, restrain: Restraint, seed: int = 0, progress: Progress = unwatched
) -> Intervals | None:
    """None where many resamples collapse."""
    family, estimate = shortened(fit.family), fit.theta
    low, high = least_interval(fit.family, estimate, _Z if fit.components == 1 else _Z_HIDDEN)
    top = squarem(family, estimate[..., None], 50, 1e-8, restrain=restrain)
    centre = top.theta[..., 0]
    # EM cannot leave an estimate of exactly 0 or 1, so the resamples start just inside.
    inside = centre + 0.05 * ((low + high) / 2 - estimate)
    inside[WEIGHT] /= inside[WEIGHT].sum()
    # A sample of longer data is surer than its own likelihood says.
    margin = _Z**2 / 2 * family.data.size / fit.family.data.size
    near = _nearly_as_likely(
        family, top.log_likelihood[0] - margin, restrain, seed, part_of(progress, 0, 0.2)
    )
    near = matched(family, np.concatenate([top.theta, near], axis=-1), centre)
    refits = _refits(family, fit.family.data.size, inside, restrain, seed, part_of(progress, 0.2, 1))
    if refits.shape[-1] < (1 - _MOST_COLLAPSES) * RESAMPLES:
        return None
    lower, upper = np.quantile(matched(family, refits, centre), [_TAIL, 1 - _TAIL], axis=-1, method="weibull")
    lower, upper = np.minimum(lower, near.min(axis=-1)), np.maximum(upper, near.max(axis=-1))
    bounds = np.array(
        [np.minimum(lower + estimate - centre, low), np.maximum(upper + estimate - centre, high)]
    )
    form = family.forms[0]
    for parameter, slots in zip(form.parameters, form.slots(family.data.width).values(), strict=True):
        bounds[:, slots] = bounds[:, slots].clip(parameter.low, parameter.high)
    if fit.components == 1:
        bounds[:, WEIGHT] = 1
    return Intervals(*bounds)


def _nearly_as_likely(
    family: Family, least: float, restrain: Restraint, seed: int, progress: Progress
) -> Floats:
    """Where random starts first climb above the log-likelihood `least`. On a ridge that is all along it."""
    theta = random_starts(family, None, _EXPLORERS, seed)
    found = [theta[..., :0]]
    for done in range(rounds := affordable_cycles(family, _WORK / 8, 1, 8, _EXPLORERS)):
        progress(done / rounds)
        ends = squarem(family, theta, 1, 0.0, restrain=restrain)
        sound = ends.stop_code != COLLAPSED
        above = np.flatnonzero(sound & (ends.log_likelihood >= least))
        found.append(ends.theta[..., [i for i in above if not has_spike(family, ends.theta[..., i])]])
        theta = ends.theta[..., sound & (ends.log_likelihood < least)]
        if theta.shape[-1] == 0:
            break
    return np.concatenate(found, axis=-1)


def _refits(
    family: Family, size: int, start: Floats, restrain: Restraint, seed: int, progress: Progress
) -> Floats:
    """The fit to each resample of `size` observations, leaving out any that collapse."""
    share = (np.ones(family.rows) if family.count is None else family.count) / family.data.size
    random, cycles = np.random.default_rng(seed), affordable_cycles(family, _WORK, 6, 60, RESAMPLES)
    batch, refits = max(1, _COUNTS_IN_MEMORY // family.rows), []
    for first in range(0, RESAMPLES, batch):
        many = min(batch, RESAMPLES - first)
        counts = random.multinomial(size, share, many).astype(float)
        report = part_of(progress, first / RESAMPLES, (first + many) / RESAMPLES)
        starts = np.repeat(start[..., None], many, axis=-1)
        ends = squarem(family, starts, cycles, 1e-3, report, restrain=restrain, counts=counts)
        refits.append(ends.theta[..., ends.stop_code != COLLAPSED])
    return np.concatenate(refits, axis=-1)
