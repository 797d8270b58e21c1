"""A run's paths and log-likelihood, on axes that fit the whole run and so never move."""

from functools import cached_property
from typing import Any

import numpy as np

from threecoin.model.engine.runs import Run, landmarks
from threecoin.model.observations import Floats
from threecoin.report.charts.figures import (
    Figure,
    IterationAxis,
    Trace,
    abreast,
    axis,
    figure,
    listed,
    padded,
    scatter,
)
from threecoin.report.stories.base import Panel, Story
from threecoin.report.style import GREY, decimals, number

MOST_POINTS = 120


class Paths:
    """A trace's `meta` tells the player what it is: "past", "head", "truth", or a "secret" path ahead."""

    def __init__(
        self, story: Story, run: Run, along: IterationAxis, ahead: bool = True, large: bool = False
    ) -> None:
        """If `ahead`, the rest of the run shows faintly. `large` charts print their values, and zoom."""
        self.large = large
        self.story, self.run, self.ahead = story, run, ahead
        self.panels, self.along = story.panels, along
        self.kept = landmarks(run.iterations, MOST_POINTS)

    @property
    def title(self) -> str:
        return self.panels[0].title if len(self.panels) == 1 else self.story.say("chart.estimates")

    @cached_property
    def _spans(self) -> list[list[float]]:
        thetas = [self.run.theta[..., self.kept], *([] if self.story.truth is None else [self.story.truth])]
        return [
            list(
                panel.span
                or padded(
                    np.hstack([q.of(theta) for q in panel.quantities for theta in thetas]),
                    panel.least_span,
                    0.12,
                )
            )
            for panel in self.panels
        ]

    def _lines(self, y: Floats, name: str, places: int, line: dict[str, Any]) -> list[Trace]:
        x, when = self.along.at(self.kept), self.story.say("column.iteration")
        template = f"{when} %{{customdata:,}}<br>{name} = %{{y:.{min(places, 15)}f}}<extra></extra>"
        hover: dict[str, Any] = {"customdata": listed(self.kept), "hovertemplate": template}
        mode = "lines+markers" if self.large and not self.along.logarithmic else "lines"
        past = scatter(x, y, mode, meta="past", line=line | {"width": 2.4}, marker={"size": 6}, **hover)
        # A puzzle is typed out and has a truth. Its paths ahead wait for the first Step.
        dataset = self.story.dataset
        hover["meta"] = "secret" if dataset.built_in and dataset.truth is not None else "ahead"
        faint = {"color": line.get("color", GREY), "dash": "2px,3px", "width": 1.3}
        return [past, *[scatter(x, y, line=faint, opacity=0.6, **hover)] * self.ahead]

    def _traces(self, panel: Panel) -> list[Trace]:
        story, theta, traces = self.story, self.run.theta[..., self.kept], []
        for quantity in panel.quantities:
            colour, places = quantity.mark.colour, decimals(story.scale(quantity, theta[..., 0]))
            traces += self._lines(quantity.of(theta), quantity.symbol, places, {"color": colour})
            if story.truth is not None:
                hover = story.say("chart.true", name=quantity.symbol) + " = %{y}<extra></extra>"
                level, dashed = (
                    [float(quantity.of(story.truth))] * 2,
                    {"color": colour, "dash": "longdash", "width": 1},
                )
                traces.append(
                    scatter(
                        self.along.at([0, self.along.last]),
                        level,
                        meta="truth",
                        line=dashed,
                        hovertemplate=hover,
                    )
                )
        marks = [quantity.mark for quantity in panel.quantities]
        marker = {
            "color": [m.colour for m in marks],
            "symbol": [m.symbol for m in marks],
            "size": 10,
            "opacity": 1,
        }
        traces.append(scatter([], [], "markers", meta="head", marker=marker, cliponaxis=False))
        if len(self.panels) == 1:
            traces.append(_labels())
        return traces

    def figures(self) -> list[Figure]:
        say, count = self.story.say, len(self.panels)
        panels = [
            (panel.title * (count > 1), self._traces(panel), axis(span=span, nticks=7 if self.large else 4))
            for panel, span in zip(self.panels, self._spans, strict=True)
        ]
        traces, layout = abreast(panels, self._iterations("", 8 // count + 1))
        heights = self.run.log_likelihood
        climb = [
            *self._lines(heights[self.kept], "L", 4, {}),
            scatter([], [], "markers", meta="head", marker={"size": 10}, cliponaxis=False),
            *[_labels()] * self.large,
        ]
        xaxis = self._iterations(
            say("chart.iteration_log" if self.along.logarithmic else "column.iteration"), 9
        )
        ends = np.unique(heights[[0, -1]].round(4))
        places = int(np.clip(1 - np.floor(np.log10(max(np.ptp(ends), 1e-3))), 0, 4))
        ticktext = [number(height, places=places) for height in ends]
        yaxis = axis(
            span=padded(ends, 0.01), tickvals=listed(ends), ticktext=ticktext, showticklabels=self.ahead
        )
        if self.large:
            yaxis = axis(span=padded(ends, 0.01), nticks=6, showticklabels=self.ahead)
        figures = [
            figure(self.title, traces, 255, **layout),
            figure(say("chart.log_likelihood"), climb, 255, xaxis=xaxis, yaxis=yaxis),
        ]
        for chart, labelled in zip(figures, (count == 1, True), strict=True) if self.large else ():
            chart["layout"] |= {"uirevision": repr(self._spans), "margin": {"r": 85 if labelled else 14}}
            chart["layout"]["meta"]["zooms"] = True
        return figures

    def _iterations(self, title: str, most_ticks: int) -> dict[str, Any]:
        return self.along.layout(title, most_ticks, showgrid=False, showticklabels=self.ahead)

    def heads(self, iteration: int) -> list[dict[str, Any]]:
        x, theta = float(self.along.at(iteration)), self.run.theta[..., iteration]
        heads: list[dict[str, Any]] = []
        for panel, span in zip(self.panels, self._spans, strict=True):
            y = [float(quantity.of(theta)) for quantity in panel.quantities]
            heads.append({"x": [x] * len(y), "y": y})
            if len(self.panels) == 1:
                text = [
                    f"\u2002{q.tag}" + f" = {self.story.written(q, theta)}" * self.large
                    for q in panel.quantities
                ]
                gap = (0.08 if self.large else 0.14) * (span[1] - span[0])
                heads.append({"x": [x] * len(y), "y": _apart(y, gap), "text": text})
        reached = {"x": [x], "y": [float(self.run.log_likelihood[iteration])]}
        return [*heads, reached, *[{**reached, "text": ["\u2002" + number(reached["y"][0])]}] * self.large]

    def moves(self) -> Floats:
        return np.max(
            [
                np.abs(np.diff(quantity.of(self.run.theta))) / (high - low)
                for panel, (low, high) in zip(self.panels, self._spans, strict=True)
                for quantity in panel.quantities
            ],
            axis=0,
        )


def _labels() -> Trace:
    return scatter([], [], "text", meta="head", text=[], textposition="middle right", cliponaxis=False)


def _apart(heights: list[float], gap: float) -> list[float]:
    """Places for labels: as near to `heights` as they can be, and at least `gap` apart."""
    order, steps = np.argsort(heights), gap * np.arange(len(heights))
    closed = np.sort(heights) - steps
    pushed = (np.maximum.accumulate(closed) + np.minimum.accumulate(closed[::-1])[::-1]) / 2
    return listed((pushed + steps)[np.argsort(order)])
