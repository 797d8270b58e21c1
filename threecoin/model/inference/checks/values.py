"""Judging bell curves. Their rival is one skewed population, and the values are taken to be rounded."""

import numpy as np

from threecoin.model.families.gaussians import MEAN, VARIANCE, GaussianFamily
from threecoin.model.families.parameters import WEIGHT
from threecoin.model.inference.checks.base import Pile, Rival, hidden_groups
from threecoin.model.inference.checks.known_groups import normal_intervals, weight_interval
from threecoin.model.inference.checks.line import PLAINLY_NEAR, distance_from_uniform, two_sided
from threecoin.model.inference.checks.measured import MeasuredCheck
from threecoin.model.inference.checks.rounding import lattice_excess, piled_values, resolution
from threecoin.model.inference.checks.skewed import best_shape
from threecoin.model.observations import Flags, Floats, Integers, Values

_LONELY = 6  # times the usual distance to a tenth of the data: about one standard deviation
_NO_CROWD = 4  # so few values far away are lonely even together
_FEWEST_FOR_A_SHAPE = 6
_MOST_SPREAD = 1_000  # different values that stand in for a pile


class ValuesCheck(MeasuredCheck):
    data: Values

    def __init__(self, data: Values) -> None:
        super().__init__(data)
        self.step = resolution(*data.tally)
        self.steps = np.array([self.step])

    def restrain(self, theta: Floats) -> None:
        """One standard deviation to each side spans at least a step. Any less would gain from the ties."""
        np.maximum(theta[VARIANCE], (self.step / 2) ** 2, out=theta[VARIANCE])

    def rounding_bias(self, theta: Floats) -> float:
        (x, count), (weights, means, variances) = self.data.tally, theta[:, None]
        return lattice_excess(weights[0], (means - x[count.argmax()]) / self.step, variances / self.step**2)

    def _unrounded_sd(self, theta: Floats) -> Floats:
        """Rounding adds a twelfth of a step's square to the variance (Sheppard's correction)."""
        return np.sqrt(np.maximum(theta[VARIANCE] - self.step**2 / 12, theta[VARIANCE] / 2))

    @staticmethod
    def least_interval(family: GaussianFamily, theta: Floats, z: float) -> tuple[Floats, Floats]:
        weight, mean, variance = theta
        lightest, heaviest = weight_interval(family, weight, z)
        low, high = normal_intervals(family, weight, mean, variance, z)
        return np.array([lightest, *low]), np.array([heaviest, *high])

    def simulate(self, theta: Floats, random: np.random.Generator) -> Values:
        (x, count), group = self.data.tally, hidden_groups(theta, self.data.size, random)
        mark = x[count.argmax()]
        steps = random.normal(theta[MEAN, group] - mark, self._unrounded_sd(theta)[group]) / self.step
        return Values(mark + steps.round() * self.step)

    def discrepancy(self, theta: Floats) -> float:
        from scipy.special import ndtr

        (x, count), half = self.data.tally, np.array([-0.5, 0.5])[:, None, None] * self.step
        z = (x - theta[MEAN, :, None] + half) / self._unrounded_sd(theta)[:, None]
        return distance_from_uniform(theta[WEIGHT] @ ndtr(z), count)

    def rival(self) -> Rival | None:
        x, count = self.data.tally
        if len(x) < 3 or self.data.size < _FEWEST_FOR_A_SHAPE:
            return None
        shape = best_shape(x, count, self.step)

        def tails(rows: Values) -> Floats:
            return two_sided(np.array([shape.cumulative(rows.x)] * 2))

        return Rival(shape.log_likelihood, shape.free_parameters, tails)

    def tails(self, theta: Floats) -> Floats:
        """By Student's t, as a small group's width is itself uncertain."""
        from scipy.special import stdtr

        x, (weight, mean, variance) = self.data.x, theta
        size = np.maximum(weight * self.fitted.size, 2)
        widths = np.sqrt(variance * (size + 1) / (size - 1))
        far = np.ones(len(x), dtype=bool)
        for centre, width in zip(mean, widths, strict=True):
            far &= np.abs(x - centre) > PLAINLY_NEAR * width
        tails = np.ones(len(x))
        tails[far] = 2 * stdtr(size - 1, -np.abs(x[far, None] - mean) / widths).max(axis=1)
        return tails

    def loners(self, most: int) -> Flags:
        (x, count), n = self.data.tally, self.data.size
        ranks = count.cumsum()

        def reach(at: Integers, others: int) -> Floats:
            """The width of the narrower stretch, below or above, that takes in so many `others`."""
            low, high = (
                np.searchsorted(ranks, rank)
                for rank in (ranks[at] - others, ranks[at] - count[at] + others + 1)
            )
            below = np.where(ranks[at] > others, x[at] - x[low], np.inf)
            return np.minimum(below, np.where(high < len(x), x[high.clip(max=len(x) - 1)] - x[at], np.inf))

        usual = np.median(reach(np.searchsorted(ranks, np.linspace(1, n, 99)), max(n // 10, 1)))
        apart = reach(np.arange(len(x)), min(most, _NO_CROWD))
        lonely = np.flatnonzero(apart > _LONELY * max(float(usual), self.step / 2))
        lonely = lonely[np.argsort(-apart[lonely], kind="stable")]
        return np.isin(self.data.x, x[lonely[count[lonely].cumsum() <= most]])

    def piles(self) -> list[Pile]:
        data, piles = self.data, []
        for value in piled_values(*data.tally).tolist():
            rows = np.flatnonzero((data.x == value) & (data.count > 0))
            piles.append(Pile(rows, int(data.count[rows].sum()), value))
        return piles

    def uncapped(self, piles: list[Pile]) -> Values | None:
        """EM for one censored normal: spread each pile over the tail beyond it, fit, and repeat."""
        from scipy.special import log_ndtr, ndtri_exp

        (x, count), (mean, variance) = self.data.tally, self.data.moments
        caps = []
        for pile in piles:
            if side := self.side_of_scale(pile):
                parts = min(pile.size, _MOST_SPREAD)
                sizes = np.diff(np.linspace(0, pile.size, parts + 1).round())
                caps.append(
                    (side, pile.value - side * self.step / 2, (np.arange(parts) + 0.5) / parts, sizes)
                )
        if not caps:
            return None
        known, beyond = self.data.moments, x[:0]
        sizes = np.concatenate([cap[3] for cap in caps])
        for _ in range(100):
            sd, n = variance**0.5, self.data.size
            beyond = np.concatenate(
                [
                    mean - side * sd * ndtri_exp(np.log(levels) + log_ndtr(side * (mean - limit) / sd))
                    for side, limit, levels, _ in caps
                ]
            )
            mean = known[0] + sizes @ (beyond - known[0]) / (n + sizes.sum())
            variance = (n * (known[1] + (known[0] - mean) ** 2) + sizes @ (beyond - mean) ** 2) / (
                n + sizes.sum()
            )
        beyond = x[0] + ((beyond - x[0]) / self.step).round() * self.step
        return Values(np.concatenate([x, beyond]), np.concatenate([count, sizes]))
