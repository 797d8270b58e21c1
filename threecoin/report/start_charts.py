"""Pictures of what the start decides: the map, the landscape and runs side by side."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from threecoin.model.family import LOCATION, WEIGHT
from threecoin.model.maps import Landscape, Pair, Scattered, StartMap
from threecoin.model.observations import Floats
from threecoin.model.optima import Kind, Solution, Survey
from threecoin.model.runs import Run, Sketch, landmarks
from threecoin.model.stopping import COLLAPSED, Stop
from threecoin.report.figures import (
    Figure,
    IterationAxis,
    Trace,
    axis,
    figure,
    listed,
    many_lines,
    packed,
    padded,
    scatter,
)
from threecoin.report.markup import Html, marked, table, tag
from threecoin.report.run_charts import MOST_POINTS
from threecoin.report.stories.base import Quantity, Story
from threecoin.report.style import GREY, MARKS, OTHER_COLOURS, Mark, decimals, number, percent

HEIGHT = 440
COLOURINGS = ("solution", "iterations", "log_likelihood", "weight", "x", "y")
_GREYS = {
    Kind.EQUAL: "#464b55",
    Kind.UNUSED: "#c9ccd1",
    Kind.SADDLE: "#686d77",
    Kind.LIMIT: GREY,
    Kind.COLLAPSED: "#b4b8bf",
}


def plane_quantities(story: Story, pair: Pair) -> dict[str, Quantity]:
    """The two locations along the axes, and a weight to go with them."""
    by_place = {(quantity.field, quantity.component): quantity for quantity in story.quantities}
    return {
        "weight": by_place[WEIGHT, pair[0]],
        "x": by_place[LOCATION, pair[0]],
        "y": by_place[LOCATION, pair[1]],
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
        traces += _path(story, run.theta[..., landmarks(run.iterations, MOST_POINTS)], pair)
    traces += _truth(story, run, pair)
    spans = [padded(along, 0.1, 0.5 / max(len(along) - 1, 1)) for along in (cells.x, cells.y)]
    axes = _square([say("map.axis", name=x), say("map.axis", name=y)], spans)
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


def _square(titles: Sequence[str], spans: Sequence[ArrayLike]) -> dict[str, Any]:
    x, y = (axis(title, span, showgrid=False) for title, span in zip(titles, spans, strict=True))
    return {"xaxis": x, "yaxis": y}


def _path(story: Story, theta: Floats, pair: Pair, ends: Sequence[str] = ("start", "end")) -> list[Trace]:
    """White on black, to show on any colour."""
    x, y = theta[LOCATION][list(pair)]
    marker = {
        "color": "#fff",
        "line": {"color": "#111", "width": 1.5},
        "size": 12,
        "symbol": ["circle", "star"],
    }
    labels = [story.say(f"chart.{key}") for key in ends]
    font = {"color": "#fff", "size": 14, "shadow": "0 0 3px #000, 0 0 2px #000"}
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
            textfont=font,
            textposition=sides,
            cliponaxis=False,
        ),
    ]


def _truth(story: Story, run: Run | None, pair: Pair) -> list[Trace]:
    truth = None if run is None else story.truth(run.theta[..., -1])
    return [] if truth is None else [truth_marker(story, *truth[LOCATION][list(pair)])]


def truth_marker(story: Story, x: float, y: float) -> Trace:
    marker = {"symbol": "x", "size": 11, "color": "#e5484d", "line": {"color": "#fff", "width": 1}}
    font = {"color": "#fff", "shadow": "0 0 3px #000, 0 0 2px #000"}
    label = [story.say("chart.truth")]
    return scatter(
        [x], [y], "markers+text", marker=marker, text=label, textposition="middle right", textfont=font
    )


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


def solution_card(story: Story, solution: Solution, place: int, colour: str) -> Html:
    say = story.say
    name = say(f"kind.{solution.kind}")
    heading = [tag("span", str(place + 1), css="swatch", style=f"--mark:{colour}"), tag("b", name)]
    if solution.best:
        heading.append(tag("span", say("solution.best"), css="badge"))
    lines = [say("solution.reach", share=percent(solution.share, 1), n=solution.iterations)]
    if solution.kind == Kind.MAXIMUM:
        lines.insert(0, story.equation(solution.theta))
    if solution.kind != Kind.COLLAPSED:
        key = "solution.height" if solution.kind in (Kind.MAXIMUM, Kind.RIDGE) else "solution.height_at_most"
        lines.insert(-1, say(key, L=number(solution.log_likelihood)))
    return tag("div", tag("div", *heading), *(tag("div", line) for line in lines), css="solution")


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
            "ticktext": [number(top - t**2)[:-2] for t in ticks],
        },
        "hovertemplate": f"{named['x'].symbol} = %{{x}}, {named['y'].symbol} = %{{y}}<br>"
        "L = %{customdata:.4f}<extra></extra>",
    }
    x, y = run.theta[LOCATION][list(pair)]
    elsewhere = np.setdiff1d(ground.shown, ground.uphill)
    hollow = scatter(
        x[elsewhere], y[elsewhere], "markers", marker={"symbol": "circle-open", "color": "#fff", "size": 6}
    )
    lines = _path(story, run.theta[..., ground.uphill], pair)[:2]
    now = _path(story, run.theta[..., [iteration]], pair, ("now", "now"))[2]
    now |= {"x": now["x"][:1], "y": now["y"][:1]}
    axes = _square([named["x"].symbol, named["y"].symbol], [ground.x[[0, -1]], ground.y[[0, -1]]])
    return figure(
        say("landscape.title", i=iteration),
        [contour, hollow, *lines, now, *_truth(story, run, pair)],
        HEIGHT - 40,
        **axes,
    )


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
        for name, (mark, sketch) in runs.items():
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
                    textposition="top center",
                    cliponaxis=False,
                )
            )
        return drawn

    plane = traces(lambda sketch: tuple(sketch.theta[LOCATION][list(pair)]))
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


def compare_table(story: Story, runs: dict[str, tuple[Mark | None, Sketch]], holds: list[str]) -> Html:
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
