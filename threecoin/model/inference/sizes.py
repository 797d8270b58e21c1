"""How many groups? The best fit for each K, and its BIC."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from threecoin.model.engine.progress import Progress, part_of, unwatched
from threecoin.model.engine.squarem import affordable_cycles, squarem
from threecoin.model.errors import InputError
from threecoin.model.families.base import Family
from threecoin.model.families.parameters import MAX_COMPONENTS, WEIGHT
from threecoin.model.inference.checks.base import Check
from threecoin.model.inference.diagnosis import aic, bic
from threecoin.model.inference.samples import shortened
from threecoin.model.observations import Floats
from threecoin.model.starts.labels import ordered
from threecoin.model.starts.search import Effort, summits, with_twin
from threecoin.model.starts.seeding import random_starts, search_starts

# Surplus components crawl for ever over ground that is flat to far less than BIC can tell.
_EFFORT = Effort(8, 30, 2e-3)
_FRESH, _MOST_FRESH, _GROWN, _REGROWN = 20, 60, 10, 3  # starts
_STARTS_WORK = 60_000  # array elements in one iteration of them all
_PATIENCE = 2
_POLISH_WORK = 1e8


@dataclass(frozen=True)
class Candidate:
    family: Family
    theta: Floats  # in rising order
    log_likelihood: float

    @property
    def components(self) -> int:
        return self.family.components

    @property
    def bic(self) -> float:
        return bic(self.log_likelihood, self.family.free_parameters, self.family.data.size)

    @property
    def aic(self) -> float:
        return aic(self.log_likelihood, self.family.free_parameters)

    @property
    def sizes(self) -> Floats:
        """How many observations each group accounts for."""
        return self.theta[WEIGHT] * self.family.data.size


def suggestion(candidates: list[Candidate]) -> Candidate:
    return min(candidates, key=lambda candidate: candidate.bic)


def compare_sizes(
    single: Family,
    check: Check,
    least: int = 1,
    seed: int = 0,
    progress: Progress = unwatched,
    earlier: Sequence[Candidate] = (),
) -> list[Candidate]:
    """A candidate for K = 1, 2, … up to `least`, and on until two more have brought nothing.

    It ends early where the data could not fix more groups. `earlier` candidates, from nearly the same rows,
    spare most of the search.
    """
    short, candidates = shortened(single), list[Candidate]()
    for k in range(1, MAX_COMPONENTS + 1):
        if k > least and k > suggestion(candidates).components + _PATIENCE:
            break
        try:
            family, searched = single.like(components=k), short.like(components=k)
        except InputError:
            break
        too_many = family.underdetermined or (family.unbounded and family.free_parameters > family.data.size)
        if too_many and k > least:
            break
        report = part_of(progress, 1 - 0.7 ** (k - 1), 1 - 0.7**k)
        fewer = candidates[-1].theta if candidates else None
        starts = _starts(searched, fewer, earlier[k - 1].theta if k <= len(earlier) else None, seed)
        found = _best(searched, starts, check, fewer, report)
        candidate = _candidate(family, *found, check)
        candidates.append(candidate if short is single else polished(candidate, check, report, most=2))
    return candidates


def _starts(family: Family, fewer: Floats | None, earlier: Floats | None, seed: int) -> Floats:
    """Fresh ones or the `earlier` fit; and the fit with one component `fewer`, with a new one somewhere."""
    if fewer is None:
        return search_starts(family, None, 1, seed)
    affordable = _STARTS_WORK // family.cost
    if affordable >= _MOST_FRESH:  # short data change much with one row, and cost little
        earlier = None
    many = _GROWN if earlier is None else _REGROWN
    grown = random_starts(family, None, many, seed)
    grown[:, :-1] = fewer[..., None]
    grown[family.shared, -1] = grown[family.shared, 0]
    grown[WEIGHT, -1] = np.geomspace(0.02, 0.5, many)
    grown[WEIGHT] /= grown[WEIGHT].sum(axis=0)
    fresh = search_starts(family, None, int(np.clip(affordable, _FRESH, _MOST_FRESH)), seed)
    return np.concatenate([fresh if earlier is None else earlier[..., None], grown], axis=-1)


def _best(
    family: Family, starts: Floats, check: Check, fewer: Floats | None, progress: Progress
) -> tuple[Floats, float]:
    """The highest summit that is no spike. If there is none, a further component adds nothing."""
    best = next(summits(family, starts, _EFFORT, progress, check.restrain), None)
    if best is not None and not best.spike:
        return best.theta, best.log_likelihood
    if fewer is None:
        raise InputError("all_collapsed", k=1, row=family.data.row_number(0))
    ends = squarem(family, with_twin(fewer)[..., None], 1, 0.0, restrain=check.restrain)
    return ends.theta[..., 0], float(ends.log_likelihood[0])


def polished(
    candidate: Candidate, check: Check, progress: Progress = unwatched, most: int = 500
) -> Candidate:
    """At its very summit, on all the data."""
    family = candidate.family
    cycles = affordable_cycles(family, _POLISH_WORK, min(most, 5) // 2, most)
    ends = squarem(family, candidate.theta[..., None], cycles, 1e-11, progress, restrain=check.restrain)
    return _candidate(family, ends.theta[..., 0], float(ends.log_likelihood[0]), check)


def _candidate(family: Family, theta: Floats, height: float, check: Check) -> Candidate:
    earned = height - family.data.size * check.rounding_bias(theta)
    return Candidate(family, ordered(family, theta[..., None])[..., 0], earned)
