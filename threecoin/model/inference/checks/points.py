"""Judging clouds of points. Their rival is one cloud with a skewed shape in each column."""

import numpy as np

from threecoin.model.families.ellipsoids import joined, split, widened
from threecoin.model.families.multivariate import MultivariateFamily
from threecoin.model.inference.checks.base import Check, Pile, Rival, hidden_groups
from threecoin.model.inference.checks.known_groups import normal_intervals, weight_interval
from threecoin.model.inference.checks.line import PLAINLY_NEAR, distance_from_uniform
from threecoin.model.inference.checks.rounding import lattice_excess
from threecoin.model.inference.checks.skewed import best_shape
from threecoin.model.inference.checks.values import ValuesCheck
from threecoin.model.observations import Flags, Floats, Points, Values

_FEWEST_FOR_A_SHAPE = 6  # for each column


class PointsCheck(Check):
    data: Points

    def __init__(self, data: Points) -> None:
        self.data = data
        self.steps = np.array([column.step for column in self._columns()])

    def _columns(self) -> list[ValuesCheck]:
        return [ValuesCheck(Values(x, self.data.count)) for x in self.data.x.T]

    def restrain(self, theta: Floats) -> None:
        """As for values, in every direction."""
        covariances, half = split(theta)[2].T, self.steps / 2
        sound = np.isfinite(covariances).all(axis=(-2, -1))
        thin = np.zeros(covariances.shape[:2], dtype=bool)
        thin[sound] = np.linalg.eigvalsh(covariances[sound] / np.outer(half, half))[:, 0] < 1
        if thin.any():
            covariances[thin] = widened(covariances[thin], np.tile(half**2, (thin.sum(), 1)))
            theta[1 + len(half) :] = covariances.T.reshape(-1, *theta.shape[1:])

    def rounding_bias(self, theta: Floats) -> float:
        (weights, means, covariances), steps = split(theta), self.steps[:, None]
        offsets = (means - self.data.x[self.data.count.argmax(), :, None]) / steps
        return lattice_excess(weights, offsets, covariances.diagonal().T / steps**2)

    @staticmethod
    def least_interval(family: MultivariateFamily, theta: Floats, z: float) -> tuple[Floats, Floats]:
        """Each column's as in one dimension, and the large-sample one for a covariance between two."""
        (weight, means, covariances), n = split(theta), family.data.size
        variances, diagonal = covariances.diagonal().T, np.eye(len(means), dtype=bool)[..., None]
        size = np.maximum((n if family.shared_variance else weight * n) - 1, 2)
        error = np.hypot(split(family.units(theta))[2], covariances) / np.sqrt(size)
        weights = weight_interval(family, weight, z)
        ends = zip(weights, normal_intervals(family, weight, means, variances, z), (-z, z), strict=True)
        low, high = (
            joined(share, mean, np.where(diagonal, variance, covariances + side * error))
            for share, (mean, variance), side in ends
        )
        return low, high

    def simulate(self, theta: Floats, random: np.random.Generator) -> Points:
        (_, means, covariances), mark = split(theta), self.data.x[self.data.count.argmax()]
        group = hidden_groups(theta, self.data.size, random)
        # In steps, less what rounding adds (Sheppard's correction).
        sizes, axes = np.linalg.eigh(covariances.T / np.outer(self.steps, self.steps))
        roots = axes * np.sqrt(np.maximum(sizes - 1 / 12, np.abs(sizes) / 2))[:, None]
        noise = np.matvec(roots[group], random.standard_normal((len(group), len(mark))))
        return Points(mark + ((means.T[group] - mark) / self.steps + noise).round() * self.steps)

    def discrepancy(self, theta: Floats) -> float:
        """Along each column, along each main axis of the data, and outwards from the groups' centres."""
        from scipy.special import chdtr, ndtr, softmax

        (weights, means, covariances), data = split(theta), self.data
        count, deviations = data.count.astype(float), np.sqrt(data.moments[1].diagonal()) + self.steps
        axes = np.linalg.eigh(data.moments[1] / np.outer(deviations, deviations))[1].T / deviations
        total = 0.0
        for axis in (*np.eye(data.width), *axes):
            half = np.array([-0.5, 0.5])[:, None, None] * np.linalg.norm(axis * self.steps)
            variance = axis @ covariances.T @ axis - half[1, 0, 0] ** 2 / 3
            z = ((data.x - data.low) @ axis - ((means.T - data.low) @ axis)[:, None] + half) / np.sqrt(
                variance
            )[:, None]
            total += distance_from_uniform(weights @ ndtr(z), count)
        distances = _distances(data.x, theta)
        peaks = np.log(np.maximum(weights, 1e-300)) - np.linalg.slogdet(covariances.T)[1] / 2
        claims = softmax(peaks[:, None] - distances / 2, axis=0) * count
        return total + distance_from_uniform(
            np.tile(chdtr(data.width, distances).ravel(), (2, 1)), claims.ravel()
        )

    def rival(self) -> Rival | None:
        """The best skewed shape for each column, tied together by a normal copula."""
        from scipy.special import chdtrc, ndtri

        data, tallies = self.data, [column.data.tally for column in self._columns()]
        if data.size < _FEWEST_FOR_A_SHAPE * data.width or min(len(x) for x, _ in tallies) < 3:
            return None
        shapes = [best_shape(*tally, step) for tally, step in zip(tallies, self.steps, strict=True)]

        def scores(x: Floats) -> Floats:
            levels = [shape.cumulative(column) for shape, column in zip(shapes, x.T, strict=True)]
            return ndtri(np.clip(levels, 1e-15, 1 - 1e-15))

        z = scores(data.x)
        moments = z * data.count @ z.T / data.size
        correlation = moments / np.sqrt(np.outer(moments.diagonal(), moments.diagonal()))
        correlation = widened(correlation, np.full(data.width, 1e-9))
        precision = np.linalg.inv(correlation)
        tie = np.linalg.slogdet(correlation)[1] + ((precision - np.eye(data.width)) * moments).sum()

        def tails(rows: Points) -> Floats:
            z = scores(rows.x)
            return chdtrc(data.width, (precision @ z * z).sum(axis=0))

        height = sum(shape.log_likelihood for shape in shapes) - data.size * tie / 2
        free = sum(shape.free_parameters for shape in shapes) + data.width * (data.width - 1) // 2
        return Rival(float(height), free, tails)

    def tails(self, theta: Floats) -> Floats:
        """By Hotelling's T², as a small group's shape is itself uncertain."""
        from scipy.special import fdtrc

        d, distances = self.data.width, _distances(self.data.x, theta)
        size = np.maximum(theta[0] * self.data.size, d + 1)[:, None]
        far, tails = distances.min(axis=0) > PLAINLY_NEAR**2, np.ones(len(self.data))
        tails[far] = fdtrc(d, size - d, distances[:, far] * (size - d) / (d * (size + 1))).max(axis=0)
        return tails

    def loners(self, most: int) -> Flags:
        """Those of any one column, as a slip of the hand makes them."""
        lonely = np.zeros(len(self.data), dtype=bool)
        for column in self._columns():
            if self.data.count[more := lonely | column.loners(most)].sum() <= most:
                lonely = more
        return lonely

    def piles(self) -> list[Pile]:
        return [
            pile._replace(column=i) for i, column in enumerate(self._columns()) for pile in column.piles()
        ]


def _distances(x: Floats, theta: Floats) -> Floats:
    """(groups, rows): the squared distance of each row from each group, in its standard deviations."""
    _, means, covariances = split(theta)
    whiten = np.linalg.inv(np.linalg.cholesky(covariances.T))
    return np.array([(((x - mean) @ w.T) ** 2).sum(axis=1) for mean, w in zip(means.T, whiten, strict=True)])
