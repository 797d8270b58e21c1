"""How often each count was seen, and within each bar how often each rate expects it."""

from functools import cached_property

import numpy as np

from threecoin.model.distributions import poisson_cdf
from threecoin.model.families.base import rounded
from threecoin.model.families.poissons import RATE, PoissonFamily
from threecoin.model.observations import Floats
from threecoin.report.stage.histogram import Bars, Curve, Histogram, round_step, typical
from threecoin.report.stage.picture import Grip

_MOST_BARS, _MOST_RATE_BARS = 40, 28
_INSET = 0.22  # of a bar, at each side of the expected one within it


class CountPicture(Histogram):
    family: PoissonFamily
    filled = True

    @cached_property
    def bars(self) -> Bars:
        if self.family.data.exposure is not None:
            return self._rate_bars()
        x, count = self.family.data.tally
        low = 0 if x[0] <= x[-1] / 4 else int(x[0]) - 1
        length = max(int(x[-1]) + 2 - low, 5)
        width = -(-length // _MOST_BARS)
        heights = np.bincount((x - low) // width, count, -(-length // width)).astype(float)
        edges = low - 0.5 + width * np.arange(len(heights) + 1, dtype=float)
        return Bars(edges, heights, self.story.say("chart.events_axis"), width == 1)

    def _rate_bars(self) -> Bars:
        """Of each row's events divided by its exposure. The end bars also hold whatever lies beyond them."""
        family = self.family
        (x, t, count), (low, high) = family.data.pairs, family.rate_range
        low, high = 0 if low <= high / 4 else low, max(high, low + 1 / family.data.mean_exposure)
        step = round_step(high - low, _MOST_RATE_BARS)
        centres = np.arange(max(low // step - 1, 0), high // step + 2.5) * step
        # No rate of a round exposure falls on an edge, where rounding would decide its bar.
        edges = np.append(centres, centres[-1] + step) - step * (0.5 - 1e-7)
        heights = np.bincount(np.searchsorted(edges[1:-1], x / t), count, len(centres)).astype(float)
        return Bars(edges, heights, self.story.say("chart.rate_axis"))

    @cached_property
    def _exposures(self) -> tuple[Floats, Floats]:
        return typical(*self.family.data.pairs[1:])

    def _expected(self, theta: Floats) -> Floats:
        """(K, bars): the rows that each component would put in each bar."""
        (t, rows), (weight, rate) = self._exposures, theta[..., None]
        most = np.floor(self.bars.edges[:, None] * t)
        return weight * np.diff(poisson_cdf(most, rate[..., None] * t) @ rows)

    def curves(self, theta: Floats) -> list[Curve]:
        """The outline of each component's layer in the stacked bars: over their tops, and back beneath."""
        edges, expected = self.bars.edges, self._expected(theta)
        inset = _INSET * np.diff(edges)
        left, right = edges[:-1] + inset, edges[1:] - inset
        x = np.concatenate([np.ravel([left, left, right, right], "F"), np.ravel([left, right], "F")[::-1]])
        tops = expected.cumsum(axis=0)
        return [
            (x, np.concatenate([np.ravel([low, high, high, low], "F"), low.repeat(2)[::-1]]))
            for low, high in zip(tops - expected, tops, strict=True)
        ]

    def total(self, theta: Floats) -> Curve:
        return self.bars.edges.repeat(2)[1:-1], self._expected(theta).sum(axis=0).repeat(2)

    def grips(self, theta: Floats) -> list[Grip]:
        story, along = self.story, self.across(theta[RATE]).tolist()
        return [
            Grip(
                str(k),
                story.say("grip.rate", name=story.name(k)),
                rate.mark,
                story.short_name(k),
                along[k],
                0,
                story.written(rate, theta),
            )
            for k, rate in enumerate(story.in_slot(RATE))
        ]

    def dragged(self, theta: Floats, grip: str, x: float, y: float) -> Floats:
        moved, span = theta.copy(), self.span[1] - self.span[0]
        rate = max(self.value_at(x), span / 500)  # EM cannot leave a rate of 0
        moved[RATE, int(grip)] = rounded(np.array([rate]), span / 10)[0]
        return moved
