"""Covariance matrices, factored once for every block of an iteration.

A squared distance (x − μ)ᵀΣ⁻¹(x − μ) is a linear combination of 1, each xᵢ and each xᵢxⱼ, so one matrix
product gives it for all rows, components and starts. That cancels away the digits of a component that is
narrow for its distance from the data's centre. Such a component takes its distances directly.
"""

from functools import cache, lru_cache
from math import isqrt

import numpy as np

from threecoin.model.engine.blocks import Block, combinations_of, product_pairs
from threecoin.model.observations import Floats, Integers

THINNEST = 1e-11  # a column's variance given the others, as a share of its own, below which rounding rules
_FURTHEST = 1e4  # in squared standard deviations: further from the centre, over four digits would cancel
_MOST_REMEMBERED = 20_000


def split(theta: Floats) -> tuple[Floats, Floats, Floats]:
    """Views of theta: the weights, the means as (D, K, …) and the covariances as (D, D, K, …)."""
    d = isqrt(len(theta) - 1)
    return theta[0], theta[1 : 1 + d], theta[1 + d :].reshape(d, d, *theta.shape[1:])


def joined(weights: Floats, means: Floats, covariances: Floats) -> Floats:
    return np.concatenate([weights[None], means, covariances.reshape(-1, *weights.shape)])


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
        self._precisions = self._whiten @ self._whiten.mT
        self.sharpness = self._precisions.diagonal(0, 1, 2)  # 1 / each column's variance given the others
        self.log_det = 2 * np.log(lower.diagonal(0, 1, 2)).sum(axis=1).reshape(self.shape)
        self._expansion: tuple[Floats, Floats, Integers] | None = None
        self._any_flat: tuple[Floats, bool] | None = None

    def falling_from(self, peak: Floats, rows: Block) -> Floats:
        """peak − ½(x − μ)ᵀΣ⁻¹(x − μ), as (K, starts, rows)."""
        expansion = self._expansion
        if expansion is None or expansion[0] is not rows.centre:
            expansion = self._expansion = self._expanded(rows.centre)
        coefficients, far = expansion[1].copy(), expansion[2]
        coefficients[:, 0] += peak.ravel()
        terms = combinations_of(rows.products, coefficients)
        if len(far):
            whitened = self._whiten[far].mT @ (rows.table - self.means[far, :, None])
            terms[far] = peak.ravel()[far, None] - 0.5 * np.einsum("kdr,kdr->kr", whitened, whitened)
        return terms.reshape(*self.shape, -1)

    def _expanded(self, centre: Floats) -> tuple[Floats, Floats, Integers]:
        """The centre, the coefficients of `Block.products` about it, and which components lie too far."""
        means = self.means - centre
        linear = np.matvec(self._precisions, means)
        terms = [np.vecdot(linear, means)[:, None], linear, self._precisions.reshape(len(means), -1)]
        used, factors = _expansion(len(centre))
        far = np.vecdot(self.sharpness * means, means) > _FURTHEST
        return centre, np.concatenate(terms, axis=1).take(used, axis=1) * factors, far.nonzero()[0]

    def flatness(self, rounding: Floats) -> Floats:
        """For each column, the variance that is `hidden` over the variance given the others. 1 is flat."""
        return self.sharpness * self.hidden(rounding)

    def any_flat(self, rounding: Floats) -> bool:
        known = self._any_flat
        if known is None or known[0] is not rounding:
            known = self._any_flat = rounding, bool(np.count_nonzero(self.flatness(rounding) >= 1))
        return known[1]

    def hidden(self, rounding: Floats) -> Floats:
        """The variance that is lost in the rounding of the sums, and in the `rounding` of the data."""
        return THINNEST * self.variances + rounding


@cache
def _expansion(d: int) -> tuple[Integers, Floats]:
    """Which of μᵀΣ⁻¹μ, Σ⁻¹μ and Σ⁻¹ multiply `Block.products` in −½(x − μ)ᵀΣ⁻¹(x − μ), and how often."""
    first, second, _ = product_pairs(d)
    used = np.append(np.arange(1 + d), 1 + d + first * d + second)
    return used, np.concatenate([[-0.5], np.ones(d), np.where(first == second, -0.5, -1.0)])


def ellipsoids(theta: Floats) -> Ellipsoids:
    """The test for a collapse and each block of an E-step ask for the same ones, so a few are kept."""
    return Ellipsoids(theta) if theta.size > _MOST_REMEMBERED else _remembered(theta.tobytes(), theta.shape)


@lru_cache(maxsize=16)
def _remembered(theta: bytes, shape: tuple[int, ...]) -> Ellipsoids:
    return Ellipsoids(np.frombuffer(theta).reshape(shape))
