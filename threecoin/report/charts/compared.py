"""Several runs on the same charts: the paths of their parameters, and their log-likelihoods."""

from functools import cached_property
from html import escape
from typing import Any

import numpy as np

from threecoin.model.engine.runs import Sketch
from threecoin.model.observations import Floats
from threecoin.report.charts.figures import (
    Figure,
    IterationAxis,
    Trace,
    abreast,
    axis,
    figure,
    many_lines,
    padded,
    scatter,
)
from threecoin.report.stage.comparison import Comparison, Line
from threecoin.report.stories.base import Panel
from threecoin.report.style import decimals


class ComparedCharts:
    """The traces' `meta` tells the player what they are, as in paths.py."""

    def __init__(self, comparison: Comparison, along: IterationAxis, ahead: bool) -> None:
        """If `ahead`, the rest of each run shows faintly."""
        self.comparison, self.along, self.ahead = comparison, along, ahead
        self.story, self.say, self.lines = comparison.story, comparison.say, comparison.lines

    @cached_property
    def panels(self) -> list[Panel]:
        """One for each parameter, if they are few. Of many columns, only those that are picked out."""
        story = self.story
        if self.comparison.is_narrow:
            return [
                Panel(q.symbol, [q], panel.least_span, panel.span)
                for q in self.comparison.quantities
                for panel in story.panels
                if q in panel.quantities
            ]
        one_column = len(story.axis_names) == 1 and story.family.data.width > 1
        return [
            panel._replace(
                title=escape(story.column_names[story.axes[0]][:20], False),
                quantities=story.in_slot(story.family.location_slot),
            )
            if one_column and panel.quantities[0].columns
            else panel
            for panel in story.panels
        ]

    def _traces(self, line: Line, paths: list[Floats], name: str, places: int) -> list[Trace]:
        x = self.along.at(line.sketch.iterations).round(3)
        pen: dict[str, Any] = (
            {"color": line.colour, "dash": line.dash.replace(" ", "px,") + "px"} if line.number else {}
        )
        run = f"{self.say('kept.run')} {line.number}" if line.number else self.say("kept.own")
        hover = f"{run}<br>{name}%{{y:.{min(places, 15)}f}}<extra></extra>"
        drawn = [(x, path) for path in paths]
        past = many_lines(drawn, line=pen | {"width": 2.2}, meta="past", hovertemplate=hover)
        return [*[many_lines(drawn, line=pen | {"width": 1.5}, opacity=0.3)] * self.ahead, past]

    def _head(self, each: int) -> list[Trace]:
        """The user's own has a trace to itself, so that it can take the page's ink."""
        colours = [line.colour for line in self.lines[:-1] for _ in range(each)]
        return [
            scatter([], [], "markers", meta="head", marker=marker, cliponaxis=False)
            for marker in ({"size": 8, "color": colours, "opacity": 1, "line": {"width": 0}}, {"size": 8})
        ]

    def _heads(self, paths: list[list[Floats]], iteration: int) -> list[dict[str, Any]]:
        points = [
            [
                (
                    float(self.along.at(min(iteration, line.sketch.iterations[-1]))),
                    np.interp(iteration, line.sketch.iterations, path),
                )
                for path in some
            ]
            for line, some in zip(self.lines, paths, strict=True)
        ]
        groups = [point for some in points[:-1] for point in some], points[-1]
        return [{"x": [x for x, _ in group], "y": [float(y) for _, y in group]} for group in groups]

    def _iterations(self, title: str, most_ticks: int) -> dict[str, Any]:
        return self.along.layout(title, most_ticks, showgrid=False, showticklabels=self.ahead)

    def _paths_in(self, panel: Panel) -> list[list[Floats]]:
        return [[q.of(line.sketch.theta) for q in panel.quantities] for line in self.lines]

    def _panel(self, panel: Panel) -> tuple[str, list[Trace], dict[str, Any]]:
        paths, traces = self._paths_in(panel), []
        places = decimals(self.story.scale(panel.quantities[0], self.lines[-1].sketch.theta[..., 0]))
        for line, some in zip(self.lines, paths, strict=True):
            traces += self._traces(line, some, "", places)
        span = panel.span or padded(np.hstack([path for some in paths for path in some]), panel.least_span)
        return f"<b>{panel.title}</b>", traces + self._head(len(panel.quantities)), axis(span=span, nticks=4)

    def paths(self) -> Figure:
        traces, layout = abreast([self._panel(panel) for panel in self.panels], self._iterations("", 4))
        return figure(self.say("chart.estimates"), traces, 200, **layout)

    def log_likelihoods(self, others: dict[str, list[Sketch]]) -> Figure:
        """`others` are thin lines, by their colour."""
        traces = []
        for colour, sketches in others.items():
            drawn = [(self.along.at(s.iterations).round(3), s.log_likelihood.round(4)) for s in sketches]
            pen = {"color": colour, "width": 1.2}
            traces += [many_lines(drawn, line=pen, opacity=0.15)] * self.ahead
            traces.append(many_lines(drawn, line=pen, meta="past"))
        for line in self.lines:
            traces += self._traces(line, [line.log_likelihood], "L = ", 4)
        span = self.comparison.log_likelihood_span([s for sketches in others.values() for s in sketches])
        title = self.say("chart.iteration_log" if self.along.logarithmic else "column.iteration")
        return figure(
            self.say("chart.log_likelihood_short"),
            traces + self._head(1),
            200,
            xaxis=self._iterations(title, 7),
            yaxis=axis(span=padded(span, 0.01), nticks=4),
        )

    def heads(self, iteration: int, with_paths: bool) -> list[dict[str, Any]]:
        charts = [self._paths_in(panel) for panel in self.panels] if with_paths else []
        charts.append([[line.log_likelihood] for line in self.lines])
        return [head for paths in charts for head in self._heads(paths, iteration)]
