"""Every reason to doubt a finding."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from threecoin.model.families.parameters import WEIGHT
from threecoin.model.inference.candidates import NO_DIFFERENCE, STRONG, Candidate, suggestion
from threecoin.model.inference.fit_check import Contest, FitTest
from threecoin.model.inference.grouping import Grouping, count_of
from threecoin.model.inference.intervals import Groups
from threecoin.model.observations import Floats, Integers
from threecoin.model.starts.redundant import has_twins, unused

_FEW = 2.5  # observations in a group, besides those that its widths take
_FEWEST_TO_TELL = 10  # observations, below which one group proves nothing
_GAIN_OF_A_SPLIT = np.log(10 / 4)  # in BIC, for each row of two halves six standard deviations apart
_ZEROS = 3  # expected: fewer would leave none one time in twenty


class Doubt(StrEnum):
    UNDETERMINED = "undetermined"  # such data cannot tell so many groups apart, however many rows there are
    TOO_MANY = "too_many"  # fewer groups than were asked for do clearly better
    TOO_FEW = "too_few"  # more do
    NO_ZEROS = "no_zeros"  # counts lack the zeros that the fit expects
    MISFIT = "misfit"  # data simulated from the fit do not look like the data, and the groups rest on it
    ONE_POPULATION = "one_population"  # one smoothly spread or skewed population does as well
    OVERLAP = "overlap"  # some of the groups do not stand apart
    CUT_OFF = "cut_off"  # a pile ends the scale, and so cuts some group short
    CLOSE_CALL = "close_call"  # another number of groups does nearly as well
    SMALL_GROUP = "small_group"  # a group rests on very few observations
    NARROW_GROUP = "narrow_group"  # a group is as narrow as the rounding of the data allows


@dataclass(frozen=True, eq=False)
class Evidence:
    candidates: list[Candidate]  # for K = 1, 2, …
    chosen: Candidate  # among them
    suggested: int  # the number of groups that the data choose
    grouping: Grouping  # of the chosen one's components
    contest: Contest | None
    test: FitTest
    cut_off: bool

    def close_call(self, groups: int) -> int | None:
        """Another number of groups that does nearly as well. Claiming a group takes strong evidence.

        Several groups are a least number, so only one group is held against more.
        """
        others = [c for c in self.candidates if not c.family.underdetermined]
        fewer = [c for c in others if c.components < groups and c.bic < self.chosen.bic + STRONG]
        if fewer:
            return suggestion(fewer).components
        if self.suggested > groups:
            return self.suggested
        more = [c for c in others[1:] if c.bic < self.chosen.bic + NO_DIFFERENCE]
        return suggestion(more).components if more and self.chosen.components == 1 else None


def doubts_about(groups: Groups, evidence: Evidence) -> Iterator[Doubt]:
    fit, check, k = groups.fit, groups.check, groups.family.components
    family, theta, grouping = fit.family, fit.theta[..., None], evidence.grouping
    tried_more = any(not c.family.underdetermined for c in evidence.candidates[1:])
    hidden = (not tried_more and not family.unbounded) or not check.could_show_groups()
    if family.underdetermined or (k == 1 and hidden):
        yield Doubt.UNDETERMINED
        if k > 1:
            return
    if k == fit.components and (has_twins(family, theta)[0] or unused(family, theta).any()):
        yield Doubt.TOO_MANY
        return
    best = suggestion(evidence.candidates)
    wrong_number = evidence.chosen.bic >= best.bic + STRONG and not evidence.suggested < k < best.components
    if wrong_number:
        yield Doubt.TOO_MANY if evidence.suggested < k else Doubt.TOO_FEW
    if check.missing_zeros(fit.theta) >= _ZEROS:
        yield Doubt.NO_ZEROS
    parted = 1 < k == count_of(grouping.apart)
    if evidence.test.failed and (wrong_number or not parted):
        yield Doubt.MISFIT
    if not wrong_number:
        rival_will_do = evidence.contest is not None and evidence.contest.close
        if k == 1 and fit.components > 1:
            rival_will_do = fit.components > 2 or len(check.redundant(fit.theta, groups.labels)) != 2
        elif parted:  # the rows have shown the valleys, so the rival must do more than draw
            rival_will_do = not grouping.plain and (evidence.contest or Contest(0, 0, False)).lead < -STRONG
        if rival_will_do:
            yield Doubt.ONE_POPULATION
        elif min(count_of(grouping.finer), evidence.suggested) < k:
            yield Doubt.OVERLAP
    if evidence.cut_off:
        yield Doubt.CUT_OFF
    if not wrong_number and evidence.close_call(k):
        yield Doubt.CLOSE_CALL
    if sizes_of(groups).min() < _enough(groups):
        yield Doubt.SMALL_GROUP
    elif k > 1 and len(narrow_ones(groups)):
        yield Doubt.NARROW_GROUP


def sizes_of(groups: Groups) -> Floats:
    return groups.theta[WEIGHT] * groups.fit.family.data.size


def _enough(groups: Groups) -> float:
    """The fewest observations that a group may rest on."""
    fit, family = groups.fit, groups.fit.family
    columns = family.data.width * family.unbounded
    if groups.family.components > 1:
        return _FEW + 2 * (columns if fit.covariance == (False, False) else min(columns, 1))
    # BIC should be able to pay twice over for a second group that is plainly there.
    return max(
        _FEWEST_TO_TELL, 2 * (columns + 1) * np.log(family.data.size) / _GAIN_OF_A_SPLIT * bool(columns)
    )


def narrow_ones(groups: Groups) -> Integers:
    """The groups that would narrow further if the data's resolution let them."""
    free = groups.moments(groups.fit.family, groups.fit.theta[..., None])
    return groups.check.too_narrow(groups.check.joined(free, groups.labels)[..., 0])
