"""Each of an M-step's results as one sum over the rows divided by another, for checking it by hand."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from functools import singledispatch

import numpy as np

from threecoin.model.engine.progress import Progress, unwatched
from threecoin.model.engine.sweep import responsibilities
from threecoin.model.families.base import Family
from threecoin.model.families.blanks import completed_by
from threecoin.model.families.coins import CoinFamily
from threecoin.model.families.gaussians import MEAN, GaussianFamily
from threecoin.model.families.latent_classes import LatentClassFamily
from threecoin.model.families.multivariate import MultivariateFamily
from threecoin.model.families.parameters import WEIGHT
from threecoin.model.families.poissons import PoissonFamily
from threecoin.model.observations import Floats

_NUMBERS_AT_A_TIME = 200_000

# From a family's columns and a component: what each row brings to the sums above and below the line.
Brings = Callable[[Floats, int], tuple[Floats | float, Floats | float]]


class Estimated(StrEnum):
    WEIGHT = "weight"
    CHANCE = "chance"
    RATE = "rate"
    MEAN = "mean"
    VARIANCE = "variance"
    ANSWER = (
        "answer"  # a class's chance of a yes to one question, or of the answer in the second of `columns`
    )
    CENTRE = "centre"  # one column of a mean vector
    COVARIANCE = "covariance"


Recipe = tuple[Estimated, tuple[int, ...], Brings]


@dataclass(frozen=True)
class Update:
    family: Family
    component: int
    pooled: bool  # whether all components add to its sums
    kind: Estimated
    columns: tuple[int, ...]  # of the data, where they have several
    brings: Brings

    def terms(self, rows: slice, shares: Floats, theta: Floats | None = None) -> Floats:
        """(2, rows): above and below the line, for these rows with these responsibilities, (rows, K).

        Blank cells count as what `theta` expects there.
        """
        columns, terms = self.family.input_columns(rows), np.zeros((2, len(shares)))
        filled = completed_by(theta, columns) if self.family.fills_blanks and theta is not None else None
        for k in range(self.family.components) if self.pooled else [self.component]:
            above, below = self.brings(columns if filled is None else filled.points[k], k)
            if filled is not None and self.kind == Estimated.COVARIANCE:
                above = above + filled.covariances(*self.columns)[k]
            terms += shares[:, k] * above, shares[:, k] * below
        if self.kind == Estimated.WEIGHT:
            terms[1] = 1
        return terms * self.family.data.count[rows]

    def sums(self, theta: Floats, progress: Progress = unwatched) -> Floats:
        """Of `terms` over all rows, with the responsibilities that `theta` gives."""
        family, n, sums = self.family, len(self.family.data), np.zeros(2)
        length = _NUMBERS_AT_A_TIME // family.breadth
        for first in range(0, n, length):
            progress(first / n)
            rows = slice(first, first + length)
            shares = responsibilities(family, theta, family.input_columns(rows))
            sums += self.terms(rows, shares, theta).sum(axis=1)
        return sums


def update_of(family: Family, improved: Floats, slot: int, component: int) -> Update:
    """A spread is taken about the new mean, which `improved` holds."""
    recipe = (
        (Estimated.WEIGHT, (), lambda y, k: (1, 1)) if slot == WEIGHT else _recipe(family, improved, slot)
    )
    return Update(family, component, bool(family.shared[slot]), *recipe)


@singledispatch
def _recipe(family: Family, improved: Floats, slot: int) -> Recipe:
    raise NotImplementedError(type(family).__name__)


@_recipe.register
def _coins(family: CoinFamily, improved: Floats, slot: int) -> Recipe:
    return Estimated.CHANCE, (), lambda y, k: (y[0], y[0] + y[1])


@_recipe.register
def _poissons(family: PoissonFamily, improved: Floats, slot: int) -> Recipe:
    return Estimated.RATE, (), lambda y, k: (y[0], y[1])


@_recipe.register
def _gaussians(family: GaussianFamily, improved: Floats, slot: int) -> Recipe:
    if slot == MEAN:
        return Estimated.MEAN, (), lambda y, k: (y[0], 1)
    return Estimated.VARIANCE, (), lambda y, k: ((y[0] - improved[MEAN, k]) ** 2, 1)


@_recipe.register
def _classes(family: LatentClassFamily, improved: Floats, slot: int) -> Recipe:
    form = family.answer_form
    question, answer = int(form.question[slot - 1]), int(form.answer[slot - 1])
    columns = (question,) if family.data.yes_no else (question, answer)
    return Estimated.ANSWER, columns, lambda y, k: (y[slot - 1], y[form.question == question].sum(axis=0))


@_recipe.register
def _points(family: MultivariateFamily, improved: Floats, slot: int) -> Recipe:
    width, mean = family.data.width, improved[1:]
    if slot <= width:
        return Estimated.CENTRE, (slot - 1,), lambda y, k: (y[slot - 1], 1)
    d, e = sorted(divmod(slot - 1 - width, width))
    return Estimated.COVARIANCE, (d, e), lambda y, k: ((y[d] - mean[d, k]) * (y[e] - mean[e, k]), 1)
