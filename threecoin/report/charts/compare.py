"""Several runs side by side."""

from itertools import cycle
from typing import Any

import numpy as np
from markupsafe import Markup

from threecoin.model.engine.runs import Sketch
from threecoin.model.engine.stopping import Stop
from threecoin.model.starts.maps import Pair
from threecoin.report.charts.figures import (
    Figure,
    IterationAxis,
    Trace,
    axis,
    figure,
    many_lines,
    padded,
    scatter,
)
from threecoin.report.charts.location_axes import plane_quantities
from threecoin.report.markup import marked, table, tag
from threecoin.report.stories.base import Story
from threecoin.report.style import GREY, MARKS, OTHER_COLOURS, Mark, number

_SIDES = ("top center", "bottom center", "top left", "bottom left")  # equal ends keep their names apart


def pin_mark(place: int) -> Mark:
    return MARKS[place]._replace(colour=OTHER_COLOURS[place])


def compare_figures(
    story: Story, runs: dict[str, tuple[Mark | None, Sketch]], crowd: list[Sketch], pair: Pair
) -> list[Figure]:
    """Named runs in their own marks (the current one in ink), over a crowd of random starts in grey."""
    say, named = story.say, plane_quantities(story, pair)
    everyone = [*crowd, *(sketch for _, sketch in runs.values())]
    along = IterationAxis(max(int(sketch.iterations[-1]) for sketch in everyone))

    def traces(points: Any) -> list[Trace]:
        faint = {"color": "rgba(138,143,152,0.45)", "width": 1}
        ends = np.reshape([[values[-1] for values in points(sketch)] for sketch in crowd], (-1, 2)).T
        drawn = [many_lines([points(sketch) for sketch in crowd], line=faint)]
        drawn.append(scatter(ends[0], ends[1], "markers", marker={"color": GREY, "size": 6}))
        for side, (name, (mark, sketch)) in zip(cycle(_SIDES), runs.items()):
            x, y = points(sketch)
            line = {"color": mark.colour, "dash": mark.dash} if mark else {}
            marker = {"symbol": mark.symbol if mark else "star", "size": [5, 12], "opacity": 1}
            marker |= {"color": mark.colour} if mark else {}
            hover = f"{name}<br>%{{y:.4f}}<extra></extra>"
            drawn.append(scatter(x, y, line=line | {"width": 2.4}, hovertemplate=hover))
            drawn.append(
                scatter(
                    x[[0, -1]],
                    y[[0, -1]],
                    "markers+text",
                    marker=marker,
                    text=["", name],
                    textposition=side,
                    cliponaxis=False,
                )
            )
        return drawn

    plane = traces(lambda sketch: tuple(story.family.places(sketch.theta)[list(pair)]))
    heights = traces(lambda sketch: (along.at(sketch.iterations), sketch.log_likelihood))
    # Wild starts and collapses would squeeze every difference that matters into one line.
    sound = [sketch for sketch in everyone if sketch.stop != Stop.COLLAPSED] or everyone
    levels = [level for sketch in sound for level in sketch.log_likelihood[[1, -1]]]
    levels += [sketch.log_likelihood[0] for _, sketch in runs.values()]
    xaxis = along.layout(say("chart.iteration_log" if along.logarithmic else "column.iteration"))
    return [
        figure(
            say("compare.paths"), plane, 330, xaxis=axis(named["x"].symbol), yaxis=axis(named["y"].symbol)
        ),
        figure(say("chart.log_likelihood"), heights, 330, xaxis=xaxis, yaxis=axis(span=padded(levels, 0.01))),
    ]


def compare_table(story: Story, runs: dict[str, tuple[Mark | None, Sketch]], holds: list[str]) -> Markup:
    say = story.say
    rows = [
        [
            marked(mark, name) if mark else name,
            *(tag("span", story.equation(sketch.theta[..., i]), css="label") for i in (0, -1)),
            held,
            say("kind.collapsed") if sketch.stop == Stop.COLLAPSED else number(sketch.log_likelihood[-1]),
            f"{sketch.iterations[-1]:,}" + "+" * (sketch.stop == Stop.ITERATION_LIMIT),
        ]
        for (name, (mark, sketch)), held in zip(runs.items(), holds, strict=True)
    ]
    keys = ("run", "start", "end", "held", "log_likelihood", "iterations")
    return table(say("compare.caption"), [say(f"column.{key}") for key in keys], rows)
