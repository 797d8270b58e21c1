"""Judging coins. Their rival is one population whose chances are smoothly spread."""

import numpy as np

from threecoin.model.distributions import binomial_cdf
from threecoin.model.families.coins import CHANCE, CoinFamily
from threecoin.model.families.parameters import WEIGHT
from threecoin.model.inference.checks.base import Check, Rival, hidden_groups
from threecoin.model.inference.checks.known_groups import wilson
from threecoin.model.inference.checks.line import (
    PLAINLY_NEAR,
    distance_from_uniform,
    smooth_spread,
    two_sided,
)
from threecoin.model.observations import Floats, Integers, Tosses

_FEWEST_LONG_ROWS = 10


class TossesCheck(Check):
    data: Tosses

    @staticmethod
    def least_interval(family: CoinFamily, theta: Floats, z: float) -> tuple[Floats, Floats]:
        seen = np.array([np.full(family.components, family.data.size), theta[WEIGHT] * family.data.totals[1]])
        return wilson(theta, seen, z)

    def simulate(self, theta: Floats, random: np.random.Generator) -> Tosses:
        tosses = np.repeat(self.data.tosses, self.data.count)
        return Tosses(
            random.binomial(tosses, theta[CHANCE, hidden_groups(theta, len(tosses), random)]), tosses
        )

    def discrepancy(self, theta: Floats) -> float:
        heads, tosses, count = self.data.tally
        return distance_from_uniform(theta[WEIGHT] @ _cumulative(heads, tosses, theta[CHANCE]), count)

    def could_show_groups(self) -> bool:
        _, tosses, count = self.data.tally
        return bool(count[tosses >= 3].sum() >= min(_FEWEST_LONG_ROWS, self.data.size / 2))

    def tails(self, theta: Floats) -> Floats:
        heads, tosses = self.data.heads, self.data.tosses
        seen = theta[WEIGHT] * self.data.totals[1]
        chances = (theta[CHANCE] * seen + 0.5) / (seen + 1)  # no heads so far does not mean none ever
        far = np.ones(len(heads), dtype=bool)
        for p in chances:
            far &= (heads - tosses * p) ** 2 > PLAINLY_NEAR**2 * tosses * p * (1 - p)
        tails = np.ones(len(heads))
        tails[far] = two_sided(_cumulative(heads[far], tosses[far], chances)).max(axis=0)
        return tails

    def rival(self) -> Rival | None:
        if self.data.longest < 2 or self.data.totals[0] in (0, self.data.totals[1]):
            return None
        charge = np.log(self.data.size) / 2
        return max(self._beta(), self._flat(), key=lambda r: r.log_likelihood - charge * r.free_parameters)

    def _flat(self) -> Rival:
        """Chances spread evenly between two bounds, charged as much as two groups are."""
        from scipy.optimize import minimize
        from scipy.special import betainc, betaln

        heads, tosses, count = self.data.tally
        a, b, rates = heads + 1.0, tosses - heads + 1.0, heads / tosses
        centre = np.average(rates, weights=count)
        reach = np.sqrt(3 * np.average((rates - centre) ** 2, weights=count)) + 1e-12

        def bounds(point: Floats) -> Floats:
            return (centre + reach * point).clip(0, 1)

        def depth(point: Floats) -> float:
            low, high = bounds(point)
            between = np.maximum(betainc(a, b, high) - betainc(a, b, low), 1e-300)
            return float(-count @ np.log(between / (high - low))) if high - low > 1e-6 * reach else np.inf

        options = {
            "xatol": 0.02,
            "fatol": 0.1,
            "maxfev": 50,
            "initial_simplex": [[-1, 1], [-0.7, 1], [-1, 0.7]],
        }
        best = minimize(depth, [-1, 1], method="Nelder-Mead", options=options)

        def tails(rows: Tosses) -> Floats:
            return two_sided(_cumulative(rows.heads, rows.tosses, np.linspace(*bounds(best.x))).mean(axis=1))

        return Rival(float(count @ betaln(a, b) - best.fun), 3, tails)

    def _beta(self) -> Rival:
        from scipy.optimize import minimize
        from scipy.special import betaincinv, betaln, expit, logit

        heads, tosses, count = self.data.tally

        def shapes(point: Floats) -> Floats:
            return expit([point[0], -point[0]]) * np.exp(point[1])

        def depth(point: Floats) -> float:
            a, b = shapes(point)
            return float(count @ (betaln(a, b) - betaln(heads + a, tosses - heads + b)))

        # Beyond this concentration the spread is nil, and the logs of beta functions lose their digits.
        centre, most = logit(self.data.totals[0] / self.data.totals[1]), np.log(1e3 * self.data.longest)
        start = min((np.array([centre, size]) for size in np.linspace(-2, most - 1, 16)), key=depth)
        options = {"initial_simplex": start + np.array([[0, 0], [0.2, 0], [0, 0.5]]), "xatol": 1e-2}
        best = minimize(depth, start, method="Nelder-Mead", bounds=[(-40, 40), (-6, most)], options=options)

        def tails(rows: Tosses) -> Floats:
            weights, levels = smooth_spread()
            chances = betaincinv(*shapes(best.x), levels)
            return two_sided(weights @ _cumulative(rows.heads, rows.tosses, chances))

        # A spread that is heaped at both ends is much like two groups, so it is charged as much.
        return Rival(-float(best.fun), 2 + int(shapes(best.x).max() < 1), tails)


def _cumulative(heads: Integers, tosses: Integers, chances: Floats) -> Floats:
    """(2, coins, rows): each coin's chance of fewer heads than each row, and of no more."""
    return binomial_cdf(np.array([heads - 1, heads])[:, None], tosses, chances[:, None])
