"""The groups in some data, and every reason to doubt them."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import Any, Self

import numpy as np

from threecoin.model.engine.progress import Progress, part_of, unwatched
from threecoin.model.engine.sweep import likeliest, next_theta
from threecoin.model.errors import InputError
from threecoin.model.families.base import Family
from threecoin.model.inference.checks.base import Check, Pile
from threecoin.model.inference.fit_check import Contest, FitTest, against_rival, simulated_fit
from threecoin.model.inference.intervals import Intervals, intervals
from threecoin.model.inference.samples import part
from threecoin.model.inference.sizes import Candidate, polished, suggestion
from threecoin.model.inference.strays import Search, search, without_strays
from threecoin.model.observations import Floats, Integers, Observations
from threecoin.model.registry import check_of
from threecoin.model.starts.redundant import has_twins, unused

STRONG = 6  # a difference in BIC (Kass and Raftery 1995)
_SLIGHT = 2
_FEW = 2.5  # observations in a group, besides those that its widths take
_FEWEST_TO_TELL = 10  # observations, below which one group proves nothing


class Doubt(StrEnum):
    UNDETERMINED = "undetermined"  # such data cannot tell so many groups apart, however many rows there are
    TOO_MANY = "too_many"  # fewer groups than were asked for do clearly better
    TOO_FEW = "too_few"  # more do
    MISFIT = "misfit"  # data simulated from the groups do not look like the data
    ONE_POPULATION = "one_population"  # one smoothly spread or skewed population does as well
    CUT_OFF = "cut_off"  # a pile ends the scale, and so cuts some group short
    CLOSE_CALL = "close_call"  # another number of groups does nearly as well
    SMALL_GROUP = "small_group"  # a group rests on very few observations
    NARROW_GROUP = "narrow_group"  # a group is as narrow as the rounding of the data allows


@dataclass(frozen=True, repr=False, eq=False)
class Finding:
    data: Observations  # all the rows
    fit: Candidate  # on the rows that are kept
    check: Check
    candidates: list[Candidate]  # for K = 1, 2, …
    asked: int | None  # the number of groups, if it was not left to the data
    keeps_all: bool  # whether strays and piles were to be fitted too
    seed: int
    strays: Integers  # indices of rows
    piles: list[Pile]
    capped: bool  # whether piles were taken for the limits of a scale, which the group runs past
    contest: Contest | None
    test: FitTest
    bounds: Intervals | None = None

    @property
    def components(self) -> int:
        return self.fit.components

    @property
    def log_likelihood(self) -> float:
        return self.fit.log_likelihood

    @property
    def final(self) -> Any:
        return self._record(self.fit.theta)

    @property
    def low(self) -> Any:
        return None if self.bounds is None else self._record(self.bounds.low)

    @property
    def high(self) -> Any:
        return None if self.bounds is None else self._record(self.bounds.high)

    def _record(self, theta: Floats) -> Any:
        return self.fit.family.forms[0].unpack(theta)

    @property
    def groups(self) -> Integers:
        """Each row's most likely group, counted from 0; -1 for a row set aside."""
        return self._memberships[0]

    @property
    def probabilities(self) -> Floats:
        """The chance that each row is in that group; 0 for a row set aside."""
        return self._memberships[1]

    @cached_property
    def aside(self) -> Integers:
        return np.unique(np.concatenate([self.strays, *(pile.rows for pile in self.piles)]))

    @cached_property
    def _memberships(self) -> tuple[Integers, Floats]:
        groups, chances = likeliest(self.fit.family.like(self.data), self.fit.theta)
        groups[self.aside], chances[self.aside] = -1, 0
        return groups, chances

    @property
    def runner_up(self) -> Candidate | None:
        """The best of the other numbers of groups that such data can fix."""
        others = [c for c in self.candidates if c is not self.fit and not c.family.underdetermined]
        return min(others, key=lambda c: c.bic - self._lead_needed(c), default=None)

    def _lead_needed(self, other: Candidate) -> float:
        """Claiming a group takes strong evidence. Leaving one out takes less."""
        return STRONG if other.components < self.components else _SLIGHT

    @cached_property
    def doubts(self) -> tuple[Doubt, ...]:
        """The gravest first. Empty if the finding can be defended."""
        return tuple(self._doubts())

    def _doubts(self) -> Iterator[Doubt]:
        family, theta, other = self.fit.family, self.fit.theta[..., None], self.runner_up
        hidden = (other is None and not family.unbounded) or not self.check.could_show_groups()
        if family.underdetermined or (self.components == 1 and hidden):
            yield Doubt.UNDETERMINED
            if self.components > 1:
                return
        lead = np.inf if other is None else other.bic - self.fit.bic
        if has_twins(family, theta)[0] or unused(family, theta).any():
            yield Doubt.TOO_MANY
            return
        if other is not None and lead <= -STRONG:
            yield Doubt.TOO_MANY if other.components < self.components else Doubt.TOO_FEW
        if self.test.failed:
            yield Doubt.MISFIT
        if self.contest and self.contest.close and lead > -STRONG:
            yield Doubt.ONE_POPULATION
        if not self.capped and self.piles and self.check.uncapped(self.piles):
            yield Doubt.CUT_OFF
        if other is not None and -STRONG < lead < self._lead_needed(other):
            yield Doubt.CLOSE_CALL
        enough = _FEWEST_TO_TELL if self.components == 1 else _FEW + family.data.width * 2 * family.unbounded
        if self.fit.sizes.min() < enough:
            yield Doubt.SMALL_GROUP
        elif self.components > 1 and len(self.narrow):
            yield Doubt.NARROW_GROUP

    @cached_property
    def narrow(self) -> Integers:
        """The groups that would narrow further if the data's resolution let them."""
        free = next_theta(self.fit.family, self.fit.theta)[..., None]
        restrained = free.copy()
        self.check.restrain(restrained)
        return np.flatnonzero((restrained != free).any(axis=0))

    @property
    def rejected(self) -> bool:
        """Whether the groups are so wrong, or so loosely fixed, that their estimates would mislead."""
        grave = {Doubt.TOO_MANY, Doubt.TOO_FEW, Doubt.MISFIT}
        return self.fit.family.underdetermined or not grave.isdisjoint(self.doubts)

    def with_intervals(self, progress: Progress = unwatched) -> Self:
        if self.rejected:
            return self
        return replace(self, bounds=intervals(self.fit, self.check.restrain, self.seed, progress))

    def __repr__(self) -> str:
        doubts = tuple(doubt.value for doubt in self.doubts)
        return f"Finding(components={self.components}, final={self.final}, doubts={doubts})"


def find(
    single: Family,
    components: int | None = None,
    seed: int = 0,
    set_aside: bool = True,
    progress: Progress = unwatched,
) -> Finding:
    """The finding, as yet without intervals, on the data of a family with one component."""
    data, least = single.data, 1 if components is None else components
    type(single)(data, least, (), single.shared_variance)  # refuses a number that the data cannot take
    searching, strays, capped = part_of(progress, 0, 0.7), np.zeros(0, np.int64), False
    piles, rest, unpiled = _without_piles(single) if set_aside else ([], strays, single)
    if set_aside:
        found, far = without_strays(unpiled, least, seed, searching)
        strays = rest[far]
    else:
        found = search(single, check_of(single), least, seed, searching)
    if piles and least == 1 and (whole := _one_capped_group(found, piles, seed)):
        found, capped = whole, True
    candidates, best = list(found.candidates), suggestion(found.candidates)
    if least > len(candidates):
        raise InputError("too_few_left", k=least, n=len(candidates))
    place = (components or best.components) - 1
    contest = found.contest if candidates[place] is best else against_rival(candidates[place], found.check)
    fit = candidates[place] = polished(candidates[place], found.check, part_of(progress, 0.7, 0.8))
    test = simulated_fit(fit, found.check, seed, part_of(progress, 0.8, 1))
    return Finding(
        data,
        fit,
        found.check,
        candidates,
        components,
        not set_aside,
        seed,
        strays,
        piles,
        capped,
        contest,
        test,
    )


def _without_piles(single: Family) -> tuple[list[Pile], Integers, Family]:
    """The piles, the other rows, and the family on those."""
    data = single.data
    piles, every = check_of(single).piles(), np.arange(len(data))
    if piles:
        rest = np.delete(every, np.concatenate([pile.rows for pile in piles]))
        with suppress(InputError):  # too little would be left
            return piles, rest, single.like(part(data, rest))
    return [], every, single


def _one_capped_group(found: Search, piles: list[Pile], seed: int) -> Search | None:
    """A group cut off by the end of a scale looks lopsided, or like two. Is it one, if it may run on?"""
    data = found.check.uncapped(piles)
    if data is None:
        return None
    whole = search(found.candidates[0].family.like(data), found.check.on(data), 1, seed, unwatched)
    best = suggestion(whole.candidates)
    plain = best.components == 1 and not (whole.contest and whole.contest.close)
    return whole if plain and not simulated_fit(best, whole.check, seed).failed else None
