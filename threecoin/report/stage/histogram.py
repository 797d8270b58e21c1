"""Bars for the data and a curve for each component, along one axis. However long the data, it stays small."""

from abc import abstractmethod
from functools import cached_property
from math import floor, log10
from typing import Any, NamedTuple

import numpy as np
from markupsafe import Markup

from threecoin.model.observations import Floats
from threecoin.report.charts.figures import Figure, axis, figure, scatter
from threecoin.report.markup import render
from threecoin.report.stage.picture import Grip, Picture, grip_slots
from threecoin.report.stage.reel import Slots, svg_path
from threecoin.report.stories.base import Story
from threecoin.report.style import GREY, MARKS, blended, brief

Curve = tuple[Floats, Floats]


class Bars(NamedTuple):
    edges: Floats
    heights: Floats
    title: str  # of the axis
    whole: bool = False  # whether the axis counts in whole numbers, so that curves get a dot at each
    dots: Floats = np.empty(0)  # single values, drawn along the axis
    members: Floats = np.empty((0, 1))  # (bars, m): values that stand for those in each bar, and tint it


def round_step(span: float, most: int) -> float:
    """The least round number that covers `span` in no more than `most` steps."""
    decade = 10.0 ** floor(log10(span / most))
    return next(decade * m for m in (1, 2, 5, 10, 20) if span / (decade * m) <= most)


def ticks_between(low: float, high: float, most: int, whole: bool = False) -> Floats:
    """Round numbers, and fewer of them where they are long."""
    most = most if whole else max(3, min(most, 40 // len(f"{high:,.0f}{high - low:.1g}")))
    step = round_step(high - low, most)
    step = max(step, 1) if whole else step
    return np.arange(np.ceil(low / step), np.floor(high / step + 1e-9) + 1) * step


def typical(lengths: Floats, count: Floats, most: int = 24) -> tuple[Floats, Floats]:
    """Up to `most` numbers of tosses or exposures that stand for all, and the rows that each stands for."""
    distinct, position = np.unique(lengths, return_inverse=True)
    rows = np.bincount(position, count).astype(float)
    if len(distinct) <= most:
        return distinct.astype(float), rows
    ranks = (np.arange(most) + 0.5) / most * rows.sum()
    return distinct[np.searchsorted(rows.cumsum(), ranks)].astype(float), np.full(most, rows.sum() / most)


class Histogram(Picture):
    filled = False  # whether the curves are outlines of shapes

    def __init__(self, story: Story) -> None:
        self.story, self.family = story, story.family

    @property
    @abstractmethod
    def bars(self) -> Bars: ...

    @abstractmethod
    def curves(self, theta: Floats) -> list[Curve]:
        """What each component expects, on the scale of the bars. The number of points never varies."""

    @abstractmethod
    def total(self, theta: Floats) -> Curve: ...

    @abstractmethod
    def grips(self, theta: Floats) -> list[Grip]: ...

    def shares(self, theta: Floats, x: Floats) -> Floats | None:
        """(len(x), K): the responsibilities along the axis, if the data are to be tinted by them."""
        return None

    @cached_property
    def span(self) -> tuple[float, float]:
        return float(self.bars.edges[0]), float(self.bars.edges[-1])

    @cached_property
    def top(self) -> float:
        """Fixed by the data, so that nothing but the model moves."""
        return 1.3 * float(self.bars.heights.max())

    def across(self, x: Floats) -> Floats:
        return (x - self.span[0]) / (self.span[1] - self.span[0])

    def value_at(self, share: float) -> float:
        return self.span[0] + min(max(share, 0), 1) * (self.span[1] - self.span[0])

    def _path(self, curve: Curve) -> str:
        return svg_path(self.across(curve[0]), curve[1] / self.top)

    def markup(self, theta: Floats) -> Markup:
        bars, ticks, truth = (
            self.bars,
            ticks_between(*self.span, 13 if self.bars.whole else 7, self.bars.whole),
            self.story.dataset.truth,
        )
        return render(
            "histogram",
            say=self.story.say,
            title=bars.title,
            bars=zip(
                self.across(bars.edges[:-1]),
                np.diff(self.across(bars.edges)),
                bars.heights / self.top,
                strict=True,
            ),
            ticks=zip(self.across(ticks), map(brief, ticks), strict=True),
            dots=self.across(bars.dots),
            marks=MARKS[: theta.shape[1]],
            filled=self.filled,
            tinted=self.shares(theta, bars.edges) is not None,
            truth="" if truth is None else self._path(self.total(truth)),
            grips=self.grips(theta),
        )

    def slots(self, theta: Floats) -> Slots:
        curves, members = self.curves(theta), self.bars.members
        slots = {"curve": list(map(self._path, curves)), "total": self._path(self.total(theta))}
        shares = self.shares(theta, np.append(members, self.bars.dots))
        if shares is not None:
            of_bars = shares[: members.size].reshape(*members.shape, -1).mean(axis=1)
            shares = np.concatenate([of_bars, shares[members.size :]])
        return {**slots, **grip_slots(self.grips(theta)), "tint": [] if shares is None else blended(shares)}

    def figure(self, theta: Floats) -> Figure:
        edges, heights, title, whole, *_ = self.bars
        outline = np.repeat(edges, 2), np.concatenate([[0], np.repeat(heights, 2), [0]])
        traces = [
            scatter(
                *outline,
                fill="tozeroy",
                fillcolor="rgba(138,143,152,0.25)",
                line={"width": 0},
                showlegend=False,
            )
        ]
        lines = [(self.total(theta), self.story.say("chart.together"), {"color": GREY, "width": 1.5})]
        for k, curve in enumerate(self.curves(theta)):
            lines.append(
                (curve, self.story.name(k), {"color": MARKS[k].colour, "dash": MARKS[k].dash, "width": 2.2})
            )
        for (x, y), name, line in lines[self.filled :]:
            shape = {"line": {"width": 0}, "fill": "toself", "fillcolor": line["color"]}
            style: dict[str, Any] = shape if self.filled else {"line": line}
            mode = "lines+markers" if whole and not self.filled else "lines"
            traces.append(scatter(x, np.minimum(y, 2 * self.top), mode, name=name, **style))
        xaxis = axis(title, self.span, showgrid=False)
        yaxis = axis(span=[0, self.top], showticklabels=False, showgrid=False)
        title = self.story.say("chart.fit")
        return figure(
            title, traces, 260, wide=True, xaxis=xaxis, yaxis=yaxis, margin={"l": 8}, showlegend=True
        )
