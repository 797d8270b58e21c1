"""Do the components describe the data? A test by simulation, and a contest with one smooth population."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from threecoin.model.engine.progress import Progress, unwatched
from threecoin.model.engine.squarem import squarem
from threecoin.model.errors import InputError
from threecoin.model.families.base import Family
from threecoin.model.inference.candidates import NO_DIFFERENCE, Candidate, polished
from threecoin.model.inference.checks.base import Check, Rival
from threecoin.model.inference.diagnosis import bic
from threecoin.model.inference.samples import random_sample, responsibilities_of
from threecoin.model.observations import Floats, Observations

CHECKED = 5_000  # observations. No real data are exactly any model, and enough of them would show it
_MOST = 99  # simulations. Data that fit worse than all 99 are rejected: 1 in 100 by chance
_HOPELESS, _HOPELESS_AFTER = 5, 15  # so many standard deviations beyond so many simulations need no more
_CYCLES = 2


class FitTest(NamedTuple):
    simulations: int
    failed: bool  # whether none of them lay as far from its own fit as the data do
    at_fault: tuple[int, ...] = ()  # the column or the pair of questions that fits worst, if one stands out


class Contest(NamedTuple):
    log_likelihood: float  # the rival's
    lead: float  # how much lower the components' BIC is than the rival's
    close: bool  # whether the rival does as well as several components, or better than one


def against_rival(candidate: Candidate, check: Check) -> tuple[Rival, Contest] | None:
    family, short = candidate.family, candidate.family.condensed()
    if short is not family and family.data.width > 1:  # a weighted sample would magnify its own noise
        with suppress(InputError):
            short = family.like(random_sample(family.data, CHECKED, np.random.default_rng(0)))
    whole = _completed(check.on(short.data), short, candidate.theta, np.random.default_rng(0))
    rival = whole.rival()
    if rival is None:
        return None
    if whole.data is not candidate.family.data:
        candidate = polished(replace(candidate, family=short.like(whole.data)), check, most=20)
    lead = bic(rival.log_likelihood, rival.free_parameters, short.data.size) - _lowest_bic(candidate, check)
    close = lead < (NO_DIFFERENCE if short.components > 1 else -NO_DIFFERENCE)
    return rival, Contest(rival.log_likelihood, lead, close)


def _lowest_bic(candidate: Candidate, check: Check) -> float:
    """The rival is the best of several shapes, so the components may also save on their parameters."""
    data = candidate.family.data
    if candidate.components > 1 and (simpler := check.on(data).restricted(candidate.theta)):
        return min(candidate.bic, bic(*simpler, data.size))
    if not candidate.family.unbounded or candidate.components == 1 or candidate.covariance.shared:
        return candidate.bic
    shared, theta = candidate.covariance._replace(shared=True), candidate.theta[..., None].copy()
    shared.impose(theta)
    return min(
        candidate.bic, polished(replace(candidate.under(shared), theta=theta[..., 0]), check, most=8).bic
    )


def _completed(check: Check, family: Family, theta: Floats, random: np.random.Generator) -> Check:
    hidden = random.multinomial(1, responsibilities_of(check.data, family, theta)).argmax(axis=1)
    return check.completed(theta, hidden, random)


def simulated_fit(
    candidate: Candidate, check: Check, seed: int = 0, progress: Progress = unwatched
) -> FitTest:
    """Simulate and refit until one data set fits as badly, or plainly none will (Besag and Clifford 1991)."""
    family, random, restrain = candidate.family, np.random.default_rng(seed), candidate.restraint(check)

    def refitted(data: Observations, start: Floats) -> Floats:
        try:
            model: Family = family.like(data)
        except InputError:  # too few different values came up
            return start
        end = squarem(model, start[..., None], _CYCLES, 1e-2, restrain=restrain).theta[..., 0]
        return end if np.isfinite(end).all() else start

    sample = _completed(
        check.on(random_sample(family.data, CHECKED, random)), family, candidate.theta, random
    )
    theta = candidate.theta if sample.data is family.data else refitted(sample.data, candidate.theta)
    parts = sample.discrepancies(theta)
    observed, simulated = np.array([*parts.values()]), np.zeros((0, len(parts)))
    while len(simulated) < _MOST:
        progress(len(simulated) / _MOST)
        data = sample.simulate(theta, random)
        simulated = np.vstack([simulated, [*check.on(data).discrepancies(refitted(data, theta)).values()]])
        totals = simulated.sum(axis=1)
        if totals[-1] >= observed.sum() - 1e-6:
            return FitTest(len(totals), False)
        logs = np.log(np.maximum(totals, 1e-300))
        if len(totals) >= _HOPELESS_AFTER and np.log(observed.sum()) > logs.mean() + _HOPELESS * logs.std():
            break
    named = [bool(columns) for columns in parts]
    excess = observed / np.maximum(simulated.max(axis=0), 1e-12) * named
    return FitTest(len(simulated), True, [*parts][int(excess.argmax())] if excess.max() > 1 else ())
