"""A fit with some number of components, as BIC compares it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from threecoin.model.engine.progress import Progress, unwatched
from threecoin.model.engine.squarem import Restraint, affordable_cycles, squarem
from threecoin.model.families.base import Family
from threecoin.model.families.parameters import WEIGHT
from threecoin.model.inference.checks.base import Check
from threecoin.model.inference.covariances import Covariance
from threecoin.model.inference.diagnosis import aic, bic
from threecoin.model.inference.samples import random_sample, responsibilities_of
from threecoin.model.observations import Floats
from threecoin.model.starts.labels import ordered
from threecoin.model.starts.spikes import has_spike

NO_DIFFERENCE, STRONG = 2, 6  # in BIC (Kass and Raftery 1995)
_POLISH_WORK = 1e8
_ROWS_PER_COLUMN = 4  # that a component needs for a covariance of its own
_SAME_ROWS = 0.85  # of the responsibilities, which two fits of the same groups have in common


@dataclass(frozen=True, eq=False)
class Candidate:
    family: Family
    theta: Floats  # in rising order
    log_likelihood: float
    diagonal: bool = False  # whether its covariances are held to be

    @property
    def components(self) -> int:
        return self.family.components

    @property
    def covariance(self) -> Covariance:
        return Covariance(self.family.shared_variance, self.diagonal)

    @cached_property
    def free_parameters(self) -> int:
        if not self.family.unbounded:
            return self.family.free_parameters
        return self.covariance.free_parameters(self.components, self.family.data.width)

    @property
    def bic(self) -> float:
        return bic(self.log_likelihood, self.free_parameters, self.family.data.size)

    @property
    def aic(self) -> float:
        return aic(self.log_likelihood, self.free_parameters)

    @property
    def sizes(self) -> Floats:
        """How many observations each component accounts for."""
        return self.theta[WEIGHT] * self.family.data.size

    def restraint(self, check: Check) -> Restraint:
        def restrain(theta: Floats) -> None:
            Covariance(diagonal=True).impose(theta)
            check.restrain(theta)

        return restrain if self.diagonal else check.restrain

    def under(self, covariance: Covariance) -> "Candidate":
        """The same theta, as yet unfitted, under another constraint."""
        family = self.family
        if covariance.shared != family.shared_variance:
            family = type(family)(family.data, family.components, (), covariance.shared)
        return Candidate(family, self.theta, -np.inf, covariance.diagonal)


def suggestion(candidates: Sequence[Candidate]) -> Candidate:
    return min(candidates, key=lambda candidate: candidate.bic)


def polished(
    candidate: Candidate, check: Check, progress: Progress = unwatched, most: int = 500
) -> Candidate:
    """At its very maximum, or after the `most` cycles."""
    family, restrain = candidate.family, candidate.restraint(check)
    cycles = affordable_cycles(family, _POLISH_WORK, max(min(most, 5) // 2, 1), most)
    ends = squarem(family, candidate.theta[..., None], cycles, 1e-11, progress, restrain=restrain)
    return arrived(candidate, ends.theta[..., 0], float(ends.log_likelihood[0]), check)


def has_rows_for_covariances(fit: Candidate) -> bool:
    return bool(fit.sizes.min() >= _ROWS_PER_COLUMN * (fit.family.data.width + 1))


def with_own_covariances(chosen: Candidate, check: Check) -> Candidate:
    """A constraint that helps to count the groups would bias their estimates. It goes, if rows allow."""
    family = chosen.family
    if not any(chosen.covariance) or not has_rows_for_covariances(chosen):
        return chosen
    free = polished(chosen.under(Covariance()), check, most=60)
    sample = random_sample(family.data, 2_000, np.random.default_rng(0))
    before, after = (responsibilities_of(sample, fit.family, fit.theta) for fit in (chosen, free))
    common = sample.count @ np.minimum(before[:, :, None], after[:, None]).reshape(len(sample), -1)
    same = common.reshape(family.components, -1).max(axis=1).sum() >= _SAME_ROWS * sample.size
    return free if same and np.isfinite(free.bic) and not has_spike(free.family, free.theta) else chosen


def arrived(candidate: Candidate, theta: Floats, log_likelihood: float, check: Check) -> Candidate:
    """The candidate at the end of a climb."""
    earned = log_likelihood - candidate.family.data.size * check.rounding_bias(theta)
    return replace(
        candidate, theta=ordered(candidate.family, theta[..., None])[..., 0], log_likelihood=earned
    )
