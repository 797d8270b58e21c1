"""What the pictures over two components' locations have in common."""

from collections.abc import Sequence
from typing import Any

from numpy.typing import ArrayLike

from threecoin.model.families.parameters import WEIGHT
from threecoin.model.observations import Floats
from threecoin.model.starts.maps import Pair
from threecoin.report.charts.figures import (
    Trace,
    axis,
    scatter,
)
from threecoin.report.stories.base import Quantity, Story

HEIGHT = 440
OUTLINED = {"color": "#fff", "size": 14, "shadow": "0 0 3px #000, 0 0 2px #000"}  # legible on any colour


def plane_quantities(story: Story, pair: Pair) -> dict[str, Quantity]:
    """The two locations along the axes, and a weight to go with them."""
    by_place = {(quantity.slot, quantity.component): quantity for quantity in story.quantities}
    return {
        "weight": by_place[WEIGHT, pair[0]],
        "x": by_place[story.family.place, pair[0]],
        "y": by_place[story.family.place, pair[1]],
    }


def square_axes(titles: Sequence[str], spans: Sequence[ArrayLike]) -> dict[str, Any]:
    x, y = (axis(title, span, showgrid=False) for title, span in zip(titles, spans, strict=True))
    return {"xaxis": x, "yaxis": y}


def path_traces(
    story: Story, theta: Floats, pair: Pair, ends: Sequence[str] = ("start", "end")
) -> list[Trace]:
    """White on black, to show on any colour."""
    x, y = story.family.places(theta)[list(pair)]
    marker = {
        "color": "#fff",
        "line": {"color": "#111", "width": 1.5},
        "size": 12,
        "symbol": ["circle", "star"],
    }
    labels = [story.say(f"chart.{key}") for key in ends]
    sides = ["bottom center", "top center"][:: 1 if y[0] <= y[-1] else -1]
    return [
        scatter(x, y, line={"color": "#111", "width": 4}),
        scatter(
            x, y, "lines+markers", line={"color": "#fff", "width": 2}, marker={"color": "#fff", "size": 4}
        ),
        scatter(
            x[[0, -1]],
            y[[0, -1]],
            "markers+text",
            marker=marker,
            text=labels,
            textfont=OUTLINED,
            textposition=sides,
            cliponaxis=False,
        ),
    ]


def truth_traces(story: Story, pair: Pair) -> list[Trace]:
    truth = story.truth
    return [] if truth is None else [truth_marker(story, *story.family.places(truth)[list(pair)])]


def truth_marker(story: Story, x: float, y: float) -> Trace:
    marker = {"symbol": "x", "size": 11, "color": "#e5484d", "line": {"color": "#fff", "width": 1}}
    label = [story.say("chart.truth")]
    return scatter(
        [x], [y], "markers+text", marker=marker, text=label, textposition="middle right", textfont=OUTLINED
    )
