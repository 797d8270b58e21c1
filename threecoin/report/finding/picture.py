"""Observed against expected: the story's own picture, in the finding's groups and names."""

import re
from html import escape
from typing import Any

import numpy as np

from threecoin.data.symbols import shortened
from threecoin.model.families.parameters import WEIGHT
from threecoin.model.observations import Floats
from threecoin.report.charts.figures import Figure
from threecoin.report.finding.estimates import Estimate, estimates
from threecoin.report.finding.summary import Summary
from threecoin.report.stage.histogram import Histogram, ticks_between
from threecoin.report.stories.base import Story
from threecoin.report.stories.choose import tell
from threecoin.report.stories.point_picture import PointPicture
from threecoin.report.style import MARKS, brief
from threecoin.scenes.scene import Axes
from threecoin.scenes.sources import Dataset

_HEIGHT = 300
_LONGEST_TITLE = 44


def observed_and_expected(summary: Summary, axes: Axes, built_in: bool = False) -> Figure:
    """Rows that were set aside are left out, as a far one would squeeze the rest into a single bar."""
    found, say, model = summary.found, summary.say, summary.found.model
    family, theta, labels = found.fit.family, found.fit.theta.copy(), model.labels
    if found.capped:  # the fit also has stand-ins for the pile, which were never observed
        family = family.like(found.kept)
        theta[WEIGHT] *= found.fit.family.data.size / family.data.size
    answers = not family.unbounded and family.data.width > 1
    if answers:  # a profile of answers is whole once it is averaged
        family, theta, labels = model.family, model.theta, np.arange(found.components)
    story = tell(say, Dataset(family.data, built_in=built_in), family, axes)
    story.picture.close_up = True
    story.picture.groups = labels
    figure = story.picture.figure(theta)
    _regroup(figure, story, theta, summary, labels.tolist())
    layout = figure["layout"]
    layout |= {
        "height": max(layout["height"], _HEIGHT),
        "legend": {"x": 0, "xanchor": "left", "y": 1.02, "yanchor": "top"},
    }
    if answers:
        layout["title"] = {"text": say("finding.answers_picture")}
    if isinstance(story.picture, Histogram):
        layout["title"] = {"text": say("finding.picture")}
        figure["data"][0] |= {"name": say("groups.observed"), "showlegend": True}
        centre = next(e for e in estimates(found, say, summary.names) if e.slot == family.location_slot)
        if summary.names:
            layout["xaxis"]["title"] = _title(centre.name)
        if centre.kind == "rate" and not story.picture.bars.whole:
            layout["xaxis"] |= _rate_axis(centre, ticks_between(*story.picture.span, 7))
        if model.logarithms:
            layout["xaxis"] |= _own_units(*story.picture.span)
    if isinstance(story.picture, PointPicture):
        for side, column in zip(("xaxis", "yaxis"), story.axes, strict=True):
            if summary.names:
                layout[side]["title"] = _title(summary.names[column])
            if column in model.logarithms:
                layout[side] |= _own_units(*layout[side]["range"])
    return figure


def _title(name: str) -> dict[str, str]:
    return {"text": escape(shortened(name, _LONGEST_TITLE), quote=False)}


def _regroup(figure: Figure, story: Story, theta: Floats, summary: Summary, labels: list[int]) -> None:
    """Each component's trace takes its group's look. A group's curves are drawn as their sum."""
    picture, components = story.picture, {story.name(k): k for k in range(len(labels))}
    traces, listed = [], set[int]()
    for trace in figure["data"]:
        if trace.get("name") == story.say("chart.together"):
            trace["name"] = story.say("groups.expected")
        elif (k := components.get(trace.get("name"))) is not None:
            group, mark = labels[k], MARKS[labels[k]]
            trace |= {"name": escape(summary.name(group), quote=False), "legendgroup": str(group)}
            if "fillcolor" in trace:
                trace["fillcolor"] = mark.colour
            elif "color" in trace.get("line", ()):
                trace["line"] |= {"color": mark.colour, "dash": mark.dash}
            if isinstance(picture, Histogram) and not picture.filled and labels.count(group) > 1:
                if group in listed:
                    continue
                x, y = picture.total(theta[:, np.equal(labels, group)])
                trace |= {"x": x.tolist(), "y": np.minimum(y, 2 * picture.top).tolist()}
            if group in listed and labels.count(group) > 1:
                trace["showlegend"] = False
            trace["legendrank"] = 1001 + group
            listed.add(group)
        traces.append(trace)
    figure["data"] = traces


def _own_units(low: float, high: float) -> dict[str, Any]:
    """Round values along an axis of logarithms."""
    decades = 10.0 ** np.arange(np.floor(low / np.log(10)), high / np.log(10) + 1)
    options = [np.outer(decades, steps).ravel() for steps in ([1], [1, 3], [1, 2, 5])]
    options.append(ticks_between(np.exp(low), np.exp(high), 7))
    inside = [ticks[(ticks >= np.exp(low)) & (ticks <= np.exp(high))] for ticks in options]
    ticks = next((ticks for ticks in inside if len(ticks) >= 4), inside[-1])
    ticks = ticks[:: 1 + len(ticks) // 9]
    return {"tickvals": np.log(ticks).tolist(), "ticktext": list(map(brief, ticks.tolist()))}


def _rate_axis(rate: Estimate, ticks: Floats) -> dict[str, Any]:
    """Ticks in percent, or in so many per 100,000 with that unit in the title."""
    ticks = ticks[(ticks > 0) & (ticks <= 1)]
    written = [re.sub(r"\.0+\b", "", rate.write(tick)) for tick in ticks.tolist()]
    units, title = {text.partition(" ")[2] for text in written}, rate.name
    if len(units) == 1:
        written, title = [text.partition(" ")[0] for text in written], f"{title} {units.pop()}".strip()
    return {
        "tickvals": [0, *ticks.tolist()],
        "ticktext": ["0", *written],
        "title": _title(title),
    }
