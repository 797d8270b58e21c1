"""Contours of the log-likelihood, with a run's path."""

import numpy as np

from threecoin.model.engine.runs import Run
from threecoin.model.starts.maps import Landscape, Pair
from threecoin.report.charts.figures import (
    Figure,
    figure,
    listed,
    packed,
    scatter,
)
from threecoin.report.charts.location_axes import (
    HEIGHT,
    path_traces,
    plane_quantities,
    square_axes,
    truth_traces,
)
from threecoin.report.stories.base import Story
from threecoin.report.style import number


def landscape_figure(story: Story, run: Run, ground: Landscape, iteration: int, pair: Pair) -> Figure:
    say, named = story.say, plane_quantities(story, pair)
    # Contours at equal steps would all crowd the steep rim, so they go by the root of the depth.
    top = ground.heights.max()
    depth = np.sqrt(top - ground.heights)
    deepest = float(np.quantile(depth, 0.8)) or 1.0
    ticks = np.linspace(0, deepest, 5)
    contour = {
        "type": "contour",
        "x": listed(ground.x),
        "y": listed(ground.y),
        "z": packed(-depth),
        "customdata": packed(ground.heights),
        "contours": {"start": -deepest, "end": 0, "size": deepest / 14},
        "colorscale": "Viridis",
        "line": {"width": 0.5, "color": "rgba(255,255,255,0.4)"},
        "colorbar": {
            "thickness": 12,
            "outlinewidth": 0,
            "tickvals": listed(-ticks),
            "ticktext": [number(top - t**2, places=2) for t in ticks],
        },
        "hovertemplate": f"{named['x'].symbol} = %{{x}}, {named['y'].symbol} = %{{y}}<br>"
        "L = %{customdata:.4f}<extra></extra>",
    }
    x, y = story.family.places(run.theta)[list(pair)]
    elsewhere = np.setdiff1d(ground.shown, ground.uphill)
    hollow = scatter(
        x[elsewhere], y[elsewhere], "markers", marker={"symbol": "circle-open", "color": "#fff", "size": 6}
    )
    lines = path_traces(story, run.theta[..., ground.uphill], pair)[:2]
    now = path_traces(story, run.theta[..., [iteration]], pair, ("now", "now"))[2]
    now |= {"x": now["x"][:1], "y": now["y"][:1]}
    axes = square_axes([named["x"].symbol, named["y"].symbol], [ground.x[[0, -1]], ground.y[[0, -1]]])
    return figure(
        say("landscape.title", i=iteration),
        [contour, hollow, *lines, now, *truth_traces(story, pair)],
        HEIGHT - 40,
        **axes,
    )
