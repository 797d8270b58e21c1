"""A mixture of K Gaussians in D dimensions (Bishop, Pattern Recognition and Machine Learning, 9.2).

Here theta is [π, μ, Σ]: each component's weight, its D means, and its D × D covariances row by row.
"""

from functools import cached_property, reduce
from typing import Any, NamedTuple, Self

import numpy as np

from threecoin.model.condense.points import condense_points
from threecoin.model.engine.blocks import Block
from threecoin.model.engine.logs import log
from threecoin.model.engine.sums import TINY
from threecoin.model.families.base import Family, along_main_axis, rounded
from threecoin.model.families.blanks import (
    Completed,
    ExpectedMoments,
    pattern_keys,
    patterns_of,
    squared_distances,
)
from threecoin.model.families.degenerate_data import check_points, rounding_of
from threecoin.model.families.ellipsoids import (
    THINNEST,
    Rounding,
    ellipsoids,
    joined,
    least_eigenvalue,
    split,
    widened,
)
from threecoin.model.families.moments import Moments
from threecoin.model.families.parameters import WEIGHT, WEIGHTS, Covariances, Form, Parameter, Role
from threecoin.model.observations import MAX_MAGNITUDE, Flags, Floats, Integers, Points

_LOG_2PI = np.log(2 * np.pi)


class MultivariateGaussians(NamedTuple):
    """Weights of (K,), means of (K, D) and covariances of (K, D, D). Many starts add a first axis."""

    weights: Any
    means: Any
    covariances: Any


class MultivariateFamily(Family):
    def log_joint(self, theta: Floats, rows: Block) -> Floats:
        """log of π·N(x | μ, Σ) for each component: the terms of (9.7), with N from (2.43).

        A row with blanks has the density of its other cells: the expected log, plus the blanks' entropy.
        """
        pi, normal, d = theta[WEIGHT], ellipsoids(theta), self.data.width
        rows = self.completed(theta, rows)
        exponent = squared_distances(normal, rows)  # (x − μ)ᵀΣ⁻¹(x − μ)
        exponent *= -0.5
        exponent += rows.for_each_row(log(pi) - 0.5 * (d * _LOG_2PI + normal.log_det)) + rows.entropy
        return exponent

    def m_step(self, sums: Moments, theta: Floats) -> Floats:
        size = np.maximum(sums.size, TINY)  # Σγ
        shift = sums.first / size  # Σγd / Σγ, where d = x − anchor
        mu = sums.anchor + shift  # (9.24)
        sigma = sums.second / size - _outer(shift)  # (9.25), about the new μ
        if "means" in self.hold:
            held = split(theta)[1]
            mu, sigma = held, sigma + _outer(mu - held)
        pi = sums.size / sums.n  # (9.26)
        if self.shared_variance:
            sigma[:] = (pi * sigma).sum(axis=2, keepdims=True)
        return joined(pi, mu, sigma)

    def completed(self, theta: Floats, rows: Block) -> Block:
        if isinstance(rows, Completed) or not rows.derived(patterns_of):
            return rows
        return Completed(rows, ellipsoids(theta))

    @classmethod
    def draw(cls, theta: Floats, hidden: Integers, length: int, random: np.random.RandomState) -> Points:
        _, means, covariances = split(theta)
        x = random.standard_normal((len(hidden), len(means)))
        for k, lower in enumerate(np.linalg.cholesky(covariances.T)):
            x[hidden == k] = means[:, k] + x[hidden == k] @ lower.T
        return Points(x)

    @classmethod
    def spaced(cls, components: int, width: int | None = None) -> Floats:
        """A zigzag that rises in the first column."""
        k, column = np.arange(components), np.arange(width or 2)[:, None]
        means = np.where(column == 0, 3.0 * k, 4.0 * ((k + column + 1) % 2))
        return joined(np.full(components, 1 / components), means, np.eye(len(column))[..., None] + 0 * k)

    # The description, and the data.

    observations = Points
    forms = (
        Form(
            MultivariateGaussians,
            WEIGHTS,
            Parameter("means", Role.MEAN, -MAX_MAGNITUDE, MAX_MAGNITUDE, rank=1),
            Covariances("covariances", Role.VARIANCE, -1e290, 1e290, rank=2, shareable=True),
        ),
    )
    sums = ExpectedMoments
    unbounded = True
    data: Points

    def bind(self) -> None:
        data, d = self.data, self.data.width
        check_points(data, self.components)
        self.rows, self.count = len(data), data.count if data.counted else None
        self.breadth = (d + 1) * (d + 2) // 2
        # Columns that share their leading digits, like timestamps, lose none when the lowest is subtracted.
        self._shift = np.where(data.high - data.low < 1e-2 * np.abs(data.low), data.low, 0.0)
        self.origin = np.concatenate([[0], self._shift, np.zeros(d * d)])[:, None, None]
        self.middle = (data.moments[0] - self._shift)[:, None, None]
        # A thin ellipse magnifies the rounding in what it expects of a blank, and so never quite closes.
        self._rounding = Rounding(THINNEST * (100 if data.incomplete else 1), rounding_of(data) ** 2)
        self.fills_blanks = data.incomplete
        self._order: Integers | None = None
        if data.incomplete:
            self._bind_blanks()

    def _bind_blanks(self) -> None:
        """The loop takes the complete rows first, and rows with like blanks together."""
        data, keys = self.data, pattern_keys(self.data.blank.T)
        self._order = np.argsort(keys, kind="stable")
        self.count = data.count[self._order] if data.counted else None
        blanks = keys >> data.width
        self.effort = 1 + int(data.width * np.mean(blanks > 0) + np.mean(blanks**2)) // 3
        # Nothing fixes the covariance of two columns that no row has together.
        self.underdetermined = "covariances" not in self.hold and not data.together.all()

    @property
    def cost(self) -> int:
        """Factoring a covariance matrix takes as long as D² / 4 rows do."""
        d = self.data.width
        return self.components * (self.rows * (d + 12 * (self.effort - 1)) + d**3 // 4)

    def columns(self, rows: slice) -> Floats:
        x = self.data.x.T[:, rows] if self._order is None else self.data.x.T.take(self._order[rows], axis=1)
        return x - self._shift[:, None] if self._shift.any() else x

    def input_columns(self, rows: slice) -> Floats:
        return self.data.x[rows].T

    def condensed(self) -> Self:
        return self.on_condensed(condense_points(self.data))

    # Starts.

    @cached_property
    def _seeds(self) -> tuple[Floats, Floats]:
        data = self.condensed().data
        filled = np.where(data.blank, data.moments[0], data.x)
        x, position = np.unique(filled[data.count > 0], axis=0, return_inverse=True)
        share = np.bincount(position.ravel(), data.count[data.count > 0]) / data.size
        order = along_main_axis((x - data.low) / np.sqrt(data.moments[1].diagonal()), share)
        return x[order], share[order]

    def seeds(self) -> tuple[Floats, Floats]:
        return self._seeds

    def start_at(self, seeds: Floats, random: np.random.Generator | None) -> Floats:
        """Upright and as wide as points lie from the nearest mean, or up to the size and tilt of them all."""
        (x, share), whole, d = self.seeds(), self.data.moments[1], self.data.width
        upright = np.diag(whole.diagonal())[..., None, None]
        if random is None:
            gaps = ((x - mean[:, None]) ** 2 @ (1 / whole.diagonal()) for mean in seeds)
            covariances = upright * np.maximum(reduce(np.minimum, gaps) @ share / d, THINNEST)
        else:
            size = (1 if self.shared_variance else self.components, seeds.shape[1])
            tilt, shrink = random.uniform(0, 0.9, size), 10 ** random.uniform(-1.5, 0, size)
            tilted = whole[..., None, None]
            if self.fills_blanks:  # the rows at hand may say little of the tilt, so half take any
                anyhow = _outer(random.choice([-1, 1], (d, *size)) * np.sqrt(whole.diagonal())[:, None, None])
                tilted = np.where(random.random(size[1]) < 0.5, anyhow, tilted)
            covariances = shrink * (upright + tilt * (tilted - upright))
        covariances = np.broadcast_to(covariances, (d, d, *seeds.shape[:2]))
        return np.concatenate([np.moveaxis(seeds, -1, 0), *covariances])

    def location_grid(self) -> Floats:
        low, high = self.data.low[self.location_slot - 1], self.data.high[self.location_slot - 1]
        return rounded(np.linspace(low, high, 101), (high - low) / 100)

    # The parameter space.

    def units(self, theta: Floats) -> Floats:
        weights, means, _ = split(theta)
        deviations = np.sqrt(theta[1 + len(means) :: 1 + len(means)])
        return joined(np.ones(weights.shape), deviations, deviations[:, None] * deviations)

    def edges(self, theta: Floats) -> Floats:
        thickness = least_eigenvalue(split(theta)[2].T).T
        # Blanks slow a collapse to a crawl, whose steps look tiny. A run must not stop while this grows.
        thinning = [thickness.clip(1e-300) ** -0.01] if self.fills_blanks else []
        return np.concatenate([theta[WEIGHT], thickness, *thinning])

    def noise(self, theta: Floats) -> Floats | float:
        """A thin, tilted ellipse magnifies the rounding of its covariances."""
        normal = ellipsoids(theta)
        thinness = np.vecdot(normal.sharpness, normal.variances).reshape(normal.shape).max(axis=0)
        return np.maximum(self.sums.rounding, 1e-15 * thinness)

    def widths(self, theta: Floats) -> Floats:
        return 1 / ellipsoids(theta).flatness(self._rounding).max(axis=1).reshape(theta.shape[1:])

    def floor_variances(self, improved: Floats) -> None:
        """A collapsed component stops short of a singular covariance, and still counts as collapsed."""
        normal = ellipsoids(improved)
        if normal.any_flat(self._rounding):
            least = normal.hidden(self._rounding) / (2 * self.data.width)
            improved[1 + self.data.width :] = widened(normal.covariances, least).T.reshape(-1, *normal.shape)

    def collapsed(self, theta: Floats) -> Flags | None:
        if "covariances" in self.hold or not ellipsoids(theta).any_flat(self._rounding):
            return None
        return ((self.widths(theta) <= 1) & (theta[WEIGHT] > 0)).any(axis=0)


def _outer(v: Floats) -> Floats:
    """vvᵀ, along the first axis."""
    return v[:, None] * v
