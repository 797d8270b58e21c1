"""Observed against expected: the story's own picture, under the finding's names."""

import re
from html import escape
from typing import Any

from threecoin.model.families.parameters import WEIGHT
from threecoin.model.inference.samples import part
from threecoin.model.observations import Floats
from threecoin.report.charts.figures import Figure
from threecoin.report.finding.estimates import Estimate, estimates
from threecoin.report.finding.summary import Summary
from threecoin.report.stage.histogram import Histogram, ticks_between
from threecoin.report.stories.choose import tell
from threecoin.scenes.scene import Axes
from threecoin.scenes.sources import Dataset

_HEIGHT = 300


def observed_and_expected(summary: Summary, axes: Axes) -> Figure:
    """Rows that were set aside are left out, as a far one would squeeze the rest into a single bar."""
    found, say = summary.found, summary.say
    family, theta = found.fit.family, found.fit.theta.copy()
    if found.capped:  # the fit also has stand-ins for the pile, which were never observed
        family = family.like(part(found.data, found.groups >= 0))
        theta[WEIGHT] *= found.fit.family.data.size / family.data.size
    story = tell(say, Dataset(family.data), family, axes)
    story.picture.close_up = True
    figure = story.picture.figure(theta)
    names = {story.name(k): summary.name(k) for k in range(found.components)}
    names[say("chart.together")] = say("groups.expected")
    for trace in figure["data"]:
        if trace.get("name") in names:
            trace["name"] = names[trace["name"]]
    layout = figure["layout"]
    layout |= {
        "height": max(layout["height"], _HEIGHT),
        "legend": {"x": 0, "xanchor": "left", "y": 1.02, "yanchor": "top"},
    }
    if isinstance(story.picture, Histogram):
        layout["title"] = {"text": say("finding.picture")}
        figure["data"][0] |= {"name": say("groups.observed"), "showlegend": True}
        place = next(
            estimate for estimate in estimates(found, say, summary.names) if estimate.slot == family.place
        )
        if summary.names:
            layout["xaxis"]["title"] = {"text": escape(place.name, quote=False)}
        if place.kind == "rate" and not story.picture.bars.whole:
            layout["xaxis"] |= _rate_axis(place, ticks_between(*story.picture.span, 7))
    return figure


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
        "title": {"text": escape(title, quote=False)},
    }
