"""Judging clouds of points. Their rival is one cloud with a skewed shape in each column."""

from collections.abc import Iterator
from typing import Self

import numpy as np

from threecoin.model.families.blanks import completed_by
from threecoin.model.families.ellipsoids import ellipsoids, joined, split, widened
from threecoin.model.families.multivariate import MultivariateFamily
from threecoin.model.inference.checks.base import Pile, Rival, hidden_groups
from threecoin.model.inference.checks.known_groups import normal_intervals, weight_interval
from threecoin.model.inference.checks.line import PLAINLY_NEAR, distance_from_uniform
from threecoin.model.inference.checks.measured import MeasuredCheck
from threecoin.model.inference.checks.rounding import lattice_excess
from threecoin.model.inference.checks.skewed import best_shape
from threecoin.model.inference.checks.values import ValuesCheck
from threecoin.model.observations import Flags, Floats, Integers, Points, Values

_FEWEST_FOR_A_SHAPE = 6  # for each column
_AT_A_TIME = 20_000  # rows


class PointsCheck(MeasuredCheck):
    data: Points

    def __init__(self, data: Points) -> None:
        super().__init__(data)
        self.steps = np.array([column.step for _, column in self._columns()])

    def _columns(self) -> Iterator[tuple[Flags, ValuesCheck]]:
        """Which rows have each column, and the check on their values."""
        for x in self.data.x.T:
            seen = ~np.isnan(x)
            yield seen, ValuesCheck(Values(x[seen], self.data.count[seen]))

    @property
    def _mark(self) -> Floats:
        """A point of the lattice that the data were rounded to."""
        x, count = self.data.x, self.data.count[:, None]
        rows = (count * ~np.isnan(x)).argmax(axis=0) if self.data.incomplete else count.argmax()
        return x[rows, np.arange(self.data.width)]

    def _filled(self, theta: Floats, claims: Floats) -> Floats:
        return _expected(self.data.x, theta, claims.argmax(axis=1)) if self.data.incomplete else self.data.x

    def completed(self, theta: Floats, hidden: Integers, random: np.random.Generator) -> Self:
        """A blank is its conditional mean, plus as much as that would miss in a row drawn afresh."""
        data = self.data
        if not data.incomplete:
            return self
        drawn = self._drawn(theta, hidden, random)
        missed = drawn - _expected(np.where(data.blank, np.nan, drawn), theta, hidden)
        x = np.where(data.blank, self._rounded(_expected(data.x, theta, hidden) + missed), data.x)
        return self.on(Points(x, data.count, **data.description))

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
        offsets = (means - self._mark[:, None]) / steps
        return lattice_excess(weights, offsets, covariances.diagonal().T / steps**2)

    @staticmethod
    def least_interval(family: MultivariateFamily, theta: Floats, z: float) -> tuple[Floats, Floats]:
        """Each column's as in one dimension, and the large-sample one for a covariance between two."""
        (weight, means, covariances), n = split(theta), family.data.size
        variances, diagonal = covariances.diagonal().T, np.eye(len(means), dtype=bool)[..., None]
        size = np.maximum((n if family.shared_variance else weight * n) - 1, 2)
        error = np.hypot(split(family.units(theta))[2], covariances) / np.sqrt(size)
        weights = weight_interval(family, weight, z)
        seen = family.data.together.diagonal()[:, None] / n
        ends = zip(
            weights, normal_intervals(family, weight * seen, means, variances, z), (-z, z), strict=True
        )
        low, high = (
            joined(share, mean, np.where(diagonal, variance, covariances + side * error))
            for share, (mean, variance), side in ends
        )
        return low, high

    def simulate(self, theta: Floats, random: np.random.Generator) -> Points:
        return Points(self._rounded(self._drawn(theta, hidden_groups(theta, self.data.size, random), random)))

    def _rounded(self, x: Floats) -> Floats:
        return self._mark + ((x - self._mark) / self.steps).round() * self.steps

    def _drawn(self, theta: Floats, group: Integers, random: np.random.Generator) -> Floats:
        _, means, covariances = split(theta)
        # In steps, less what rounding adds (Sheppard's correction).
        sizes, axes = np.linalg.eigh(covariances.T / np.outer(self.steps, self.steps))
        roots = axes * np.sqrt(np.maximum(sizes - 1 / 12, np.abs(sizes) / 2))[:, None]
        noise = np.matvec(roots[group], random.standard_normal((len(group), len(means))))
        return means.T[group] + noise * self.steps

    def discrepancy(self, theta: Floats) -> float:
        return sum(self.discrepancies(theta).values())

    def discrepancies(self, theta: Floats) -> dict[tuple[int, ...], float]:
        """Along each column, along each main axis of the data, and outwards from the groups' centres."""
        from scipy.special import chdtr, ndtr, softmax

        (weights, means, covariances), data = split(theta), self.data
        count, deviations = data.count.astype(float), np.sqrt(data.moments[1].diagonal()) + self.steps
        axes = np.linalg.eigh(data.moments[1] / np.outer(deviations, deviations))[1].T / deviations
        along = []
        for axis in (*np.eye(data.width), *axes):
            half = np.array([-0.5, 0.5])[:, None, None] * np.linalg.norm(axis * self.steps)
            variance = axis @ covariances.T @ axis - half[1, 0, 0] ** 2 / 3
            z = ((data.x - data.low) @ axis - ((means.T - data.low) @ axis)[:, None] + half) / np.sqrt(
                variance
            )[:, None]
            along.append(distance_from_uniform(weights @ ndtr(z), count))
        distances = _distances(data.x, theta)
        peaks = np.log(np.maximum(weights, 1e-300)) - np.linalg.slogdet(covariances.T)[1] / 2
        claims = softmax(peaks[:, None] - distances / 2, axis=0) * count
        outwards = np.tile(chdtr(data.width, distances).ravel(), (2, 1))
        rest = sum(along[data.width :]) + distance_from_uniform(outwards, claims.ravel())
        return {(column,): along[column] for column in range(data.width)} | {(): rest}

    def redundant(self, theta: Floats, labels: Integers) -> tuple[int, ...]:
        """The last column of a relation that holds to within the rounding, such as a total."""
        sizes, axes = np.linalg.eigh(self.data.moments[1] / np.outer(self.steps, self.steps))
        involved = np.flatnonzero(np.abs(axes[:, 0]) > 0.1)
        return (int(involved[-1]),) if sizes[0] < 1 / 6 and len(involved) > 1 and sizes[-1] > 9 else ()

    def rival(self) -> Rival | None:
        """The best skewed shape for each column, tied together by a normal copula."""
        from scipy.special import chdtrc, ndtri

        data, tallies = self.data, [column.data.tally for _, column in self._columns()]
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
            z = np.nan_to_num(scores(rows.x))
            return chdtrc(data.width, (precision @ z * z).sum(axis=0))

        log_likelihood = sum(shape.log_likelihood for shape in shapes) - data.size * tie / 2
        free = sum(shape.free_parameters for shape in shapes) + data.width * (data.width - 1) // 2
        return Rival(float(log_likelihood), free, tails)

    def tails(self, theta: Floats) -> Floats:
        """By Hotelling's T², as a small group's shape is itself uncertain."""
        from scipy.special import fdtrc

        x, size = self.data.x, np.maximum(theta[0] * self.fitted.size, self.data.width + 1)[:, None]
        distances = np.hstack(
            [_distances(x[i : i + _AT_A_TIME], theta) for i in range(0, len(x), _AT_A_TIME)]
        )
        far, tails = distances.min(axis=0) > PLAINLY_NEAR**2, np.ones(len(x))
        d = (~np.isnan(x[far])).sum(axis=1)
        tails[far] = fdtrc(d, size - d, distances[:, far] * (size - d) / (d * (size + 1))).max(axis=0)
        return tails

    def loners(self, most: int) -> Flags:
        """Those of any one column, as a slip of the hand makes them."""
        lonely = np.zeros(len(self.data), dtype=bool)
        for seen, column in self._columns():
            more = lonely.copy()
            more[seen] |= column.loners(most)
            if self.data.count[more].sum() <= most:
                lonely = more
        return lonely

    def piles(self) -> list[Pile]:
        return [
            pile._replace(rows=np.flatnonzero(seen)[pile.rows], column=i)
            for i, (seen, column) in enumerate(self._columns())
            for pile in column.piles()
        ]


def _distances(x: Floats, theta: Floats) -> Floats:
    """(K, rows): the squared distance of the cells that a row has, in a component's standard deviations."""
    return ellipsoids(theta[..., None]).directly(
        completed_by(theta, x.T).points if np.isnan(x).any() else x.T
    )


def _expected(x: Floats, theta: Floats, hidden: Integers) -> Floats:
    """The rows, with each blank where the row's `hidden` component expects it."""
    return completed_by(theta, x.T).points[hidden, :, np.arange(len(x))]
