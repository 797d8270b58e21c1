"""Covariance matrices, factored once for every block of an iteration.

A squared distance (x − μ)ᵀΣ⁻¹(x − μ) is a linear combination of 1, each xᵢ and each xᵢxⱼ, so one matrix
product gives it for all rows, components and starts. That cancels away the digits of a component that is
narrow for its distance from the data's centre. Such a component takes its distances directly.
"""

from collections import deque
from functools import cache
from math import isqrt
from typing import NamedTuple

import numpy as np

from threecoin.model.engine.blocks import Block, combinations_of
from threecoin.model.families.moments import product_pairs, products_of
from threecoin.model.observations import Floats, Integers

THINNEST = 1e-11  # a column's variance given the others, as a share of its own, below which rounding rules
_FURTHEST = 1e4  # in squared standard deviations: further from the centre, over four digits would cancel
_MOST_REMEMBERED, _FEW = 200_000, 6  # numbers in a theta, and thetas


class Rounding(NamedTuple):
    of_sums: float  # as a share of a column's variance
    of_data: Floats  # the square of each column's last digit


def split(theta: Floats) -> tuple[Floats, Floats, Floats]:
    """Views of theta: the weights, the means as (D, K, …) and the covariances as (D, D, K, …)."""
    d = isqrt(len(theta) - 1)
    return theta[0], theta[1 : 1 + d], theta[1 + d :].reshape(d, d, *theta.shape[1:])


def joined(weights: Floats, means: Floats, covariances: Floats) -> Floats:
    return np.concatenate([weights[None], means, covariances.reshape(-1, *weights.shape)])


def correlation(theta: Floats, first: int, second: int) -> Floats:
    """Of two columns, in each component."""
    covariances = split(theta)[2]
    deviations = np.sqrt(np.abs([covariances[first, first], covariances[second, second]]))
    return (covariances[first, second] / np.maximum(deviations[0] * deviations[1], 1e-300)).clip(-1, 1)


def widened(matrices: Floats, least: Floats) -> Floats:
    """(…, D, D), made no thinner in any direction than the variances `least`, (…, D)."""
    # Rounding can leave a variance below 0, and a covariance beyond what the variances allow.
    variances, diagonal = np.maximum(matrices.diagonal(0, -2, -1), least), np.eye(least.shape[-1])
    most = _outer(np.sqrt(variances))
    matrices = np.where(diagonal, variances[..., None], matrices.clip(-most, most))
    thinnest = np.linalg.eigvalsh(matrices / _outer(np.sqrt(least)))[..., :1]
    return matrices + (least * np.maximum(1 - thinnest, 0))[..., None] * diagonal


def least_eigenvalue(covariances: Floats) -> Floats:
    """Of the correlations of each (…, D, D): above 0 exactly where the matrix is positive definite."""
    deviations = np.sqrt(np.maximum(np.abs(covariances.diagonal(0, -2, -1)), 1e-290))
    most = _outer(deviations)
    return np.linalg.eigvalsh(np.fmax(covariances.clip(-2 * most, 2 * most) / most, -2))[..., 0]


def _outer(vectors: Floats) -> Floats:
    return vectors[..., None] * vectors[..., None, :]


class Ellipsoids:
    """Of every component and start of a theta, on one flat axis."""

    def __init__(self, theta: Floats) -> None:
        self.shape = theta.shape[1:]
        _, means, covariances = split(theta.reshape(len(theta), -1))
        self.means, self.covariances = means.T, covariances.T
        self.variances = self.covariances.diagonal(0, 1, 2)
        try:
            lower = np.linalg.cholesky(self.covariances)
        except np.linalg.LinAlgError:
            self.variances = np.abs(self.variances)
            least = np.maximum(THINNEST / 100 * self.variances, 1e-290)
            lower = np.linalg.cholesky(widened(self.covariances, least))
        # An upper triangle is inverted without pivoting, so the columns' units do not matter.
        self._whiten = np.linalg.inv(lower.mT)
        self.precisions = self._whiten @ self._whiten.mT
        self.sharpness = self.precisions.diagonal(0, 1, 2)  # 1 / each column's variance given the others
        self.log_det = 2 * np.log(lower.diagonal(0, 1, 2)).sum(axis=1).reshape(self.shape)
        self._expansion: tuple[Floats, Floats, Integers] | None = None
        self._any_flat: tuple[Rounding, bool] | None = None

    def squared_distances(self, rows: Block) -> Floats:
        """(x − μ)ᵀΣ⁻¹(x − μ), as (K, starts, rows)."""
        (centre, products, _), expansion = rows.derived(products_of), self._expansion
        if expansion is None or expansion[0] is not centre:
            expansion = self._expansion = centre, *self._expanded(centre.ravel())
        _, coefficients, far = expansion
        distances = combinations_of(products, coefficients)
        if len(far):
            distances[far] = self.directly(rows.table, far)
        return distances.reshape(*self.shape, -1)

    def directly(self, points: Floats, which: Integers | slice = slice(None)) -> Floats:
        """The same as (n, rows), for points of ([n,] D, rows)."""
        whitened = self._whiten[which].mT @ (points - self.means[which, :, None])
        return np.einsum("kdr,kdr->kr", whitened, whitened)

    def _expanded(self, centre: Floats) -> tuple[Floats, Integers]:
        """The coefficients of the `Products` about a centre, and which components lie too far from it."""
        means = self.means - centre
        linear = np.matvec(self.precisions, means)
        terms = [np.vecdot(linear, means)[:, None], linear, self.precisions.reshape(len(means), -1)]
        used, factors = _expansion(len(centre))
        far = np.vecdot(self.sharpness * means, means) > _FURTHEST
        return np.concatenate(terms, axis=1).take(used, axis=1) * factors, far.nonzero()[0]

    def flatness(self, rounding: Rounding) -> Floats:
        """For each column, the variance that is `hidden` over the variance given the others. 1 is flat."""
        return self.sharpness * self.hidden(rounding)

    def any_flat(self, rounding: Rounding) -> bool:
        known = self._any_flat
        if known is None or known[0] is not rounding:
            known = self._any_flat = rounding, bool(np.count_nonzero(self.flatness(rounding) >= 1))
        return known[1]

    def hidden(self, rounding: Rounding) -> Floats:
        """The variance that is lost in rounding."""
        return rounding.of_sums * self.variances + rounding.of_data


@cache
def _expansion(d: int) -> tuple[Integers, Floats]:
    """Which of μᵀΣ⁻¹μ, Σ⁻¹μ and Σ⁻¹ multiply the `Products` in (x − μ)ᵀΣ⁻¹(x − μ), and how often."""
    first, second, _ = product_pairs(d)
    used = np.append(np.arange(1 + d), 1 + d + first * d + second)
    return used, np.concatenate([[1.0], np.full(d, -2), np.where(first == second, 1, 2)])


_recent: deque[tuple[tuple[tuple[int, ...], bytes], Ellipsoids]] = deque(maxlen=_FEW)


def ellipsoids(theta: Floats) -> Ellipsoids:
    """The test for a collapse and each block of an E-step ask for the same ones, so a few are kept."""
    if theta.size > _MOST_REMEMBERED:
        return Ellipsoids(theta)
    key = theta.shape, theta.tobytes()
    for known, found in tuple(_recent):  # comparing is quicker than hashing
        if known == key:
            return found
    found = Ellipsoids(np.frombuffer(key[1]).reshape(theta.shape))
    _recent.appendleft((key, found))
    return found
