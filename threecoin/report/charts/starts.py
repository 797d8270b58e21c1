"""Where many starts end: the map, the plateaus and the list of solutions."""

from typing import Any

import numpy as np
from markupsafe import Markup

from threecoin.model.engine.runs import Run, landmarks
from threecoin.model.engine.stopping import COLLAPSED
from threecoin.model.observations import Floats
from threecoin.model.starts.maps import Pair, Scattered, StartMap
from threecoin.model.starts.optima import Kind, Solution, Survey
from threecoin.report.charts.figures import (
    Figure,
    Trace,
    axis,
    figure,
    listed,
    packed,
    padded,
    scatter,
)
from threecoin.report.charts.location_axes import (
    HEIGHT,
    path_traces,
    plane_quantities,
    square_axes,
    truth_traces,
)
from threecoin.report.charts.paths import MOST_POINTS
from threecoin.report.markup import tag
from threecoin.report.stories.base import Story
from threecoin.report.style import GREY, OTHER_COLOURS, decimals, number, percent

COLOURINGS = ("solution", "iterations", "log_likelihood", "weight", "x", "y")
_GREYS = {
    Kind.EQUAL: "#464b55",
    Kind.UNUSED: "#c9ccd1",
    Kind.SADDLE: "#686d77",
    Kind.LIMIT: GREY,
    Kind.COLLAPSED: "#b4b8bf",
}


def colouring_name(story: Story, pair: Pair, colouring: str) -> str:
    quantity = plane_quantities(story, pair).get(colouring)
    return story.say("map.final", name=quantity.symbol) if quantity else story.say(f"map.{colouring}")


def solution_colours(survey: Survey) -> list[str]:
    return [
        _GREYS.get(s.kind, OTHER_COLOURS[place % len(OTHER_COLOURS)])
        for place, s in enumerate(survey.solutions)
    ]


def map_figure(story: Story, cells: StartMap, pair: Pair, colouring: str, run: Run | None) -> Figure:
    say, ends, named = story.say, cells.ends, plane_quantities(story, pair)
    shape = len(cells.y), len(cells.x)
    fields: dict[str, Any] = {key: quantity.of(ends.theta) for key, quantity in named.items()}
    fields |= {
        "log_likelihood": ends.log_likelihood,
        "iterations": ends.iterations,
        "solution": cells.survey.reached + 1,
    }
    x, y = named["x"].symbol, named["y"].symbol
    places = min(decimals(float(np.ptp(cells.x))), 15)
    end = ", ".join(
        f"{q.symbol} = %{{customdata[{i}]:.{places if i else 4}f}}" for i, q in enumerate(named.values())
    )
    values = {"L": "%{customdata[3]:.4f}", "n": "%{customdata[4]:,}", "row": "%{customdata[5]}"}
    hover = say("map.hover", start=f"{x} = %{{x:.10~g}}, {y} = %{{y:.10~g}}", end=end, **values).replace(
        "\n", "<br>"
    )
    heat = {
        "type": "heatmap",
        "x": listed(cells.x),
        "y": listed(cells.y),
        "customdata": packed(np.stack(list(fields.values()), axis=-1).reshape(*shape, -1)),
        "hovertemplate": hover + "<extra></extra>",
        **_colours(cells, colouring, fields[colouring].astype(float), shape),
    }
    traces = [heat]
    if colouring == "solution":
        traces.append(_region_numbers(cells))
    if run is not None:
        traces += path_traces(story, run.theta[..., landmarks(run.iterations, MOST_POINTS)], pair)
    traces += truth_traces(story, pair)
    spans = [padded(along, 0.1, 0.5 / max(len(along) - 1, 1)) for along in (cells.x, cells.y)]
    axes = square_axes([say("map.axis", name=x), say("map.axis", name=y)], spans)
    return figure(say("map.title", colour=colouring_name(story, pair, colouring)), traces, HEIGHT, **axes)


def _colours(cells: StartMap, colouring: str, z: Floats, shape: tuple[int, int]) -> Trace:
    if colouring == "solution":
        colours = solution_colours(cells.survey)
        steps = [[(i + side) / len(colours), colour] for i, colour in enumerate(colours) for side in (0, 1)]
        scale = {"colorscale": steps, "zmin": 0.5, "zmax": len(colours) + 0.5, "showscale": False}
        return {"z": packed(z.reshape(shape)), **scale}
    bar: dict[str, Any] = {"thickness": 12, "outlinewidth": 0}
    if colouring == "iterations" and z.max() > 50:
        z, ticks = np.log10(z), [1, 3, 10, 30, 100, 300, 1000, 3000, 10_000]
        bar |= {"tickvals": listed(np.log10(ticks)), "ticktext": [f"{tick:,}" for tick in ticks]}
    sound = cells.ends.stop_code != COLLAPSED
    # A range no narrower than the digits shown, or rounding noise would be painted as structure.
    least = {"iterations": 0.5, "log_likelihood": 0.01, "weight": 0.01}.get(
        colouring, 0.01 * np.ptp([*cells.x, *cells.y])
    )
    low, high = padded(z[sound] if sound.any() else z, least, 0)
    z = np.where(sound | (colouring != "log_likelihood"), z, np.nan)
    return {
        "z": packed(z.reshape(shape)),
        "colorscale": "Viridis",
        "zmin": low,
        "zmax": high,
        "colorbar": bar,
    }


def _region_numbers(cells: StartMap) -> Trace:
    """Each sizeable region carries its row of the table, at the cell deepest inside it."""
    reached = cells.survey.reached.reshape(len(cells.y), -1)
    cores: list[tuple[float, float, str]] = []
    for place, solution in enumerate(cells.survey.solutions):
        if solution.share < 0.02:
            continue
        inside = np.pad(reached == place, 1)
        while (
            core := inside & np.all([np.roll(inside, s, a) for s in (1, -1) for a in (0, 1)], axis=0)
        ).any():
            inside = core
        row, column = np.argwhere(inside)[inside.sum() // 2] - 1
        cores.append((cells.x[column], cells.y[row], f"<b>{place + 1}</b>"))
    x, y, text = ([core[part] for core in cores] for part in range(3))
    return scatter(x, y, "text", text=text, textfont={"color": "#fff", "size": 20, "shadow": "0 0 3px #000"})


def plateau_figure(story: Story, found: Scattered) -> Figure:
    say, heights = story.say, found.ends.log_likelihood
    order = np.argsort(-heights, kind="stable")
    order = order[found.ends.stop_code[order] != COLLAPSED]
    rank, traces = np.arange(len(order)) + 1, []
    for place, colour in enumerate(solution_colours(found.survey)):
        members = found.survey.reached[order] == place
        x, y = rank[members], heights[order][members]
        label = [str(place + 1) * (i == len(x) // 2) for i in range(len(x))]
        style: dict[str, Any] = {
            "marker": {"color": colour, "size": 8},
            "text": label,
            "textposition": "top center",
        }
        traces.append(scatter(x, y, "markers+text", hovertemplate="%{y:.4f}<extra></extra>", **style))
    yaxis = axis(span=padded(heights[order], 0.01) if len(order) else None)
    return figure(say("many.chart"), traces, HEIGHT, xaxis=axis(say("many.axis")), yaxis=yaxis)


def solution_card(story: Story, solution: Solution, place: int, colour: str) -> Markup:
    say = story.say
    enough = solution.best and solution.kind in (Kind.EQUAL, Kind.UNUSED)  # nothing to be stuck below
    name = say(f"kind.{solution.kind}" + "_best" * enough)
    heading = [tag("span", str(place + 1), css="swatch", style=f"--mark:{colour}"), tag("b", name)]
    if solution.best:
        heading.append(tag("span", say("solution.best"), css="badge"))
    lines = [say("solution.reach", share=percent(solution.share, 1), n=solution.iterations)]
    if solution.kind == Kind.MAXIMUM:
        lines[:0] = story.lines(solution.theta)
    if solution.kind != Kind.COLLAPSED:
        key = (
            "solution.height"
            if enough or solution.kind in (Kind.MAXIMUM, Kind.RIDGE)
            else "solution.height_at_most"
        )
        lines.insert(-1, say(key, L=number(solution.log_likelihood)))
    return tag("div", tag("div", *heading), *(tag("div", line) for line in lines), css="solution")
