"""Plotly figures as plain dictionaries. Building `graph_objects` would take longer than a whole step."""

import base64
from collections.abc import Sequence
from math import floor, log10
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from threecoin.model.observations import Floats

Figure = dict[str, Any]
Trace = dict[str, Any]

_LONGEST_LINEAR_AXIS = 60
_GAP = 0.1  # between panels, for their tick labels


def figure(title: str, traces: list[Trace], height: int, wide: bool = False, **layout: Any) -> Figure:
    """Colours left unset take the page's own, in light and dark; see web/charts.js."""
    yaxis = layout.get("yaxis", {})
    # Plotly's automargin would redraw twice, and move the axes between steps.
    room = _label_length(yaxis.get("range", (0, 1))) + 3 * bool(yaxis.get("title", {}).get("text"))
    meta = {"wide": wide, "room": room}
    return {"data": traces, "layout": {"title": {"text": title}, "height": height, "meta": meta, **layout}}


def abreast(
    panels: Sequence[tuple[str, list[Trace], dict[str, Any]]], xaxis: dict[str, Any]
) -> tuple[list[Trace], dict[str, Any]]:
    """The traces and layout of one figure, from each panel's title, traces and y axis."""
    traces, layout, width = list[Trace](), dict[str, Any](annotations=[]), (1 + _GAP) / len(panels)
    for place, (title, own, yaxis) in enumerate(panels):
        n, left = str(place + 1) if place else "", place * width
        traces += [trace | {"xaxis": f"x{n}", "yaxis": f"y{n}"} for trace in own]
        layout[f"xaxis{n}"] = xaxis | {"domain": [left, min(left + width - _GAP, 1)], "anchor": f"y{n}"}
        layout[f"yaxis{n}"] = yaxis | {"anchor": f"x{n}"}
        where = {"xref": "paper", "yref": "paper", "x": left, "y": 1, "xanchor": "left", "yanchor": "bottom"}
        layout["annotations"] += [{"text": title, "showarrow": False, **where}] * bool(title)
    return traces, layout


def _label_length(span: Sequence[float]) -> int:
    """About how many characters the tick labels of a range take."""
    largest, width = max(map(abs, span)), abs(span[1] - span[0])
    places = max(0, 1 - floor(log10(width)))
    if _in_full(span):
        return len(f"-{largest:,.{places}f}")
    return 8 + max(0, floor(log10(largest / width)))


def _in_full(span: Sequence[float]) -> bool:
    return 1e-4 <= max(map(abs, span)) < 1e13


def listed(values: ArrayLike) -> list[float]:
    return np.asarray(values).tolist()


def packed(values: ArrayLike) -> dict[str, str]:
    """Plotly's binary form of an array, for grids."""
    array = np.ascontiguousarray(values, dtype="<f8")
    shape = ",".join(map(str, array.shape))
    return {"dtype": "f8", "shape": shape, "bdata": base64.b64encode(array.tobytes()).decode()}


def scatter(x: ArrayLike, y: ArrayLike, mode: str = "lines", **style: Any) -> Trace:
    hover = {} if "hovertemplate" in style else {"hoverinfo": "skip"}
    return {"type": "scatter", "x": listed(x), "y": listed(y), "mode": mode, **hover, **style}


def many_lines(lines: Sequence[tuple[ArrayLike, ArrayLike]], **style: Any) -> Trace:
    """Separate lines in one trace, which draws far faster than a trace each."""
    x, y = ([value for line in lines for value in (*listed(line[axis]), None)] for axis in (0, 1))
    return {**scatter([], [], **style), "x": x, "y": y}


def axis(title: str = "", span: ArrayLike | None = None, **settings: Any) -> dict[str, Any]:
    fixed: dict[str, Any] = {}
    if span is not None:
        fixed = {"range": listed(span), "exponentformat": "none" if _in_full(listed(span)) else "e"}
    return {"title": {"text": title}, **fixed, **settings}


def padded(values: ArrayLike, least: float = 0.0, margin: float = 0.1) -> list[float]:
    """A range around `values`, at least `least` wide."""
    low, high = float(np.min(values)), float(np.max(values))
    width = max(high - low, least, 1e-12 * abs(high)) or 1.0
    return [(low + high) / 2 + side * width * (0.5 + margin) for side in (-1, 1)]


class IterationAxis:
    """Linear for a short run. For a long one logarithmic, so that both the first steps and the crawl show."""

    def __init__(self, last: int) -> None:
        self.last = max(last, 1)
        self.logarithmic = last > _LONGEST_LINEAR_AXIS

    def at(self, iterations: ArrayLike) -> Floats:
        values = np.asarray(iterations, dtype=float)
        return np.log10(1 + values) if self.logarithmic else values

    def layout(self, title: str, most_ticks: int = 7, **settings: Any) -> dict[str, Any]:
        if self.logarithmic:
            ticks = [0, *(t for t in (1, 10, 100, 1000, 10_000) if t <= self.last)]
            ticks = ticks if len(ticks) <= most_ticks else ticks[::2]
        else:
            step = next(step for step in (1, 2, 5, 10, 20, 50) if self.last / step < most_ticks)
            ticks = list(range(0, self.last + 1, step))
        end = float(self.at(self.last))
        ticktext = [f"{tick:,}" for tick in ticks]
        return axis(
            title, [-0.04 * end, 1.08 * end], tickvals=listed(self.at(ticks)), ticktext=ticktext, **settings
        )
