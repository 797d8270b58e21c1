"""The valleys in the density of a mixture of normal components, and whether the rows bear them out."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple, Self

import numpy as np

from threecoin.model.engine.logs import log
from threecoin.model.observations import Flags, Floats

# Places along a ridgeline. They crowd at its ends, where a much narrower component falls away.
_ALONG = np.concatenate([[0], 1 / (1 + np.exp(-np.sinh(np.linspace(-3.4, 3.4, 81)))), [1]])
_PER_DEVIATION = 0.05  # in log density
_SCORES = np.linspace(-4, 4, 65)
_LEVELS = (0.12, 0.3, 0.55)  # of the way up from a valley's floor, at which the valley is cut from its peaks


class Normals(NamedTuple):
    """Weights of (K,), means of (K, D) and covariances of (K, D, D)."""

    weights: Floats
    means: Floats
    covariances: Floats

    def log_terms(self, x: Floats) -> Floats:
        """(K, rows): each component's term of the density at (rows, D), up to a constant."""
        peaks = log(self.weights) - np.linalg.slogdet(self.covariances)[1] / 2
        return peaks[:, None] - self.distances(x) / 2

    def log_density(self, x: Floats) -> Floats:
        return np.logaddexp.reduce(self.log_terms(x))

    def distances(self, x: Floats) -> Floats:
        """(K, rows): the squared distance of each row from each component, in its standard deviations."""
        whiten = np.linalg.inv(np.linalg.cholesky(self.covariances).mT)
        return np.array([(((x - m) @ w) ** 2).sum(axis=1) for m, w in zip(self.means, whiten, strict=True)])

    def among(self, chosen: Flags) -> Self:
        return type(self)(*(field[chosen] for field in self))

    def along(self, direction: Floats) -> Self:
        """The same components, projected on a line."""
        variances = direction @ self.covariances @ direction
        return type(self)(self.weights, (self.means @ direction)[:, None], variances[:, None, None])


class Saddle(NamedTuple):
    """The lowest place on the best way from one component's mean to another's."""

    first: int
    second: int
    log_density: float
    x: Floats
    direction: Floats  # across the valley, from the first to the second


def saddles(normals: Normals) -> list[Saddle]:
    """For each pair, the highest first. Their modes and saddles lie on a ridgeline (Ray and Lindsay 2005)."""

    def each() -> Iterator[tuple[float, Saddle]]:
        _, means, covariances = normals
        alpha = _ALONG[:, None, None]
        for i, j in combinations(range(len(means)), 2):
            blend = alpha * covariances[i] + (1 - alpha) * covariances[j]
            across = np.linalg.solve(blend, means[j] - means[i])
            ridgeline = means[i] + alpha[:, 0] * across @ covariances[i]
            density = normals.log_density(ridgeline)
            lowest = int(density.argmin())
            # The ways out of a low tail are all as low as the tail itself, and the shortest should count.
            length = np.sqrt(across[len(across) // 2] @ (means[j] - means[i]))
            saddle = Saddle(i, j, float(density[lowest]), ridgeline[lowest], across[lowest])
            yield _PER_DEVIATION * length - saddle.log_density, saddle

    return [saddle for _, saddle in sorted(each(), key=lambda ranked: ranked[0])]


class Line(NamedTuple):
    """Rows on a line. Each is spread evenly over its `width`, so that rounding leaves no gaps."""

    x: Floats
    width: Floats
    weight: Floats

    def between(self, low: float, high: float) -> float:
        below, up_to = (
            ((end - self.x) / np.maximum(self.width, 1e-300) + 0.5).clip(0, 1) for end in (low, high)
        )
        return float((up_to - below) @ self.weight)


def chance_of_valley(rows: Line, fit: Normals, low: float, high: float, fullness: float = 1.0) -> float:
    """The chance of so few rows in the valley between `low` and `high`, if it had that `fullness` of a side.

    The fit says where the valley and its sides lie. The rows alone say how full they are.
    """
    from scipy.special import betainc

    grid = (fit.means + np.sqrt(fit.covariances[:, 0]) * _SCORES).ravel()
    grid = np.unique([*grid, *np.linspace(low, high, 41)])
    density = np.exp((logs := fit.log_density(grid[:, None])) - logs.max())
    floor = int(np.where((grid >= low) & (grid <= high), density, np.inf).argmin())
    if not 0 < floor < len(grid) - 1:
        return 1.0
    peaks = int(density[:floor].argmax()), floor + 1 + int(density[floor + 1 :].argmax())
    rises = density[list(peaks)] - density[floor]
    if rises.min() <= 0:
        return 1.0
    borders = np.concatenate([grid[:1], (grid[1:] + grid[:-1]) / 2, grid[-1:]])

    def stretch(inside: Flags, around: int) -> tuple[float, float]:
        """How many rows lie in the unbroken stretch, and its length."""
        runs = np.diff(inside, prepend=inside[0]).cumsum()
        start, end = borders[np.searchsorted(runs, [runs[around], runs[around] + 1])]
        return rows.between(start, end), end - start

    def chance(level: float) -> float:
        few, across = stretch(density <= density[floor] + level * rises.min(), floor)
        across *= fullness
        sides = [stretch(density > density[floor] + level * r, p) for p, r in zip(peaks, rises, strict=True)]
        return max(float(betainc(max(many, 1e-9), few + 1, wide / (wide + across))) for many, wide in sides)

    return min(map(chance, _LEVELS))
