"""How often each count was seen, and within each bar how often each rate expects it."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from threecoin.model.families.base import rounded
from threecoin.model.families.poissons import RATE
from threecoin.model.observations import Floats
from threecoin.report.stage.histogram import Bars, Curve, Histogram
from threecoin.report.stage.picture import Grip

if TYPE_CHECKING:
    from threecoin.report.stories.counts import CountStory

_MOST_BARS = 40
_INSET = 0.22  # of a bar, at each side of the expected one within it


class CountPicture(Histogram):
    story: "CountStory"
    filled = True

    @cached_property
    def bars(self) -> Bars:
        x, count = self.story.family.data.tally
        low = 0 if x[0] <= x[-1] / 4 else int(x[0]) - 1
        length = max(int(x[-1]) + 2 - low, 5)
        width = -(-length // _MOST_BARS)
        heights = np.bincount((x - low) // width, count, -(-length // width)).astype(float)
        edges = low - 0.5 + width * np.arange(len(heights) + 1, dtype=float)
        return Bars(edges, heights, self.story.say("chart.events_axis"), width == 1)

    def _expected(self, theta: Floats) -> Floats:
        """(K, bars): the rows that each component would put in each bar."""
        from scipy.special import gammaincc

        (weight, rate), above = theta[..., None], self.bars.edges + 0.5
        below = np.where(above > 0, gammaincc(np.maximum(above, 1), rate), 0)  # the Poisson's lower tail
        return self.story.family.data.size * weight * np.diff(below)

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
            for k, rate in enumerate(story.rates)
        ]

    def dragged(self, theta: Floats, grip: str, x: float, y: float) -> Floats:
        moved, span = theta.copy(), self.span[1] - self.span[0]
        rate = max(self.value_at(x), span / 500)  # EM cannot leave a rate of 0
        moved[RATE, int(grip)] = rounded(np.array([rate]), span / 10)[0]
        return moved
