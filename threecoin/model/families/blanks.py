"""Blank cells in points, as hidden variables (Ghahramani and Jordan 1994).

Given the cells that a row has, a component takes its blanks b to be Gaussian too. With the precision
P = Σ⁻¹ and d = x − μ, which is 0 at the blanks,

    their covariance is C = (P_bb)⁻¹, and their mean is μ_b − C·(P·d)_b.

Rows with the same blanks share C, and rows with as many blanks are worked out together.
"""

from typing import NamedTuple, Self

import numpy as np

from threecoin.model.engine.blocks import Block
from threecoin.model.engine.logs import quietly
from threecoin.model.families.ellipsoids import Ellipsoids, ellipsoids
from threecoin.model.families.moments import Moments, about_own_means, product_pairs
from threecoin.model.observations import Flags, Floats, Integers

_LOG_2PI_E = np.log(2 * np.pi) + 1


class Patterns(NamedTuple):
    """The rows of a block that have m blanks each, in the order of their patterns."""

    rows: Integers
    columns: Integers  # (m, patterns): which are blank
    of_row: Integers  # each row's pattern
    firsts: Integers  # where each pattern's rows begin


def pattern_keys(blank: Flags) -> Integers:
    """A number for each row of (columns, rows) that sorts it by how many blanks it has, then by which."""
    keys = blank.sum(axis=0, dtype=np.int64)
    for column in blank:
        keys = 2 * keys + column
    return keys


def patterns_of(rows: Block) -> list[Patterns]:
    if not np.isnan(rows.table.min(initial=0)):
        return []
    blank = np.isnan(rows.table)
    keys, found = pattern_keys(blank), []
    order = np.argsort(keys, kind="stable")
    for among in np.split(order, np.flatnonzero(np.diff(keys[order] >> len(blank))) + 1):
        if keys[among[0]]:
            _, firsts, of_row = np.unique(keys[among], return_index=True, return_inverse=True)
            columns = np.nonzero(blank[:, among[firsts]].T)[1].reshape(len(firsts), -1).T
            found.append(Patterns(among, columns, of_row, firsts))
    return found


class Completed(Block):
    """Rows with blanks, and what each of n = K × starts components expects there: the rest of the E-step."""

    def __init__(self, rows: Block, normal: Ellipsoids) -> None:
        super().__init__(rows.table, rows.count)
        self._normal, self._patterns, n = normal, rows.derived(patterns_of), len(normal.means)
        self.points = np.repeat(rows.table[None], n, axis=0)  # (n, D, rows), with each blank at its mean
        self._covariances = []  # for each number of blanks, (n, m, m, patterns)
        entropy = np.zeros((n, rows.table.shape[1]))
        distances = self.points - normal.means[..., None]
        np.copyto(distances, 0, where=np.isnan(rows.table))
        pull = normal.precisions @ distances
        for among, columns, of_row, _ in self._patterns:
            covariance, log_det = _inverse(normal.precisions[:, columns[:, None], columns])
            blank = columns[:, of_row]
            shift = np.einsum("nijr,njr->nir", covariance.take(of_row, axis=-1), pull[:, blank, among])
            self.points[:, blank, among] = normal.means[:, blank] - shift
            entropy[:, among] = 0.5 * (len(columns) * _LOG_2PI_E + log_det)[:, of_row]
            self._covariances.append(covariance)
        self.entropy = entropy.reshape(*normal.shape, -1)

    def squared_distances(self, normal: Ellipsoids) -> Floats:
        """The expectation of (x − μ)ᵀΣ⁻¹(x − μ): its value at the completed point, plus the trace of Σ⁻¹C."""
        distances = normal.directly(self.points)
        for (among, columns, of_row, _), covariance in zip(self._patterns, self._covariances, strict=True):
            if normal is self._normal:
                distances[:, among] += len(columns)
            else:
                traces = (normal.precisions[:, columns[:, None], columns] * covariance).sum(axis=(1, 2))
                distances[:, among] += traces[:, of_row]
        return distances.reshape(*normal.shape, -1)

    def moments(self, gamma: Floats) -> tuple[Floats, Floats]:
        """Each blank counts as its mean, and its covariance C is added to the sum of squares."""
        (n, d, _), shape = self.points.shape, (-1, *gamma.shape[:-1])
        weights, product = self.weighed(gamma).reshape(n, -1), 1 + d + product_pairs(d)[2]
        table, anchor = about_own_means(weights, self.points)
        for (among, columns, _, firsts), covariance in zip(self._patterns, self._covariances, strict=True):
            i, j, _ = product_pairs(len(columns))
            terms = covariance[:, i, j] * np.add.reduceat(weights[:, among], firsts, axis=1)[:, None]
            cells = product[columns[i], columns[j]] * n + np.arange(n)[:, None, None]
            table += np.bincount(cells.ravel(), terms.ravel(), table.size).reshape(table.shape)
        return table.reshape(shape), anchor.reshape(shape)

    def covariances(self, first: int, second: int) -> Floats:
        """(n, rows): C between two columns, which is 0 unless both are blank."""
        found = np.zeros(self.points.shape[::2])
        for (among, columns, of_row, _), covariance in zip(self._patterns, self._covariances, strict=True):
            wanted = (columns == first)[:, None] & (columns == second)
            found[:, among] = (covariance * wanted).sum(axis=(1, 2))[:, of_row]
        return found


def squared_distances(normal: Ellipsoids, rows: Block) -> Floats:
    return rows.squared_distances(normal) if isinstance(rows, Completed) else normal.squared_distances(rows)


class ExpectedMoments(Moments):
    @classmethod
    def of(cls, gamma: Floats, rows: Block) -> Self:
        return cls(*rows.moments(gamma)) if isinstance(rows, Completed) else super().of(gamma, rows)


@quietly
def completed_by(theta: Floats, columns: Floats) -> Completed:
    """Any rows, given as (columns, rows), as the components of one theta complete them."""
    return Completed(Block(columns), ellipsoids(theta[..., None]))


def _inverse(matrices: Floats) -> tuple[Floats, Floats]:
    """Of positive definite (n, m, m, patterns), by Gauss–Jordan elimination; and its log determinant.

    LAPACK takes longer to be called than to invert so small a matrix.
    """
    inverse, log_det = matrices.copy(), np.zeros(matrices.shape[::3])
    for i in range(matrices.shape[1]):
        pivot = np.maximum(inverse[:, i, i], 1e-16 * matrices[:, i, i])
        ratios = inverse[:, i] / pivot[:, None]
        inverse -= ratios[:, :, None] * inverse[:, None, i]
        inverse[:, i] = inverse[:, :, i] = ratios
        inverse[:, i, i] = -1 / pivot
        log_det -= np.log(pivot)
    return -inverse, log_det
