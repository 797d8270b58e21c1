"""A mixture of K Gaussians in one dimension (Li Hang, Statistical Learning Methods, 9.3).

Here theta is [α, μ, σ²]: each component's weight, mean and variance.
"""

from functools import reduce
from typing import Any, NamedTuple, Self

import numpy as np

from threecoin.model.condense.values import condense_values
from threecoin.model.engine.blocks import Block
from threecoin.model.engine.logs import log, lowest
from threecoin.model.engine.sums import TINY
from threecoin.model.families.base import Family, rounded
from threecoin.model.families.degenerate_data import check_values
from threecoin.model.families.moments import Moments
from threecoin.model.families.parameters import WEIGHTS, Form, Parameter, Role
from threecoin.model.observations import MAX_MAGNITUDE, Flags, Floats, Integers, Values

MEAN, VARIANCE = 1, 2


class Gaussians(NamedTuple):
    """A weight, mean and variance per component. For many starts, the first axis is the start."""

    weights: Any
    means: Any
    variances: Any


class GaussianFamily(Family):
    def log_joint(self, theta: Floats, rows: Block) -> Floats:
        """log of α·φ(y | μ, σ²) for each component: the terms of (9.24), with φ from (9.25)."""
        alpha, mu, sigma2 = rows.for_each_row(theta)
        (y,) = rows.columns
        exponent = (y - mu) ** 2
        exponent *= -0.5 / sigma2  # in place, as a second array would not fit the cache
        exponent += log(alpha) - 0.5 * np.log(2 * np.pi * sigma2)
        return exponent

    def m_step(self, sums: Moments, theta: Floats) -> Floats:
        size = np.maximum(sums.size, TINY)  # Σγ
        shift = sums.first[0] / size  # Σγd / Σγ, where d = y − anchor
        mu = sums.anchor[0] + shift  # (9.30)
        sigma2 = sums.second[0, 0] / size - shift**2  # (9.31), about the new μ
        if "means" in self.hold:
            mu, sigma2 = theta[MEAN], sigma2 + (mu - theta[MEAN]) ** 2
        alpha = sums.size / sums.n  # (9.32)
        if self.shared_variance:
            sigma2[:] = (alpha * sigma2).sum(axis=0)
        return np.array([alpha, mu, sigma2])

    @classmethod
    def draw(cls, theta: Floats, hidden: Integers, length: int, random: np.random.RandomState) -> Values:
        return Values(random.normal(theta[MEAN, hidden], np.sqrt(theta[VARIANCE])[hidden]))

    @classmethod
    def spaced(cls, components: int, width: int | None = None) -> Floats:
        return np.array(
            [np.full(components, 1 / components), 4.0 * np.arange(components), np.ones(components)]
        )

    # The description, and the data.

    observations = Values
    forms = (
        Form(
            Gaussians,
            WEIGHTS,
            Parameter("means", Role.MEAN, -MAX_MAGNITUDE, MAX_MAGNITUDE),
            Parameter("variances", Role.VARIANCE, 1e-290, 1e290, shareable=True),
        ),
    )
    sums = Moments
    unbounded = True
    data: Values

    def bind(self) -> None:
        data = self.data
        check_values(data, self.components)
        self.rows, self.count = len(data), data.count if data.counted else None
        self.span = data.high - data.low
        # Values that share their leading digits, like timestamps, lose none when the lowest is subtracted.
        self.centre = data.low if self.span < 1e-2 * abs(data.low) else 0.0
        self.origin = np.array([0.0, self.centre, 0.0]).reshape(3, 1, 1)
        self.middle = np.full((1, 1, 1), (data.moments[0] if data.counted else data.x.mean()) - self.centre)
        self._widest_collapse = self._no_width(np.array([data.low, data.high]) - self.centre).max() * 2

    def columns(self, rows: slice) -> Floats:
        return self.data.x[None, rows] - self.centre if self.centre else self.data.x[None, rows]

    def input_columns(self, rows: slice) -> Floats:
        return self.data.x[None, rows]

    def condensed(self) -> Self:
        return self.on_condensed(condense_values(self.data))

    # Starts.

    def seeds(self) -> tuple[Floats, Floats]:
        x, count = condense_values(self.data).tally
        return x[:, None], count / count.sum()

    def start_at(self, seeds: Floats, random: np.random.Generator | None) -> Floats:
        """As wide as the values lie from the nearest mean, or anywhere up to the width of them all."""
        means, (x, share) = seeds[..., 0], self.seeds()
        if random is None:
            variances = reduce(np.minimum, ((x.T - mean[:, None]) ** 2 for mean in means)) @ share
        else:
            shrink = 10 ** random.uniform(-2, 0, means[:1].shape if self.shared_variance else means.shape)
            variances = self.data.moments[1] * shrink
        return np.array(np.broadcast_arrays(means, variances))

    def location_grid(self) -> Floats:
        return rounded(np.linspace(self.data.low, self.data.high, 101), self.span / 100)

    # The parameter space.

    def units(self, theta: Floats) -> Floats:
        return np.array([np.ones(theta.shape[1:]), np.sqrt(theta[VARIANCE]), theta[VARIANCE]])

    def floor_variances(self, improved: Floats) -> None:
        """A collapsed component stops short of a variance of 0."""
        if not lowest(improved[VARIANCE]) > self._widest_collapse:
            floor = self._no_width(improved[MEAN])
            improved[VARIANCE] = np.maximum(
                improved[VARIANCE], floor.min(axis=0) if self.shared_variance else floor
            )

    def collapsed(self, theta: Floats) -> Flags | None:
        if lowest(theta[VARIANCE]) > self._widest_collapse or "variances" in self.hold:
            return None
        weight, mean, variance = theta
        return ((variance <= self._no_width(mean)) & (weight > 0)).any(axis=0)

    def _no_width(self, mean: Floats) -> Floats:
        """The variance at which a component covers one value only: the rounding error of its mean."""
        return np.maximum(1e-15 * np.abs(mean), 1e-30 * self.span) ** 2
