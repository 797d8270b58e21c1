"""Setting aside the rows that belong to no group, so that they bend none.

A far row can hide by widening a group, or by being one. So the suspects are left out of a first fit, and
whichever that fit explains are put back.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from threecoin.model.engine.progress import Progress, part_of
from threecoin.model.engine.sweep import likeliest
from threecoin.model.errors import InputError
from threecoin.model.families.base import Family
from threecoin.model.inference.candidates import Candidate, suggestion, with_own_covariances
from threecoin.model.inference.checks.base import Check, Rival
from threecoin.model.inference.fit_check import Contest, against_rival
from threecoin.model.inference.samples import part
from threecoin.model.inference.sizes import compare_sizes
from threecoin.model.observations import Flags, Integers
from threecoin.model.registry import check_of

FALSE_ALARM = 0.005  # the chance that clean data lose a row
_NO_GROUP = 2.5  # observations
_A_GROUP, _WIDER = 5, 5  # so many far rows are a group, unless it is so many times as wide as any other
_MOST_STRAYS = 20
_ROUNDS = 4


@dataclass(frozen=True)
class Search:
    """Every K on some of the rows."""

    check: Check
    candidates: list[Candidate]

    @cached_property
    def best(self) -> Candidate:
        return suggestion(self.candidates)

    @cached_property
    def rival(self) -> tuple[Rival, Contest] | None:
        return against_rival(self.best, self.check)


def search(
    single: Family, check: Check, least: int, seed: int, progress: Progress, earlier: Search | None = None
) -> Search:
    candidates = compare_sizes(single, check, least, seed, progress, earlier.candidates if earlier else ())
    return Search(check, candidates)


def without_strays(single: Family, least: int, seed: int, progress: Progress) -> tuple[Search, Flags]:
    """The search on the rows that are kept, and which rows are strays."""
    data, everything = single.data, check_of(single)
    if not everything.has_strays:
        return search(single, everything, least, seed, progress), np.zeros(len(data), dtype=bool)
    # More than so many are a small group, or a long tail.
    most = max(min(data.size // 10, _MOST_STRAYS), int(data.size >= 5))
    searches: dict[bytes, Search] = {}

    def without(rows: Flags) -> Search:
        key = np.flatnonzero(rows).tobytes()
        if key not in searches:
            kept = single.like(part(data, ~rows) if rows.any() else data)
            report = part_of(progress, 1 - 0.4 ** len(searches), 1 - 0.4 ** (len(searches) + 1))
            earlier = next(reversed(searches.values()), None)
            searches[key] = search(kept, check_of(kept), least, seed, report, earlier)
        return searches[key]

    none = np.zeros(len(data), dtype=bool)
    try:
        suspects = everything.loners(most) if most else none
        suspects = _with_lone_groups(without(suspects), single, suspects, most)
        for _ in range(_ROUNDS):
            strays = _unexplained(without(suspects), everything, most)
            if (strays == suspects).all():
                break
            suspects = strays
        if data.count[suspects].sum() >= _A_GROUP and _are_a_group(without(suspects), without(none), most):
            return without(none), none
        return without(suspects), suspects
    except InputError:  # too little would be left
        return without(none), none


def _with_lone_groups(found: Search, single: Family, suspects: Flags, most: int) -> Flags:
    """The `suspects`, and the rows of any group that has only one or two."""
    best, data = found.best, single.data
    lone = np.flatnonzero(best.sizes < _NO_GROUP)
    if len(lone) == 0:
        return suspects
    more = suspects | np.isin(likeliest(best.family.like(data), best.theta)[0], lone) & (data.count > 0)
    return more if data.count[more].sum() <= most else suspects


def _are_a_group(trimmed: Search, whole: Search, most: int) -> bool:
    """Whether the rows that `trimmed` lacks lie together, and make a group like the others in `whole`."""
    fewer, more = trimmed.best, whole.best
    if more.components <= fewer.components or more.sizes.min() < _A_GROUP - 0.5:
        return False
    places = slice(1, 1 + more.family.data.width)
    before, after = (fit.family.units(fit.theta[..., None])[places].max(axis=1) for fit in (fewer, more))
    return bool((after <= _WIDER * before).all()) and not _unexplained(whole, whole.check, most).any()


def _unexplained(found: Search, everything: Check, most: int) -> Flags:
    """The rows that the groups make too unlikely, and so does one smooth population if it fits as well."""
    data, level = everything.data, FALSE_ALARM / everything.data.size
    tails = everything.tails(found.best.theta)
    if any(found.best.covariance) and (tails < level).any():  # a group may be wider than BIC has held it
        tails = np.maximum(tails, everything.tails(with_own_covariances(found.best, found.check).theta))
    far: Integers = np.flatnonzero((tails < level) & (data.count > 0))
    far = far[np.argsort(tails[far], kind="stable")]
    far = far[data.count[far].cumsum() <= most]
    if len(far) and found.rival and found.rival[1].close:
        far = far[found.rival[0].tails(part(data, far)) < level]
    strays = np.zeros(len(data), dtype=bool)
    strays[far] = True
    return strays
