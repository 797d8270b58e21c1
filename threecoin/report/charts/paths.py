"""A run's paths and log-likelihood, up to one iteration, on axes that fit the whole run."""

from typing import Any

import numpy as np

from threecoin.model.engine.runs import Run, landmarks
from threecoin.model.observations import Floats, Integers
from threecoin.report.charts.figures import (
    Figure,
    IterationAxis,
    Trace,
    axis,
    figure,
    listed,
    padded,
    scatter,
)
from threecoin.report.stories.base import Panel, Story
from threecoin.report.style import decimals

MOST_POINTS = 120
_MOST_MARKERS = 25
_MOST_LABELS = 4  # more would overprint, and their shapes still tell the lines apart


def run_figures(story: Story, run: Run, iteration: int, brief: bool = False) -> list[Figure]:
    """If `brief`, a picture of the fit takes the place of the paths."""
    kept = landmarks(run.iterations, MOST_POINTS)
    shown = np.append(kept[kept < iteration], iteration)
    pictures = story.pictures(run, iteration)
    if brief and pictures:
        picture = {**pictures[0], "layout": {**pictures[0]["layout"], "height": 255}}
        picture["layout"]["meta"]["wide"] = False
        return [picture, _log_likelihood(story, run, shown, 255)]
    height = 165 if pictures else 255
    paths = [_paths(story, run, panel, kept, shown, height) for panel in story.panels]
    return [*pictures, *paths, _log_likelihood(story, run, shown, height)]


def _line(story: Story, run: Run, shown: Integers, y: Floats, name: str, places: int, **style: Any) -> Trace:
    when = story.say("column.iteration")
    hover = f"{when} %{{customdata:,}}<br>{name} = %{{y:.{min(places, 15)}f}}<extra></extra>"
    x = IterationAxis(run.iterations).at(shown)
    style["marker"] = {**style.get("marker", {}), "size": 7, "opacity": 1, "line": {"width": 0}}
    mode = "lines+markers" if run.iterations <= _MOST_MARKERS else "lines"
    return scatter(x, y, mode, customdata=listed(shown), hovertemplate=hover, **style)


def _iteration_axis(story: Story, run: Run, compact: bool) -> dict[str, Any]:
    along = IterationAxis(run.iterations)
    title = story.say("chart.iteration_log" if along.logarithmic else "column.iteration")
    return along.layout(title, 4 if compact else 8)


def _paths(story: Story, run: Run, panel: Panel, kept: Integers, shown: Integers, height: int) -> Figure:
    truth, theta = story.truth, run.theta[..., shown]
    xaxis = _iteration_axis(story, run, compact=len(story.panels) > 1)
    extent = [quantity.of(run.theta[..., kept]) for quantity in panel.quantities]
    traces = []
    for quantity in panel.quantities:
        mark, places = quantity.mark, decimals(story.scale(quantity, run.theta[..., 0]))
        line = {"color": mark.colour, "dash": mark.dash, "width": 2.2}
        marker = {"color": mark.colour, "symbol": mark.symbol}
        traces.append(
            _line(story, run, shown, quantity.of(theta), quantity.symbol, places, line=line, marker=marker)
        )
        if truth is not None:
            level = float(quantity.of(truth))
            extent.append(np.array([level]))
            hover = story.say("chart.true", name=quantity.symbol) + " = %{y}<extra></extra>"
            dotted = {"color": mark.colour, "dash": "dot", "width": 1.2}
            traces.append(scatter(xaxis["range"], [level] * 2, line=dotted, hovertemplate=hover))
    span = padded(np.concatenate(extent), panel.least_span, 0.12)
    heads = np.array([quantity.of(theta)[-1] for quantity in panel.quantities])
    x = np.full(len(heads), IterationAxis(run.iterations).at(shown[-1]))
    marks = [quantity.mark for quantity in panel.quantities]
    head = {"color": [m.colour for m in marks], "symbol": [m.symbol for m in marks], "size": 11}
    labels = [f" {quantity.tag}" * (len(marks) <= _MOST_LABELS) for quantity in panel.quantities]
    traces.append(
        scatter(x, heads, "markers+text", marker=head, text=labels, textposition=_apart(heads, span))
    )
    title = (
        panel.title
        if truth is None or len(story.panels) > 1
        else story.say("chart.with_truth", title=panel.title)
    )
    return figure(title, traces, height, xaxis=xaxis, yaxis=axis(span=span, nticks=height // 36))


def _apart(heads: Floats, span: list[float]) -> list[str]:
    """Label positions that stay readable where lines meet."""
    order, close = np.argsort(heads), 0.07 * (span[1] - span[0])
    gaps = np.diff(heads[order], prepend=-np.inf, append=np.inf) < close
    places = {(True, False): "top right", (False, True): "bottom right"}
    return [places.get((gaps[rank], gaps[rank + 1]), "middle right") for rank in np.argsort(order)]


def _log_likelihood(story: Story, run: Run, shown: Integers, height: int) -> Figure:
    heights = run.log_likelihood
    line = _line(story, run, shown, heights[shown], "L", 4, line={"width": 2.2})
    head = scatter(line["x"][-1:], line["y"][-1:], "markers", marker={"size": 11})
    compact = len(story.panels) > 1
    yaxis = axis(span=padded(heights[[0, -1]], 0.01), nticks=height // 36)
    title = story.say("chart.log_likelihood_short" if compact else "chart.log_likelihood")
    return figure(title, [line, head], height, xaxis=_iteration_axis(story, run, compact), yaxis=yaxis)
