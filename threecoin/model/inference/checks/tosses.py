"""Judging coins. Their rival is one population whose chances are smoothly spread."""

import numpy as np

from threecoin.model.distributions import binomial_cdf
from threecoin.model.families.coins import CHANCE, CoinFamily
from threecoin.model.families.parameters import WEIGHT
from threecoin.model.inference.checks.base import Check, Rival, best_rival, hidden_groups
from threecoin.model.inference.checks.known_groups import wilson
from threecoin.model.inference.checks.line import (
    PLAINLY_NEAR,
    cell_between,
    distance_from_uniform,
    flat_spread,
    smooth_spread,
    two_sided,
)
from threecoin.model.inference.valleys import Normals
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

    def as_normals(self, theta: Floats) -> Normals:
        """On the arcsine scale, where an observation of the usual length has one variance at any chance."""
        _, tosses, count = self.data.tally
        m = np.quantile(tosses, 0.5, weights=count, method="inverted_cdf")
        means = np.arcsin(np.sqrt((m * theta[CHANCE] + 0.5) / (m + 1)))
        return Normals(theta[WEIGHT], means[:, None], np.full((len(means), 1, 1), 1 / (4 * m + 4)))

    def coordinates(
        self, theta: Floats, hidden: Integers, random: np.random.Generator
    ) -> tuple[Floats, Floats]:
        heads = self.data.heads
        return cell_between(*np.arcsin(np.sqrt(np.array([heads, heads + 1]) / (self.data.tosses + 1))))

    def could_show_groups(self) -> bool:
        _, tosses, count = self.data.tally
        return bool(count[tosses >= 3].sum() >= min(_FEWEST_LONG_ROWS, self.data.size / 2))

    def tails(self, theta: Floats) -> Floats:
        heads, tosses = self.data.heads, self.data.tosses
        seen = theta[WEIGHT] * self.fitted.totals[1]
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
        return best_rival(self.data.size, self._beta(), self._flat())

    def _flat(self) -> Rival:
        """Chances spread evenly between two bounds, charged as much as two groups are."""
        from scipy.special import betainc, betaln

        heads, tosses, count = self.data.tally
        a, b = heads + 1.0, tosses - heads + 1.0
        bounds, log_likelihood = flat_spread(heads / tosses, count, lambda p: betainc(a, b, p), 1)

        def tails(rows: Tosses) -> Floats:
            return two_sided(_cumulative(rows.heads, rows.tosses, np.linspace(*bounds)).mean(axis=1))

        return Rival(log_likelihood + float(count @ betaln(a, b)), 3, tails)

    def _beta(self) -> Rival:
        from scipy.optimize import minimize
        from scipy.special import betaincinv, betaln, expit, logit

        heads, tosses, count = self.data.tally

        def shapes(point: Floats) -> Floats:
            return expit([point[0], -point[0]]) * np.exp(point[1])

        def negative_log_likelihood(point: Floats) -> float:
            a, b = shapes(point)
            return float(count @ (betaln(a, b) - betaln(heads + a, tosses - heads + b)))

        # Beyond this concentration the spread is nil, and the logs of beta functions lose their digits.
        centre, most = logit(self.data.totals[0] / self.data.totals[1]), np.log(1e3 * self.data.longest)
        start = min(
            (np.array([centre, size]) for size in np.linspace(-2, most - 1, 16)), key=negative_log_likelihood
        )
        options = {"initial_simplex": start + np.array([[0, 0], [0.2, 0], [0, 0.5]]), "xatol": 1e-2}
        best = minimize(
            negative_log_likelihood,
            start,
            method="Nelder-Mead",
            bounds=[(-40, 40), (-6, most)],
            options=options,
        )

        def tails(rows: Tosses) -> Floats:
            weights, levels = smooth_spread()
            chances = betaincinv(*shapes(best.x), levels)
            return two_sided(weights @ _cumulative(rows.heads, rows.tosses, chances))

        # A spread that is heaped at both ends is much like two groups, so it is charged as much.
        return Rival(-float(best.fun), 2 + int(shapes(best.x).max() < 1), tails)


def _cumulative(heads: Integers, tosses: Integers, chances: Floats) -> Floats:
    """(2, coins, rows): each coin's chance of fewer heads than each row, and of no more."""
    return binomial_cdf(np.array([heads - 1, heads])[:, None], tosses, chances[:, None])
