"""Charts for the coin model alone: the ridge in three dimensions, and what more tosses buy."""

import numpy as np

from threecoin.model.engine.runs import Run
from threecoin.model.families.coins import CHANCE
from threecoin.model.families.parameters import WEIGHT
from threecoin.model.observations import Floats
from threecoin.report.charts.figures import Figure, Trace, axis, figure, listed, packed, scatter
from threecoin.report.stories.base import Story
from threecoin.report.style import GREY
from threecoin.scenes.more_tosses import DesignEnds

_HEIGHT = 370
_SHADES = [[0, "#d9efe8"], [1, "#2fa98b"]]
_RUN = "#a8338f"


def _points(theta: Floats) -> Floats:
    return np.array([*theta[CHANCE], theta[WEIGHT, 0]])


def solid_ridge(story: Story, rate: float | None, starts: Floats, ends: Floats, run: Run) -> Figure:
    traces: list[Trace] = []
    if rate is not None:
        # Two sheets, one each side of p = q, meeting along the line p = q = k/n.
        reach, weight = np.meshgrid(np.linspace(0, 1, 9), np.linspace(0.001, 0.999, 61))
        for side, up, down in ((1, 1 - rate, rate), (-1, rate, 1 - rate)):
            apart = side * reach * np.minimum(up / (1 - weight), down / weight)
            sheet = {
                "x": packed(rate + (1 - weight) * apart),
                "y": packed(rate - weight * apart),
                "z": packed(weight),
            }
            traces.append(
                {
                    "type": "surface",
                    **sheet,
                    "colorscale": _SHADES,
                    "showscale": False,
                    "opacity": 0.8,
                    "hoverinfo": "skip",
                }
            )

    def points(theta: Floats, mode: str, **style: object) -> Trace:
        x, y, z = _points(theta).tolist()
        return {"type": "scatter3d", "x": x, "y": y, "z": z, "mode": mode, "hoverinfo": "skip", **style}

    jumps = points(
        np.stack([starts, ends, ends], axis=-1).reshape(2, 2, -1),
        "lines",
        line={"color": GREY, "width": 2},
    )
    jumps["x"][2::3] = [None] * starts.shape[-1]
    traces += [jumps, points(starts, "markers", marker={"size": 2.5, "color": GREY, "symbol": "circle-open"})]
    traces.append(points(ends, "markers", marker={"size": 3}))
    traces.append(
        points(
            run.theta[..., [0, -1]],
            "lines+markers",
            line={"color": _RUN, "width": 6},
            marker={"size": [3, 9], "color": _RUN},
        )
    )
    if (truth := story.truth) is not None:
        cross = {"size": 3, "symbol": "x", "color": "#e5484d"}
        traces.append(points(truth[..., None], "markers+text", marker=cross, text=[story.say("chart.truth")]))
    names = {"xaxis": "p", "yaxis": "q", "zaxis": story.say("term.pi")}
    axes = {key: axis(name, [0, 1], nticks=3, gridcolor=GREY) for key, name in names.items()}
    scene = {
        **axes,
        "aspectmode": "cube",
        "camera": {"eye": {"x": 1.75, "y": 1.15, "z": 0.6}, "center": {"z": -0.15}},
    }
    margin = {"l": 0, "r": 0, "b": 0}
    return figure(
        story.say("ridge.solid"),
        traces,
        _HEIGHT,
        scene=scene,
        margin=margin,
        uirevision="kept",
        dragmode="turntable",
    )


def more_tosses_figure(story: Story, designs: list[DesignEnds], varied: str, truth: Floats) -> Figure:
    """A strip of ends for each design. `varied` is "tosses" or "size"."""
    say, traces, places = story.say, [], np.arange(len(designs))
    for offset, quantity in zip(
        np.linspace(-0.22, 0.22, len(story.quantities)), story.quantities, strict=True
    ):
        mark = quantity.mark
        y = np.concatenate([quantity.of(design.ends) for design in designs])
        x = np.repeat(places + offset, len(y) // len(designs))
        marker = {"color": mark.colour, "symbol": mark.symbol, "size": 7, "opacity": 0.55}
        traces.append(scatter(x, y, "markers", name=quantity.symbol, marker=marker, hovertemplate="%{y:.4f}"))
        dotted = {"color": mark.colour, "dash": "dot", "width": 1.2}
        traces.append(
            scatter([-0.5, places[-1] + 0.5], [quantity.of(truth)] * 2, line=dotted, showlegend=False)
        )
    labels = [f"{getattr(design.simulation, varied):,}" for design in designs]
    xaxis = axis(
        say(f"simulate.{varied}"),
        [-0.5, places[-1] + 0.5],
        tickvals=listed(places),
        ticktext=labels,
        showgrid=False,
    )
    title = say(f"more_tosses.{varied}", n=designs[0].simulation.size)
    return figure(title, traces, 330, xaxis=xaxis, yaxis=axis(span=[-0.03, 1.03]), showlegend=True)
