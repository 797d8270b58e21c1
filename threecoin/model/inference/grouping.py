"""From components to groups: those that no valley of the density parts are one group (Hennig 2010).

Real kinds can also overlap with no valley. That finer reading counts only where it beats the rival.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from threecoin.model.engine.logs import quietly
from threecoin.model.engine.sweep import next_theta
from threecoin.model.errors import InputError
from threecoin.model.families.gaussians import GaussianFamily
from threecoin.model.families.parameters import WEIGHT
from threecoin.model.inference.candidates import (
    NO_DIFFERENCE,
    STRONG,
    Candidate,
    has_rows_for_covariances,
    polished,
)
from threecoin.model.inference.checks.base import Check
from threecoin.model.inference.checks.values import ValuesCheck
from threecoin.model.inference.covariances import Covariance
from threecoin.model.inference.fit_check import CHECKED, against_rival
from threecoin.model.inference.samples import part, random_sample, responsibilities_of
from threecoin.model.inference.valleys import Line, Saddle, chance_of_valley, saddles
from threecoin.model.observations import Flags, Floats, Integers, Values

VALLEY = 0.5  # of the lower peak
VALLEY_LEVEL = 0.005  # the most that a valley's chance may be
_SUGGESTIVE, _A_DRAW = 0.1, -4  # a chance, and a lead in BIC that one parameter fewer would make up
_A_HINT = 0.35  # the chance of a dip that the rows lean towards. Bell curves ripple along any ledge
_TAIL = 0.2  # of the observations of two kinds
_DEEP, _PLAIN = 0.25, 1e-6  # the depth and the chance of a valley that no rival can explain away
_BENT = 0.7  # how full the middle of an even arc can look, beside its ends, once it is projected
_DIP = 0.97  # anything lower than this makes two peaks
_AT_THE_SADDLE = 0.1  # of its density, which makes a third component part of the valley


@dataclass(frozen=True, eq=False)
class Grouping:
    """Ways to join the components. Each gives every component the number of its group, counted from 0."""

    apart: Integers  # by the valleys that the rows bear out
    finer: Integers  # and by the overlapping kinds that beat the rival
    finest: Integers  # and by those that do not
    plain: bool  # whether every valley is deep and beyond doubt


def count_of(labels: Integers) -> int:
    return int(labels.max()) + 1


def _numbered(labels: Integers) -> Integers:
    """From 0, in the order of their first components."""
    return np.unique((labels[:, None] == labels).argmax(axis=1), return_inverse=True)[1]


@quietly
def grouped(fit: Candidate, check: Check, seed: int = 0) -> Grouping:
    alone = np.arange(fit.components)
    if fit.components == 1:
        return Grouping(alone, alone, alone, False)
    density, kinds = Density(fit, check, seed), _numbered(check.kinds(fit.theta))
    if not fit.family.unbounded:
        # Components of a fixed width are hard to fake, if each of them proves to be a group.
        grouping = _grouping(density, kinds, lenient=True)
        if (grouping.finer == kinds).all():
            return grouping
    return _grouping(density, kinds, lenient=False)


def _grouping(density: "Density", kinds: Integers, lenient: bool) -> Grouping:
    """If `lenient`, a valley with too few rows to show it counts where its sides draw with the rival."""
    family, plain = density.fit.family, dict[tuple[int, int], bool]()
    answers = family.data.width > 1 and not family.unbounded
    # Those who give every answer one way pile up at the end of a scale, and so make a shallow valley.
    highest = _DEEP if answers and not lenient else VALLEY

    def is_valley(saddle: Saddle, sides: Flags, depth: float) -> bool:
        chance = density.chance(saddle, sides, depth) if depth <= highest else 1
        plain[saddle.first, saddle.second] = depth <= _DEEP and chance <= _PLAIN
        return chance <= VALLEY_LEVEL or (
            lenient and chance <= _SUGGESTIVE and density.lead(sides) >= _A_DRAW
        )

    peaked = density.joined(kinds, lambda saddle, sides, depth: depth < _DIP)
    apart = finer = finest = density.joined(peaked, is_valley)
    # A component with no peak of its own only shapes another, unless short rows blur all of them.
    if family.unbounded or (apart.any() and not answers):
        kinds = peaked
    margin = NO_DIFFERENCE if count_of(kinds) == 2 else STRONG  # among many, some win by chance
    for group in range(count_of(apart)):
        members = apart == group
        if (
            len(set(kinds[members])) > 1
            and (lead := density.lead_of_kinds(members, kinds, margin)) is not None
        ):
            finest = np.where(members, len(apart) + kinds, finest)
            finer = np.where(members & (lead >= margin), finest, finer)
    valleys = [sure for (i, j), sure in plain.items() if apart[i] != apart[j]]
    return Grouping(apart, _numbered(finer), _numbered(finest), bool(valleys) and all(valleys))


class Density:
    """A fit as normal components, with a sample of the rows in the same coordinates."""

    def __init__(self, fit: Candidate, check: Check, seed: int) -> None:
        self.fit, self.random = fit, np.random.default_rng(seed)
        data = random_sample(fit.family.data, CHECKED, self.random)
        self.claims = responsibilities_of(data, fit.family, fit.theta)
        self.drawn = self.random.multinomial(data.count, self.claims)  # a component for each observation
        self.check = check.on(data).completed(fit.theta, self.drawn.argmax(axis=1), self.random)
        theta, shared = fit.theta, fit.family.shared_variance
        if fit.diagonal and has_rows_for_covariances(fit):  # upright ellipses climb a slope in steps
            theta, shared = next_theta(fit.under(Covariance()).family, theta), False
            check.restrain(theta[..., None])
        self.normals = self.check.as_normals(theta)
        self.x, self.cells = self.check.coordinates(theta, self.drawn.argmax(axis=1), self.random)
        self.peaks = self.normals.log_density(self.normals.means)
        self.saddles = saddles(self.normals)
        self.may_bend = fit.family.unbounded and self.x.shape[1] > 1 and not shared

    def joined(self, labels: Integers, parts: Callable[[Saddle, Flags, float], bool]) -> Integers:
        """Join across each saddle, from the highest down, unless it `parts` its two sides.

        Its depth is taken against the lower side's peak, so a low bridge joins one side and not both.
        """
        labels, parted = labels.copy(), list[Saddle]()
        for saddle in self.saddles:
            ends = {labels[saddle.first], labels[saddle.second]}
            if len(ends) == 1 or any({labels[s.first], labels[s.second]} == ends for s in parted):
                continue
            sides = np.isin(labels, list(ends))
            depth = np.exp(saddle.log_density - min(self.peaks[labels == end].max() for end in ends))
            if parts(saddle, sides, float(depth)):
                parted.append(saddle)
            else:
                labels[sides] = min(ends)
        return _numbered(labels)

    def _line(self, saddle: Saddle, count: Floats) -> Line:
        return Line(self.x @ saddle.direction, np.abs(self.cells * saddle.direction).max(axis=1), count)

    def _around(self, saddle: Saddle) -> Flags:
        terms = self.normals.log_terms(saddle.x[None])[:, 0]
        near = terms - saddle.log_density > np.log(_AT_THE_SADDLE)
        near[[saddle.first, saddle.second]] = True
        return near

    def chance(self, saddle: Saddle, sides: Flags, depth: float) -> float:
        """Of the valley at a saddle, by the rows around it.

        A bent cloud has false valleys when all of it is projected, so that is done only for a deep one.
        """
        near, whole = self._around(saddle), self.x.shape[1] == 1 or depth <= _DEEP
        low, high = self.normals.means[[saddle.first, saddle.second]] @ saddle.direction
        if low >= high:  # two components in one place have no valley between them
            return 1.0
        return min(
            chance_of_valley(
                self._line(saddle, self.claims @ chosen * self.check.data.count),
                self.normals.among(chosen).along(saddle.direction),
                low,
                high,
                _BENT if self.may_bend else 1,
            )
            for chosen in [near | sides] * whole + [near] * (self.x.shape[1] > 1)
        )

    def lead_of_kinds(self, members: Flags, kinds: Integers, margin: float) -> float | None:
        """By how much the kinds among `members` beat one population, in BIC, on their own rows.

        A long enough chain of components beats any rival, so each two neighbours must beat it too. Points
        do that on the line between them, as a bend is no divide; None says that some do not.
        """
        lead, labels = self.lead(members), kinds.copy()
        for saddle in self.saddles:
            ends = [saddle.first, saddle.second]
            if members[ends].all() and labels[ends[0]] != labels[ends[1]]:
                labels[labels == labels[ends[0]]] = labels[ends[1]]
                pair = np.isin(kinds, kinds[ends])
                if (
                    self._needs_a_dip(pair, kinds == kinds[saddle.first])
                    and self.chance(saddle, pair, 1) > _A_HINT
                ):
                    return None if self.fit.family.unbounded else -np.inf
                if self.fit.family.unbounded and self.x.shape[1] > 1:
                    if self._lead_across(saddle, pair) < margin:
                        return None
                elif (pair != members).any():
                    lead = min(lead, self.lead(pair))
        return lead

    def _needs_a_dip(self, pair: Flags, first: Flags) -> bool:
        """Short rows hide the dip between real coins or rates. But a small one may be a mere tail."""
        share = self.normals.weights[first].sum() / self.normals.weights[pair].sum()
        return self.fit.family.unbounded or (self.x.shape[1] == 1 and not _TAIL < share < 1 - _TAIL)

    def lead(self, chosen: Flags) -> float:
        count, k = self.drawn @ chosen, int(chosen.sum())
        try:
            family = self.fit.family.like(part(self.check.data, count > 0, count[count > 0]), k)
        except InputError:  # too few rows to tell
            return -np.inf
        return _lead(replace(self.fit, family=family, theta=self.fit.theta[:, chosen]), self.check)

    def _lead_across(self, saddle: Saddle, pair: Flags) -> float:
        """The same for the rows of two kinds, projected across the saddle between them."""
        x, width, count = self._line(saddle, self.drawn @ pair.astype(float))
        weights, means, variances = self.normals.among(pair).along(saddle.direction)
        try:
            data = Values((x + width * self.random.uniform(-0.5, 0.5, len(x)))[count > 0], count[count > 0])
            family = GaussianFamily(data, len(weights), (), self.fit.family.shared_variance)
        except InputError:
            return -np.inf
        theta = np.array([weights, means.ravel(), variances.ravel()])
        return _lead(Candidate(family, theta, 0.0), ValuesCheck(data))


def _lead(some: Candidate, check: Check) -> float:
    """Of components that were cut out of a fit, once they are fitted to their own rows."""
    theta, check = some.theta.copy(), check.on(some.family.data)
    theta[WEIGHT] /= theta[WEIGHT].sum()
    contest = against_rival(polished(replace(some, theta=theta), check, most=8), check)
    return np.inf if contest is None else contest[1].lead
