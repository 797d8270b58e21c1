"""Judging counts. Their rival is one population whose rates are smoothly spread."""

import numpy as np

from threecoin.model.distributions import poisson_cdf
from threecoin.model.families.parameters import WEIGHT
from threecoin.model.families.poissons import RATE, PoissonFamily
from threecoin.model.inference.checks.base import Check, Rival, best_rival, hidden_groups
from threecoin.model.inference.checks.known_groups import weight_interval
from threecoin.model.inference.checks.line import (
    PLAINLY_NEAR,
    cell_between,
    distance_from_uniform,
    flat_spread,
    two_sided,
)
from threecoin.model.inference.valleys import Normals
from threecoin.model.observations import MAX_COUNT, Counts, Floats, Integers

_REWEIGHINGS = 30


class CountsCheck(Check):
    data: Counts

    @staticmethod
    def least_interval(family: PoissonFamily, theta: Floats, z: float) -> tuple[Floats, Floats]:
        """The score interval, which stays open at a rate of 0."""
        (weight, rate), n = theta, family.data.size
        lightest, heaviest = weight_interval(family, weight, z)
        shift = z**2 / 2 / np.maximum(weight * n, 1) / family.data.mean_exposure
        reach = np.sqrt(2 * rate * shift + shift**2)
        return np.array([lightest, (rate + shift - reach).clip(0)]), np.array(
            [heaviest, rate + shift + reach]
        )

    def simulate(self, theta: Floats, random: np.random.Generator) -> Counts:
        data = self.data
        t = np.repeat(data.t, data.count)
        means = np.minimum(theta[RATE, hidden_groups(theta, data.size, random)] * t, MAX_COUNT)
        return Counts(
            np.minimum(random.poisson(means), MAX_COUNT), None, None if data.exposure is None else t
        )

    def discrepancy(self, theta: Floats) -> float:
        x, t, count = self.data.pairs
        return distance_from_uniform(theta[WEIGHT] @ _cumulative(x, theta[RATE, :, None] * t), count)

    def missing_zeros(self, theta: Floats) -> float:
        x, t, count = self.data.pairs
        return 0.0 if x.min() == 0 else float(theta[WEIGHT] @ np.exp(-theta[RATE, :, None] * t) @ count)

    def as_normals(self, theta: Floats) -> Normals:
        """On the scale of square roots, where a count has the same variance at any rate."""
        _, t, count = self.data.pairs
        usual = np.quantile(t, 0.5, weights=count, method="inverted_cdf")
        means = np.sqrt(theta[RATE] + 0.3 / usual)
        return Normals(theta[WEIGHT], means[:, None], np.full((len(means), 1, 1), 0.24 / usual))

    def coordinates(
        self, theta: Floats, hidden: Integers, random: np.random.Generator
    ) -> tuple[Floats, Floats]:
        return cell_between(*np.sqrt(np.array([self.data.x, self.data.x + 1]) / self.data.t))

    def tails(self, theta: Floats) -> Floats:
        x, t = self.data.x, self.data.t
        exposure = np.maximum(theta[WEIGHT] * self.fitted.size, 1) * self.fitted.mean_exposure
        rates = theta[RATE] + 0.5 / exposure  # none so far is not never
        far = np.ones(len(x), dtype=bool)
        for rate in rates:
            far &= (x - rate * t) ** 2 > PLAINLY_NEAR**2 * rate * t
        tails = np.ones(len(x))
        tails[far] = two_sided(_cumulative(x[far], rates[:, None] * t[far])).max(axis=0)
        return tails

    def rival(self) -> Rival | None:
        return best_rival(self.data.size, self._gamma(), self._flat()) if self.data.rate > 0 else None

    def _flat(self) -> Rival:
        """Rates spread evenly between two bounds, charged as much as two groups are."""
        from scipy.special import gammainc

        x, t, count = self.data.pairs
        bounds, log_likelihood = flat_spread(x / t, count, lambda rate: gammainc(x + 1, rate * t), np.inf)

        def tails(rows: Counts) -> Floats:
            return two_sided(_cumulative(rows.x, np.linspace(*bounds)[:, None] * rows.t).mean(axis=1))

        return Rival(log_likelihood - float(count @ np.log(t)), 3, tails)

    def _gamma(self) -> Rival:
        from scipy.optimize import minimize_scalar
        from scipy.special import betainc, betaln

        (x, t, count), overall = self.data.pairs, self.data.rate

        def rate_for(shape: float) -> float:
            """The wider the spread, the less a long exposure counts. Equal ones give the overall rate."""
            rate = overall
            for _ in range(_REWEIGHINGS):
                weight = count / (shape + rate * t)
                rate, before = float(weight @ x / (weight @ t)), rate
                if abs(rate - before) < 1e-7 * rate:
                    break
            return rate

        def negative_log_likelihood(log_shape: float) -> float:
            shape = np.exp(log_shape)
            mean = rate_for(shape) * t
            ways = -betaln(shape, x + 1) - np.log(shape + x)
            return float(count @ (shape * np.log1p(mean / shape) + x * np.log1p(shape / mean) - ways))

        steadiest = 1e3 * max(self.data.moments[0], 1)
        best = minimize_scalar(negative_log_likelihood, bounds=(-8, np.log(steadiest)), method="bounded")
        shape = np.exp(best.x)
        rate = rate_for(shape)

        def tails(rows: Counts) -> Floats:
            most, mean = np.array([rows.x - 1, rows.x]), rate * rows.t
            return two_sided(np.where(most < 0, 0, betainc(shape, most.clip(0) + 1, shape / (shape + mean))))

        return Rival(-float(best.fun), 2, tails)


def _cumulative(x: Integers, means: Floats) -> Floats:
    """(2, groups, rows): each group's chance of fewer events than each row, and of no more."""
    return poisson_cdf(np.array([x - 1, x])[:, None], means)
