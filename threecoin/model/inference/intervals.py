"""The estimates of groups, and 95% intervals. Each is the widest of three, as each is too narrow somewhere:

- refitted resamples of the rows, which miss a ridge and understate a small group;
- the fits that are nearly as likely as the best, which span a ridge;
- the classical interval, which would hold even if every row's group were known.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from threecoin.model.engine.logs import quietly
from threecoin.model.engine.progress import Progress, part_of, unwatched
from threecoin.model.engine.squarem import Restraint, affordable_cycles, squarem
from threecoin.model.engine.stopping import COLLAPSED
from threecoin.model.engine.sweep import Sweep
from threecoin.model.families.base import Family
from threecoin.model.families.parameters import WEIGHT
from threecoin.model.inference.candidates import Candidate
from threecoin.model.inference.checks.base import Check
from threecoin.model.inference.logarithms import Columns, in_own_units
from threecoin.model.observations import Floats, Integers
from threecoin.model.registry import least_interval
from threecoin.model.starts.labels import matched
from threecoin.model.starts.seeding import random_starts
from threecoin.model.starts.spikes import has_spike

RESAMPLES = 400
_Z = 1.959964
_Z_HIDDEN = 2.05  # a little more, as the rows' groups are estimated too
_TAIL = 0.02  # percentiles at 0.025 cover about 93%
_EXPLORERS = 60
_JOINED_CYCLES = 3
_TRIALS = 16
_MOST_STRETCH, _LARGE, _MOST_IF_LARGE = 1.4, 100, 3  # groups of so many observations move in straight lines
_COUNTS_IN_MEMORY = 2_000_000
_WORK = 2e8  # array elements: about a second
_MOST_COLLAPSES = 0.1


class Intervals(NamedTuple):
    low: Floats
    high: Floats


@dataclass(frozen=True, eq=False)
class Groups:
    """A fit, and the group of each of its components."""

    fit: Candidate
    labels: Integers
    check: Check
    shared_variance: bool = False  # whether the user asked for it. One that BIC chose is not reported
    logarithms: Columns = ()

    @cached_property
    def family(self) -> Family:
        """With a component for each group."""
        data = self.fit.family.data
        return type(self.fit.family)(data, int(self.labels.max()) + 1, (), self.shared_variance)

    @cached_property
    def theta(self) -> Floats:
        """The groups' own parameters, in the data's units."""
        return self.joined(self.freed(self.fit.family, self.fit.theta[..., None]))[..., 0]

    @quietly
    def freed(self, family: Family, theta: Floats, counts: Floats | None = None) -> Floats:
        """Each component with the covariance of the rows that it claims, whatever BIC held it to."""
        if self.fit.covariance == (self.shared_variance, False):
            return theta
        free = self.moments(family, theta, counts)
        self.check.restrain(free)
        return free

    @quietly
    def moments(self, family: Family, theta: Floats, counts: Floats | None = None) -> Floats:
        """One M-step with no constraint but the user's."""
        family = type(family)(family.data, family.components, (), self.shared_variance)
        return Sweep(family).step(theta - family.origin, counts)[0] + family.origin

    def joined(self, theta: Floats) -> Floats:
        return self.check.joined(in_own_units(theta, self.logarithms), self.labels)

    def least_interval(self, z: float) -> tuple[Floats, Floats]:
        return least_interval(self.family, self.theta, z)


def intervals(
    groups: Groups, seed: int = 0, progress: Progress = unwatched, doubted: bool = True
) -> Intervals | None:
    """None where many resamples collapse. Other fits are looked for unless the groups are plain."""
    fit, restrain = groups.fit, groups.fit.restraint(groups.check)
    family, z = fit.family.condensed(), _Z if groups.family.components == 1 else _Z_HIDDEN
    one_each = groups.family.components == fit.components
    top = squarem(family, fit.theta[..., None], 50 if one_each else 1, 1e-8, restrain=restrain)
    centre, near = top.theta[..., 0], top.theta
    # EM cannot leave an estimate of exactly 0 or 1, so the resamples start just inside.
    inside = centre + 0.05 * (np.mean(least_interval(fit.family, fit.theta, z), axis=0) - fit.theta)
    inside[WEIGHT] /= inside[WEIGHT].sum()
    family.rebalance(inside)
    gain = 0.05 if family.unbounded and not doubted else 1e-3  # a near ridge is climbed in tiny steps
    resamples = _Resamples(groups, family, centre, inside, np.random.default_rng(seed), gain)
    stretch = resamples.stretch()
    # Another fit may spend its components on other groups, so it is matched only where each is a group.
    if one_each and (doubted or (stretch is None and not family.unbounded)):
        # A sample of longer data is surer than its own likelihood says.
        least = top.log_likelihood[0] - _Z**2 / 2 * family.data.size / fit.family.data.size
        found = _nearly_as_likely(family, least, restrain, seed, part_of(progress, 0, 0.2))
        near = matched(family, np.concatenate([near, found], axis=-1), centre)
    near = groups.joined(groups.freed(family, near))
    refits = resamples.fits(stretch, part_of(progress, 0.2, 1))
    if refits.shape[-1] < (1 - _MOST_COLLAPSES) * RESAMPLES:
        return None
    lower, upper = np.quantile(refits, [_TAIL, 1 - _TAIL], axis=-1, method="weibull")
    lower, upper = np.minimum(lower, near.min(axis=-1)), np.maximum(upper, near.max(axis=-1))
    (low, high), shift = groups.least_interval(z), groups.theta - near[..., 0]
    bounds = np.array([np.minimum(lower + shift, low), np.maximum(upper + shift, high)])
    form = family.forms[0]
    for parameter, slots in zip(form.parameters, form.slots(family.data.width).values(), strict=True):
        bounds[:, slots] = bounds[:, slots].clip(parameter.low, parameter.high)
    if groups.family.components == 1:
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


@dataclass(frozen=True)
class _Resamples:
    groups: Groups
    family: Family  # of the components, on condensed data if they are long
    centre: Floats  # its fit
    start: Floats
    random: np.random.Generator
    gain: float  # in log-likelihood, at which a refit has arrived

    def _counts(self, many: int) -> Floats:
        rows, size = self.family.rows, self.groups.fit.family.data.size
        if self.family.count is None and rows == size:  # four times as fast
            drawn = self.random.integers(rows, size=(many, rows)) + rows * np.arange(many)[:, None]
            return np.bincount(drawn.ravel(), minlength=many * rows).reshape(many, rows).astype(float)
        count = np.ones(rows) if self.family.count is None else self.family.count
        return self.random.multinomial(size, count / self.family.data.size, many).astype(float)

    def _stepped(self, counts: Floats | None) -> Floats:
        """The groups after one iteration on each resample, or on the data."""
        starts = np.repeat(self.centre[..., None], 1 if counts is None else len(counts), axis=-1)
        theta = self.groups.moments(self.family, starts, counts)
        self.groups.check.restrain(theta)
        return self.groups.joined(theta)

    def _refitted(self, counts: Floats, progress: Progress = unwatched) -> Floats:
        """The groups in each resample, leaving out any that collapse."""
        groups, family = self.groups, self.family
        one_each = groups.family.components == family.components
        # What the components of one group trade among themselves is slow, and changes nothing.
        cycles = affordable_cycles(family, _WORK, 6, 60, RESAMPLES) if one_each else _JOINED_CYCLES
        starts, restrain = (
            np.repeat(self.start[..., None], len(counts), axis=-1),
            groups.fit.restraint(groups.check),
        )
        ends = squarem(family, starts, cycles, self.gain, progress, restrain=restrain, counts=counts)
        if not (sound := ends.stop_code != COLLAPSED).any():
            return np.zeros((*groups.theta.shape, 0))
        theta = matched(family, ends.theta[..., sound], self.start) if one_each else ends.theta[..., sound]
        return groups.joined(groups.freed(family, theta, counts[sound]))

    def stretch(self) -> Floats | None:
        """Where few rows could change their group, one iteration takes a resample nearly all the way.

        This is how much further each estimate goes in a few whole refits; None if one goes much further.
        """
        if self.groups.family.components == 1 and not self.family.fills_blanks:
            return np.ones((*self.groups.theta.shape, 1))
        counts, middle = self._counts(_TRIALS), self._stepped(None)
        whole, first = self._refitted(counts) - middle, self._stepped(counts) - middle
        if whole.shape != first.shape:
            return None
        units = self.groups.family.units(middle)
        far, near = (np.linalg.norm(moves / units, axis=-1, keepdims=True) + 1e-6 for moves in (whole, first))
        ratios = far / near
        most = _MOST_IF_LARGE if self.groups.fit.sizes.min() >= _LARGE else _MOST_STRETCH
        return np.maximum(ratios, 1) if ratios.max() <= most else None

    def fits(self, stretch: Floats | None, progress: Progress) -> Floats:
        batch, fits, middle = max(1, _COUNTS_IN_MEMORY // self.family.rows), [], self._stepped(None)
        for first in range(0, RESAMPLES, batch):
            counts = self._counts(min(batch, RESAMPLES - first))
            if stretch is None:
                report = part_of(progress, first / RESAMPLES, (first + len(counts)) / RESAMPLES)
                fits.append(self._refitted(counts, report))
            else:
                fits.append(middle + stretch * (self._stepped(counts) - middle))
        return np.concatenate(fits, axis=-1)
