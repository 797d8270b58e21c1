"""The main picture of a Gaussian mixture. However long the data, it holds a few hundred points."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from threecoin.model.engine.runs import Run
from threecoin.model.engine.sweep import posterior
from threecoin.model.families.gaussians import GaussianFamily
from threecoin.model.observations import Floats, Values
from threecoin.report.charts.figures import Figure, axis, figure, listed, padded, scatter
from threecoin.report.style import GREY, MARKS
from threecoin.text import Words

_MOST_POINTS = 80


class _Summary(NamedTuple):
    edges: Floats
    density: Floats
    points: Values  # every distinct value, or evenly spaced quantiles


_summaries: WeakKeyDictionary[Values, _Summary] = WeakKeyDictionary()


def _summarise(data: Values) -> _Summary:
    if data not in _summaries:
        x, count = data.tally
        span, grain = data.high - data.low, np.diff(x).min()
        width = span / np.clip(2 * np.sqrt(data.size), 10, 70)
        # Rounded data fall evenly into bins only if these are a whole number of steps wide.
        width, margin = (
            (np.ceil(width / grain) * grain, grain / 2) if grain > span / 500 else (width, width / 2)
        )
        edges = data.low - margin + width * np.arange(int((span + margin) / width) + 2)
        density = (
            np.bincount(((x - data.low + margin) / width).astype(int), count, len(edges) - 1)
            / data.size
            / width
        )
        if len(x) > _MOST_POINTS:
            ranks = np.linspace(1, data.size, _MOST_POINTS)
            x = np.unique(x[np.searchsorted(count.cumsum(), ranks).clip(0, len(x) - 1)])
        _summaries[data] = _Summary(edges, density[: len(edges) - 1], Values(x))
    return _summaries[data]


def _curves(theta: Floats, x: Floats) -> Floats:
    weight, mean, variance = theta[..., None]
    distance = np.minimum(np.abs(x - mean) / np.sqrt(variance), 30)
    return weight * np.exp(-0.5 * distance**2) / np.sqrt(2 * np.pi * variance)


def mixture_figure(say: Words, data: Values, run: Run, iteration: int, truth: Floats | None) -> Figure:
    edges, density, points = _summarise(data)
    theta, span = run.theta[..., iteration], padded(edges, margin=0.03)
    # Extra points around a narrow mean keep its peak from falling between the even ones.
    narrow = theta[:, theta[2] < (np.ptp(span) / 25) ** 2]
    around = narrow[1][:, None] + np.sqrt(narrow[2])[:, None] * np.linspace(-4, 4, 25)
    x = np.union1d(np.linspace(span[0], span[1], 120), around.clip(*span))
    end = run.theta[..., -1]
    top = 1.12 * np.clip(_curves(end, end[1]).sum(axis=0).max(), density.max(), 2 * density.max())
    curves = _curves(theta, x)
    bars = np.repeat(edges, 2), np.concatenate([[0], np.repeat(density, 2), [0]])
    traces = [scatter(*bars, fill="tozeroy", fillcolor="rgba(138,143,152,0.25)", line={"width": 0})]
    if truth is not None:
        traces.append(
            scatter(x, _curves(truth, x).sum(axis=0), line={"color": GREY, "dash": "dot", "width": 2})
        )
    traces.append(scatter(x, np.minimum(curves.sum(axis=0), 2 * top), line={"width": 2.5}))
    for mark, curve in zip(MARKS, curves, strict=False):
        line = {"color": mark.colour, "dash": mark.dash, "width": 2}
        traces.append(scatter(x, np.minimum(curve, 2 * top), line=line))
    peaks = np.minimum(np.diag(_curves(theta, theta[1])), 0.88 * top)
    labels = [str(k + 1) for k in range(len(curves))]
    traces.append(scatter(theta[1], peaks, "text", text=labels, textposition="top center"))

    shares = posterior(GaussianFamily(points, 1), theta)[0]
    colours = np.array([list(bytes.fromhex(mark.colour[1:])) for mark in MARKS[: len(curves)]])
    marker = {
        "color": [f"#{bytes(rgb).hex()}" for rgb in (shares @ colours).astype(np.uint8)],
        "symbol": [MARKS[k].symbol for k in shares.argmax(axis=1)],
        "size": 8,
    }
    lines = (f"{say('name.component', k=k + 1)}: %{{customdata[{k}]:.4f}}" for k in range(len(curves)))
    hover = "<br>".join(["%{x}", *lines]) + "<extra></extra>"
    below = np.full(len(points), -0.07 * top)
    traces.append(
        scatter(
            points.x, below, "markers", marker=marker, customdata=listed(shares.round(4)), hovertemplate=hover
        )
    )
    title = say("chart.mixture" if truth is None else "chart.mixture_truth")
    yaxis = axis(span=[-0.14 * top, top], showticklabels=False, showgrid=False)
    return figure(
        title,
        traces,
        200,
        xaxis=axis(span=span, showgrid=False),
        yaxis=yaxis,
        margin={"l": 8, "b": 24},
        wide=True,
    )
