"""How many heads the rows hold, against what each coin would give."""

from functools import cached_property

import numpy as np

from threecoin.model.distributions import binomial_cdf
from threecoin.model.families.base import rounded
from threecoin.model.families.coins import CHANCE, CoinFamily
from threecoin.model.observations import Floats
from threecoin.report.stage.histogram import Bars, Curve, Histogram, typical
from threecoin.report.stage.picture import Grip
from threecoin.report.style import MARKS

_MOST_BARS = 31
_BINS = 20


class CoinPicture(Histogram):
    family: CoinFamily

    @property
    def informative(self) -> bool:
        return self.family.data.longest > 1  # single tosses make only two bars

    @cached_property
    def _length(self) -> int:
        """The tosses in every row, where each number of heads can have a bar. Otherwise 1, for shares."""
        data = self.family.data
        return data.longest if data.shortest == data.longest < _MOST_BARS else 1

    @cached_property
    def bars(self) -> Bars:
        family, say = self.family, self.story.say
        (heads, tosses, count), m = family.data.tally, self._length
        if family.data.longest == m:
            return Bars(
                np.arange(-0.5, m + 1, dtype=float),
                np.bincount(heads, count, m + 1).astype(float),
                say("chart.heads_axis", m=m),
                True,
            )
        # No share of short rows falls on an edge, where rounding would decide its bar.
        edges = (np.arange(_BINS + 2) - 0.5 + 1e-7) * family.highest_chance / _BINS
        edges = self._close_edges() if self.close_up else edges
        bins = np.searchsorted(edges[1:-1], heads / tosses)
        return Bars(edges, np.bincount(bins, count, len(edges) - 1).astype(float), say("chart.share_axis"))

    def _close_edges(self) -> Floats:
        """Around nearly all the rows. Each bar spans a whole number of heads in the longest of them."""
        data = self.family.data
        (heads, tosses, count), m = data.tally, data.longest
        low, high = np.quantile(heads / tosses * m, [0.005, 0.995], weights=count, method="inverted_cdf")
        width = max(np.ceil((high - low) / np.clip(3 * np.sqrt(data.size), _BINS, 2 * _BINS)), 1)
        first = np.arange(max(np.floor(low) - 2 * width, 0), min(high + 2 * width, m) + 1, width)
        return (np.append(first, first[-1] + width) - 0.5 + 1e-7) / m

    @cached_property
    def _lengths(self) -> tuple[Floats, Floats]:
        """Typical numbers of tosses, and how many rows each stands for."""
        _, tosses, count = self.family.data.tally
        return typical(tosses.astype(float), count)

    def _expected(self, theta: Floats) -> Floats:
        """(K, bars): the rows that each coin would put in each bar."""
        (lengths, rows), (weight, chance) = self._lengths, theta
        most = np.floor(self.bars.edges[1:-1, None] / self._length * lengths)
        below = binomial_cdf(most, lengths, chance[:, None, None]) @ rows
        return weight[:, None] * np.diff(below, prepend=0, append=rows.sum())

    @cached_property
    def _centres(self) -> Floats:
        return (self.bars.edges[:-1] + self.bars.edges[1:]) / 2

    def curves(self, theta: Floats) -> list[Curve]:
        return [(self._centres, expected) for expected in self._expected(theta)]

    def total(self, theta: Floats) -> Curve:
        return self._centres, self._expected(theta).sum(axis=0)

    def grips(self, theta: Floats) -> list[Grip]:
        story, along = self.story, self.across(theta[CHANCE] * self._length).tolist()
        return [
            Grip(
                str(k),
                story.say("grip.chance", name=story.name(k)),
                MARKS[k],
                story.short_name(k),
                along[k],
                0,
                story.written(quantity, theta),
            )
            for k, quantity in enumerate(q for q in story.quantities if q.slot == CHANCE)
        ]

    def dragged(self, theta: Floats, grip: str, x: float, y: float) -> Floats:
        moved, reach = theta.copy(), self.family.highest_chance
        chance = np.clip(
            [self.value_at(x) / self._length], 0.01 * reach, 0.99 * reach
        )  # EM cannot leave 0 or 1
        moved[CHANCE, int(grip)] = rounded(chance, reach)[0]
        return moved
