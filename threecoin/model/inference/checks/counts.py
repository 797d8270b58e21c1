"""Judging counts. Their rival is one population whose rates are smoothly spread: the negative binomial."""

import numpy as np

from threecoin.model.families.parameters import WEIGHT
from threecoin.model.families.poissons import RATE
from threecoin.model.inference.checks.base import Check, Rival, hidden_groups
from threecoin.model.inference.checks.line import PLAINLY_NEAR, distance_from_uniform, two_sided
from threecoin.model.observations import MAX_COUNT, Counts, Floats, Integers


class CountsCheck(Check):
    data: Counts

    def simulate(self, theta: Floats, random: np.random.Generator) -> Counts:
        rates = theta[RATE, hidden_groups(theta, self.data.size, random)]
        return Counts(np.minimum(random.poisson(rates), MAX_COUNT))

    def discrepancy(self, theta: Floats) -> float:
        x, count = self.data.tally
        return distance_from_uniform(theta[WEIGHT] @ _cumulative(x, theta[RATE]), count)

    def tails(self, theta: Floats) -> Floats:
        x = self.data.x
        rates = theta[RATE] + 0.5 / np.maximum(theta[WEIGHT] * self.data.size, 1)  # none so far is not never
        far = np.ones(len(x), dtype=bool)
        for rate in rates:
            far &= (x - rate) ** 2 > PLAINLY_NEAR**2 * rate
        tails = np.ones(len(x))
        tails[far] = two_sided(_cumulative(x[far], rates)).max(axis=0)
        return tails

    def rival(self) -> Rival | None:
        from scipy.optimize import minimize_scalar
        from scipy.special import betainc, betaln

        (x, count), mean = self.data.tally, self.data.moments[0]
        if mean == 0:
            return None

        def depth(log_shape: float) -> float:
            shape = np.exp(log_shape)
            ways = -betaln(shape, x + 1) - np.log(shape + x)
            return float(count @ (shape * np.log1p(mean / shape) + x * np.log1p(shape / mean) - ways))

        best = minimize_scalar(depth, bounds=(-8, np.log(1e3 * max(mean, 1))), method="bounded")
        shape = np.exp(best.x)

        def tails(rows: Counts) -> Floats:
            most = np.array([rows.x - 1, rows.x])
            return two_sided(np.where(most < 0, 0, betainc(shape, most.clip(0) + 1, shape / (shape + mean))))

        return Rival(-float(best.fun), 2, tails)


def _cumulative(x: Integers, rates: Floats) -> Floats:
    """(2, groups, rows): each group's chance of fewer events than each row, and of no more."""
    from scipy.special import gammaincc

    most = np.array([x - 1, x], dtype=float)[:, None]
    return np.where(most < 0, 0, gammaincc(most.clip(0) + 1, rates[:, None]))
