"""The steps from data to a finding."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from threecoin.model.engine.progress import Progress, part_of, unwatched
from threecoin.model.errors import InputError
from threecoin.model.families.base import Family
from threecoin.model.inference.candidates import Candidate, polished, with_own_covariances
from threecoin.model.inference.checks.base import Pile
from threecoin.model.inference.checks.measured import MeasuredCheck
from threecoin.model.inference.doubts import Evidence
from threecoin.model.inference.fit_check import Contest, against_rival, simulated_fit
from threecoin.model.inference.grouping import Grouping, count_of, grouped
from threecoin.model.inference.intervals import Groups
from threecoin.model.inference.logarithms import Columns, check_positive, columns_named, logged, unrounded
from threecoin.model.inference.result import Finding
from threecoin.model.inference.samples import part
from threecoin.model.inference.strays import Search, search, without_strays
from threecoin.model.observations import Integers
from threecoin.model.registry import check_of
from threecoin.model.starts.labels import ordered

_BEFORE_JOINING = 20  # cycles
_HOPELESS = -10  # a lead in BIC, below which overlapping kinds are not worth reporting


def find(
    single: Family,
    components: int | None = None,
    seed: int = 0,
    set_aside: bool = True,
    progress: Progress = unwatched,
    logarithms: Columns = (),
) -> Finding:
    """The finding, as yet without intervals, on the data of a family with one component."""
    data, least = single.data, 1 if components is None else components
    type(single)(data, least, (), single.shared_variance)  # refuses a number that the data cannot take
    piles, rest, family = _without_piles(single) if set_aside else ([], np.arange(len(data)), single)
    unpiled = check_of(family)
    found, strays = _searched(single, family, rest, logarithms, least, seed, set_aside, progress)
    kept = check_of(family.like(part(data, np.setdiff1d(rest, strays)))) if piles and len(strays) else unpiled
    cut_off, capped = any(map(kept.side_of_scale, piles)), False
    if cut_off and least == 1 and not logarithms and (whole := _one_capped_group(found, piles, seed)):
        found, cut_off, capped = whole, False, True
    if least > len(found.candidates):
        raise InputError("too_few_left", k=least, n=len(found.candidates))
    groups, evidence = _judged(found, components, single.shared_variance, seed, part_of(progress, 0.7, 1))
    groups = _in_rising_order(replace(groups, logarithms=logarithms))
    evidence = replace(evidence, cut_off=cut_off)
    return Finding(data, groups, evidence, components, not set_aside, seed, strays, piles, capped)


def _without_piles(single: Family) -> tuple[list[Pile], Integers, Family]:
    """The piles, the other rows, and the family on those."""
    data = single.data
    piles, every = check_of(single).piles(), np.arange(len(data))
    if piles:
        rest = np.delete(every, np.concatenate([pile.rows for pile in piles]))
        with suppress(InputError):  # too little would be left
            return piles, rest, single.like(part(data, rest))
    return [], every, single


def _searched(
    whole: Family,
    family: Family,
    rows: Integers,
    logarithms: Columns,
    least: int,
    seed: int,
    set_aside: bool,
    progress: Progress,
) -> tuple[Search, Integers]:
    """The search by `family`, which has these `rows` of the `whole` data; and the strays among them."""
    report = part_of(progress, 0, 0.7)
    if logarithms:
        columns_named(whole.data, logarithms)
        check = check_of(family)
        if not isinstance(check, MeasuredCheck):
            raise InputError("logarithms_of_measurements")
        check_positive(whole.data, rows, logarithms)
        data, origins = unrounded(family.data, logarithms, check.steps)
        family, rows = family.like(logged(data, logarithms)), rows[origins]
    if not set_aside:
        return search(family, check_of(family), least, seed, report), rows[:0]
    found, far = without_strays(family, least, seed, report)
    return found, np.unique(rows[far])


def _one_capped_group(found: Search, piles: list[Pile], seed: int) -> Search | None:
    """A group cut off by the end of a scale looks lopsided, or like two. Is it one, if it may run on?"""
    data = found.check.uncapped(piles)
    if data is None:
        return None
    whole = search(found.candidates[0].family.like(data), found.check.on(data), 1, seed, unwatched)
    plain = whole.best.components == 1 and not (whole.rival and whole.rival[1].close)
    return whole if plain and not simulated_fit(whole.best, whole.check, seed).failed else None


def _judged(
    found: Search, asked: int | None, shared_variance: bool, seed: int, progress: Progress
) -> tuple[Groups, Evidence]:
    """The groups that the data choose. If another number is `asked` for, the best fit with so many."""
    check, candidates = found.check, list(found.candidates)

    def judge(index: int, suggested: int | None) -> tuple[Groups, Evidence]:
        chosen = candidates[index] = polished(candidates[index], check, progress, most=_BEFORE_JOINING)
        grouping = grouped(chosen, check, seed)
        settled = grouping.plain and not suggested and (grouping.finer == grouping.apart).all()
        rival = None if settled else against_rival(chosen, check)
        contest = rival[1] if rival else None
        labels = np.arange(index + 1) if suggested else _reported(chosen, grouping, contest)
        fit = chosen
        if count_of(labels) == chosen.components:
            fit = polished(chosen if shared_variance else with_own_covariances(chosen, check), check)
        test = simulated_fit(fit, check, seed, progress)
        if (
            test.failed
            and not suggested
            and count_of(grouping.apart) > 1
            and (labels != grouping.apart).any()
        ):
            fit, labels = chosen, grouping.apart  # the finer reading rests on the fit, and the valleys do not
        evidence = Evidence(candidates, chosen, suggested or count_of(labels), grouping, contest, test, False)
        return Groups(fit, labels, check, shared_variance), evidence

    groups, evidence = judge(found.best.components - 1, None)
    return (groups, evidence) if asked in (None, evidence.suggested) else judge(asked - 1, evidence.suggested)


def _reported(fit: Candidate, grouping: Grouping, contest: Contest | None) -> Integers:
    """Where nothing stands apart, overlapping kinds are still given, in doubt, unless they are hopeless."""
    # A class of answers pays for so many parameters that its BIC says little about that.
    hopeless = contest and contest.lead < _HOPELESS and (fit.family.unbounded or fit.family.data.width == 1)
    return grouping.finer if count_of(grouping.finer) > 1 or hopeless else grouping.finest


def _in_rising_order(groups: Groups) -> Groups:
    theta = groups.theta[..., None]
    rising = ordered(groups.family, theta)[..., 0]
    rank = np.lexsort(rising)[np.argsort(np.lexsort(theta[..., 0]))]
    return replace(groups, labels=rank[groups.labels])
