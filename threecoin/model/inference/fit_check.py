"""Do the groups describe the data? A test by simulation, and a contest with one smooth population."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from threecoin.model.engine.progress import Progress, unwatched
from threecoin.model.engine.squarem import squarem
from threecoin.model.errors import InputError
from threecoin.model.families.base import Family
from threecoin.model.inference.checks.base import Check, Rival
from threecoin.model.inference.diagnosis import bic
from threecoin.model.inference.samples import shortened, thinned
from threecoin.model.inference.sizes import Candidate, polished
from threecoin.model.observations import Floats, Observations

CHECKED = 5_000  # observations. No real data are exactly any model, and enough of them would show it
_FEWEST, _MOST = 19, 99  # simulations. Data that fit worse than all 99 are rejected: 1 in 100 by chance
_HOPELESS, _HOPELESS_AFTER = 3, 39  # so many times the worst of so many simulations needs no more
_CYCLES = 3
_NO_DIFFERENCE = 2  # in BIC (Kass and Raftery 1995)


class FitTest(NamedTuple):
    simulations: int
    as_bad: int  # how many of them lay as far from their own fit as the data do

    @property
    def failed(self) -> bool:
        return self.as_bad == 0


@dataclass(frozen=True)
class Contest:
    rival: Rival
    lead: float  # how much lower the groups' BIC is than the rival's
    close: bool  # whether the rival does as well as several groups, or better than one


def against_rival(candidate: Candidate, check: Check) -> Contest | None:
    short = shortened(candidate.family)
    rival = check.on(short.data).rival()
    if rival is None:
        return None
    if short is not candidate.family:
        candidate = polished(replace(candidate, family=short), check, most=20)
    height = candidate.log_likelihood
    size = short.data.size
    lead = bic(rival.log_likelihood, rival.free_parameters, size) - bic(height, short.free_parameters, size)
    return Contest(rival, lead, lead < (_NO_DIFFERENCE if short.components > 1 else -_NO_DIFFERENCE))


def simulated_fit(
    candidate: Candidate, check: Check, seed: int = 0, progress: Progress = unwatched
) -> FitTest:
    """Simulate and refit until it is plain whether the data stand out (Besag and Clifford 1991)."""
    family, random = candidate.family, np.random.default_rng(seed)

    def refitted(data: Observations, start: Floats) -> Floats:
        try:
            model: Family = family.like(data)
        except InputError:  # too few different values came up
            return start
        end = squarem(model, start[..., None], _CYCLES, 1e-2, restrain=check.restrain).theta[..., 0]
        return end if np.isfinite(end).all() else start

    sample = check.on(thinned(family.data, CHECKED, random))
    theta = candidate.theta if sample.data is family.data else refitted(sample.data, candidate.theta)
    observed, distances, as_bad = sample.discrepancy(theta), list[float](), 0
    while len(distances) < (_FEWEST if as_bad else _MOST):
        progress(len(distances) / _MOST)
        data = sample.simulate(theta, random)
        distances.append(check.on(data).discrepancy(refitted(data, theta)))
        as_bad += distances[-1] >= observed - 1e-6
        if len(distances) >= _HOPELESS_AFTER and observed > _HOPELESS * max(distances):
            break
    return FitTest(len(distances), as_bad)
