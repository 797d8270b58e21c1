"""What the checks of values and of points share: their components are normal, and their numbers rounded."""

from abc import ABC
from typing import Any

import numpy as np

from threecoin.model.families.base import Family
from threecoin.model.families.ellipsoids import joined, split
from threecoin.model.inference.checks.base import Check, Pile
from threecoin.model.inference.covariances import Covariance, split_starts, whitened_starts
from threecoin.model.inference.samples import responsibilities_of
from threecoin.model.inference.valleys import Normals
from threecoin.model.observations import Floats, Integers


class MeasuredCheck(Check, ABC):
    data: Any
    steps: Floats  # that each column was rounded to

    @property
    def table(self) -> Floats:
        """(rows, columns)."""
        return self.data.x.reshape(len(self.data), -1)

    def covariances(self, family: Family) -> list[Covariance]:
        sharing = [True] if family.shared_variance else [True, False][family.components == 1 :]
        diagonals = [False, True][: self.data.width]
        return [Covariance(shared, diagonal) for diagonal in diagonals for shared in sharing]

    def split_starts(self, family: Family, theta: Floats) -> Floats:
        claims = responsibilities_of(self.data, family, theta)
        return split_starts(theta, self._filled(theta, claims), claims * self.data.count[:, None])

    def whitened_starts(self, family: Family, starts: int, random: np.random.Generator) -> Floats:
        if self.data.width == 1:
            return super().whitened_starts(family, starts, random)
        return whitened_starts(*family.seeds(), self.data.moments[1], family.components, starts, random)

    def _filled(self, theta: Floats, claims: Floats) -> Floats:
        """The table, with any blank at its expected place."""
        return self.table

    def as_normals(self, theta: Floats) -> Normals:
        (weights, means, covariances), (origin, unit) = split(theta), _frame(theta)
        return Normals(weights, (means.T - origin) / unit, covariances.T / np.outer(unit, unit))

    def coordinates(
        self, theta: Floats, hidden: Integers, random: np.random.Generator
    ) -> tuple[Floats, Floats]:
        origin, unit = _frame(theta)
        return (self.table - origin) / unit, (self.steps / unit)[None]

    def joined(self, theta: Floats, labels: Integers) -> Floats:
        """A group's covariance also holds the distances between its components."""
        (_, means, covariances), centres = split(theta), split(super().joined(theta, labels))[1]
        offsets = means - centres[:, labels]
        return super().joined(joined(theta[0], means, covariances + offsets[:, None] * offsets), labels)

    def too_narrow(self, theta: Floats) -> Integers:
        return np.flatnonzero((split(theta)[2].diagonal() <= (self.steps / 2) ** 2).any(axis=1))

    def side_of_scale(self, pile: Pile) -> int:
        x = self.table[self.data.count > 0, pile.column]
        low, high = np.nanmin(x), np.nanmax(x)
        near = max(
            np.sqrt(np.diag(np.atleast_2d(self.data.moments[1]))[pile.column]) / 2,
            1.5 * self.steps[pile.column],
        )
        return int(0 < pile.value - high <= near) - int(0 < low - pile.value <= near)


def _frame(theta: Floats) -> tuple[Floats, Floats]:
    """An origin and a unit for each column, in which the components keep their digits."""
    weights, means, covariances = split(theta)
    return means[:, 0], np.sqrt(weights @ covariances.diagonal())
