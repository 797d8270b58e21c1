"""A mixture of K Poisson distributions, for counts of events (Hasselblad 1969).

Here theta is [π, λ]: each component's weight, and its rate of events per unit of exposure.
A row has x events in the exposure t, which is 1 unless the data give it.
"""

from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from threecoin.model.condense.counts import condense_counts
from threecoin.model.distributions import log_poisson_peak
from threecoin.model.engine.blocks import Block
from threecoin.model.engine.logs import log, log_ratio
from threecoin.model.engine.sums import Sums
from threecoin.model.errors import InputError
from threecoin.model.families.base import Family, rounded
from threecoin.model.families.parameters import WEIGHTS, Form, Parameter, Role
from threecoin.model.observations import MAX_COUNT, MAX_MAGNITUDE, Counts, Floats, Integers

RATE = 1
_FEWEST_SEEDS = 60
_TELLING = 10  # so many events tell a rate, however short their exposure


class Poissons(NamedTuple):
    """A weight and a rate per component. For many starts, the first axis is the start."""

    weights: Any
    rates: Any


class PoissonFamily(Family):
    def log_joint(self, theta: Floats, rows: Block) -> Floats:
        """log of π·e^(−λt)·(λt)ˣ / x!, measured from its peak at λt = x so that large counts keep digits."""
        pi, rate = rows.for_each_row(theta)
        x, t = rows.columns
        mean = rate * t
        return log(pi) - (mean - x) + x * log_ratio(mean, np.maximum(x, 1)) + rows.derived(_peak)

    def m_step(self, sums: Sums, theta: Floats) -> Floats:
        events, exposure = sums.totals  # Σγx and Σγt
        pi = sums.size / sums.n
        rate = events / exposure
        return np.array([pi, rate])

    @classmethod
    def draw(cls, theta: Floats, hidden: Integers, length: int, random: np.random.RandomState) -> Counts:
        if theta[RATE].max() > MAX_COUNT / 2:
            raise InputError("rate_too_high", limit=MAX_COUNT // 2)
        return Counts(random.poisson(theta[RATE, hidden]))

    @classmethod
    def spaced(cls, components: int, width: int | None = None) -> Floats:
        """A count's square root has a standard deviation near ½, so these lie about 3.5 of them apart."""
        return np.array(
            [np.full(components, 1 / components), ((1.4 + 1.75 * np.arange(components)) ** 2).round()]
        )

    # The description, and the data.

    observations = Counts
    forms = (Form(Poissons, WEIGHTS, Parameter("rates", Role.RATE, 0, MAX_MAGNITUDE)),)
    data: Counts

    def bind(self) -> None:
        x, t, self.count = self.data.pairs
        self._table, self.rows = np.array([x, t]), len(x)

    def columns(self, rows: slice) -> Floats:
        return self._table[:, rows]

    def input_columns(self, rows: slice) -> Floats:
        return np.array([self.data.x[rows], self.data.t[rows]])

    def condensed(self) -> Self:
        return self.on_condensed(condense_counts(self.data))

    # Starts, and the parameter space.

    @cached_property
    def _seeds(self) -> tuple[Floats, Floats]:
        """Rates that the counts make likely. Long exposures count for more, as their rates are surer."""
        x, t, count = condense_counts(self.data).pairs
        count = count * t
        copies = -(-_FEWEST_SEEDS // len(x))
        # Half of the spread of a count is chance, and no start should lie at 0.
        rates = ((x + np.random.default_rng(0).gamma(x + 1, size=(copies, len(x)))) / t).ravel() / 2
        order = np.argsort(rates)
        return rates[order, None], np.tile(count, copies)[order] / (copies * count.sum())

    def seeds(self) -> tuple[Floats, Floats]:
        return self._seeds

    def start_at(self, seeds: Floats, random: np.random.Generator | None) -> Floats:
        return seeds[None, ..., 0]

    @cached_property
    def rate_range(self) -> tuple[float, float]:
        """Of the rows' own rates. One event in a very short exposure is a huge rate that means nothing."""
        x, t = self._table
        sure = t >= self.data.mean_exposure / 10
        rates = (x / t)[sure | (x >= _TELLING)]
        return float(rates.min()), float(rates.max())

    def location_grid(self) -> Floats:
        low, high = self.rate_range
        span = max(high - low, 1 / self.data.mean_exposure)
        # EM can never leave a rate of exactly 0, so the lowest cell starts just above.
        return rounded(np.maximum(low + span * np.arange(101) / 100, span / 1000), span / 100)

    def units(self, theta: Floats) -> Floats:
        """A rate is measured in the standard deviation of its counts, or in events if that is less than 1."""
        units, exposure = np.ones(theta.shape), self.data.mean_exposure
        units[RATE] = np.sqrt(np.maximum(theta[RATE] * exposure, 1)) / exposure
        return units

    def edges(self, theta: Floats) -> Floats:
        return np.concatenate([*theta])


def _peak(rows: Block) -> Floats:
    """log P(x | λt = x)."""
    return log_poisson_peak(rows.columns[0])
