"""A finding as pieces of HTML. The page and the offline report are both made of these."""

from functools import cached_property
from typing import Any

import numpy as np
from markupsafe import Markup

from threecoin.model.inference.finding import Finding
from threecoin.report.charts.figures import Figure
from threecoin.report.charts.plotly_js import PLOTLY_JS
from threecoin.report.finding import own_table
from threecoin.report.finding.picture import observed_and_expected
from threecoin.report.finding.summary import Summary
from threecoin.report.markup import asset, joined, marked, render, styles, table, tag
from threecoin.report.stories.choose import tell
from threecoin.report.style import MARKS, brief, number, percent
from threecoin.scenes.scene import FIRST_AXES, Axes
from threecoin.scenes.sources import Dataset, Example, Source, Uploaded
from threecoin.text import Words

_MOST_ROWS = 50
_MOST_SIDE_BY_SIDE = 4  # estimates


class Panels:
    def __init__(
        self, found: Finding, say: Words, source: Source, dataset: Dataset, axes: Axes = FIRST_AXES
    ) -> None:
        self.found, self.say, self.source = found, say, source
        self.story = tell(say, dataset, found.fit.family.like(found.data), axes)
        names = own_table.column_names(source, self.story.reader_keywords) or dataset.names(say)
        self.summary = Summary(found, say, names)

    @property
    def has_groups(self) -> bool:
        """Whether each row can be given one."""
        return not self.found.rejected and (self.found.components > 1 or len(self.found.aside) > 0)

    def _name(self, group: int) -> str:
        return self.summary.name(group) if group < 0 else marked(MARKS[group], self.summary.name(group))

    def origin(self) -> Markup:
        say = self.say
        match self.source:
            case Example(name):
                origin = say("groups.from_example", name=say(f"example.{name}.title"))
            case Uploaded(name=name):
                origin = say("groups.from_file", name=name)
            case _:
                origin = say(
                    "groups.from_typed" if self.story.dataset.truth is None else "groups.from_simulation"
                )
        key = "groups.counted_data" if self.found.data.counted else "groups.data"
        return tag("p", say(key, source=origin, n=self.found.data.size), css="hint")

    def verdict(self) -> Markup:
        summary = self.summary
        groups = (tag("li", marked(MARKS[k], sentence)) for k, sentence in enumerate(summary.groups))
        return tag(
            "div",
            tag("strong", summary.headline),
            *(tag("p", doubt) for doubt in summary.doubts),
            tag("ul", *groups) * bool(summary.groups),
            *(tag("p", sentence, css="set-aside") for sentence in summary.set_aside),
            tag("p", summary.reassurance, css="passed") * bool(summary.reassurance),
            css=f"note finding {summary.tone}",
            role="status",
        )

    def picture(self) -> Figure:
        return observed_and_expected(self.summary, self.story.axes)

    def estimates(self) -> Markup:
        summary, theta, groups = self.summary, self.found.fit.theta, range(self.found.components)
        if not summary.estimates:
            return Markup()
        cells = [
            [tag("b", e.of(theta, k)) + " " + tag("small", summary.interval(e, k)) for k in groups]
            for e in summary.estimates
        ]
        headings = [tag("span", summary.heading(estimate), css="label") for estimate in summary.estimates]
        names = [self._name(k) for k in groups]
        caption = self.say("groups.estimates" if self.found.bounds is None else "groups.intervals")
        corner = tag("span", self.say("groups.group"), css="unseen")
        if len(headings) <= _MOST_SIDE_BY_SIDE:
            rows = [[name, *row] for name, row in zip(names, zip(*cells, strict=True), strict=True)]
            return tag("div", table(caption, [corner, *headings], rows), css="estimates")
        rows = [[heading, *row] for heading, row in zip(headings, cells, strict=True)]
        return tag("div", table(caption, [corner, *names], rows), css="estimates")

    def data_columns(self, rows: slice) -> dict[str, Any]:
        """The story's, under the user's names."""
        columns = self.story.data_columns(rows)
        own = self.summary.names if len(self.summary.names) == len(columns) else [""] * len(columns)
        named = {name or plain: cells for name, (plain, cells) in zip(own, columns.items(), strict=True)}
        return named if len(named) == len(columns) else columns

    def rows(self) -> Markup:
        """The least certain first."""
        found, say, data = self.found, self.say, self.found.data
        if found.rejected or found.components == 1:
            return Markup()
        sureness = np.where((found.groups < 0) | (data.count == 0), 2, found.probabilities)
        least = np.argpartition(sureness, min(_MOST_ROWS, len(data)) - 1)[:_MOST_ROWS]
        rows = []
        for row in least[np.lexsort([least, sureness[least]])].tolist():
            group, chance = int(found.groups[row]), float(found.probabilities[row])
            held = (cells[0] for cells in self.data_columns(slice(row, row + 1)).values())
            style = f"--mark:{MARKS[group].colour};--share:{chance:.1%}"
            rows.append(
                [
                    f"{data.row_number(row)}",
                    *([] if data.labels is None else [tag("span", str(data.labels[row]), css="label")]),
                    *map(_cell, held),
                    *[f"{data.count[row]:,}"] * data.counted,
                    self._name(group),
                    "" if group < 0 else tag("span", percent(chance), css="bar", style=style),
                ]
            )
        headings = [
            say("column.row"),
            *[own_table.label_name(self.source) or say("column.label")] * (data.labels is not None),
            *self.data_columns(slice(0)),
            *[say("column.count")] * data.counted,
            say("groups.group"),
            say("groups.probability"),
        ]
        key = "groups.all_rows" if len(data) <= _MOST_ROWS else "groups.some_rows"
        return tag("div", table(say(key, shown=_MOST_ROWS, n=len(data)), headings, rows), css="uncertain")

    @cached_property
    def label_columns(self) -> dict[str, Any]:
        several = not self.found.rejected and self.found.components > 1
        return own_table.label_columns(self.source, self.found.data) if several else {}

    def cross_table(self, column: str) -> Markup:
        """How many rows of each label fall in each group."""
        found, say = self.found, self.say
        labels = own_table.labels_of(self.source, found.data, self.label_columns[column])
        assert labels is not None
        groups = [*range(found.components), *[-1] * bool(len(found.aside))]
        counts = np.array(
            [
                np.bincount(labels.rows, found.data.count * (found.groups == k), len(labels.names))
                for k in groups
            ]
        )
        rows = (
            [
                tag("span", name or say("groups.blank"), css="label"),
                *(tag("b" if n == row.max() else "span", f"{n:,.0f}") for n in row),
            ]
            for name, row in zip(labels.names, counts.T, strict=True)
        )
        column = column or say("column.label")
        headings = [tag("span", column, css="label"), *map(self._name, groups)]
        return tag("div", table(say("groups.against", name=column), headings, rows), css="cross")

    def sizes(self) -> Markup:
        """BIC and AIC for each number of groups that was tried."""
        say, tried = self.say, [c for c in self.found.candidates if not c.family.underdetermined]
        rows = (
            [f"{c.components}", number(c.log_likelihood), number(c.bic, places=2), number(c.aic, places=2)]
            for c in tried
        )
        headings = [say("groups.how_many"), say("column.log_likelihood"), "BIC", "AIC"]
        return table(
            say("groups.sizes"), headings, rows, [i for i, c in enumerate(tried) if c is self.found.fit]
        )

    def report(self, notes: Markup) -> bytes:
        """One file that says what the page says, with no network. `notes` are the file reader's."""
        return render(
            "finding",
            say=self.say,
            panels=self,
            notes=notes,
            cross_tables=joined(map(self.cross_table, self.label_columns)),
            payload={"figures": [self.picture()], "saveLabel": self.say("player.save")},
            style=styles() + asset("handout.css"),
            plotly=PLOTLY_JS.read_text("utf-8"),
            script=asset("charts.js"),
        ).encode()


def _cell(value: Any) -> str:
    return value if isinstance(value, str) else "" if np.isnan(value) else brief(float(value))
