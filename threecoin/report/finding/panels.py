"""A finding as pieces of HTML. The page, the static site and the offline report are all made of these."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from markupsafe import Markup

from threecoin.model.inference.result import Finding
from threecoin.report.charts.figures import Figure
from threecoin.report.charts.plotly_js import PLOTLY_JS
from threecoin.report.finding import own_table
from threecoin.report.finding.methods import covariance_name, methods
from threecoin.report.finding.naming import crossed, group_names
from threecoin.report.finding.picture import observed_and_expected
from threecoin.report.finding.program import DATA_FILE, as_program
from threecoin.report.finding.rows import Rows, marked_group
from threecoin.report.finding.summary import Summary
from threecoin.report.finding.view import FindingView
from threecoin.report.markup import asset, joined, marked, render, styles, table, tag
from threecoin.report.stories.choose import tell
from threecoin.report.style import MARKS, number
from threecoin.scenes.scene import FIRST_AXES, Axes
from threecoin.scenes.sources import Dataset, Example, Source, Uploaded
from threecoin.text import Words

_MOST_ROWS, _MOST_IN_A_REPORT = 50, 1_000
_MOST_SIDE_BY_SIDE = 4  # estimates


class Panels:
    def __init__(
        self, found: Finding, say: Words, source: Source, dataset: Dataset, axes: Axes = FIRST_AXES
    ) -> None:
        self.found, self.say, self.source = found, say, source
        self.story = tell(say, dataset, found.model.family.like(found.data), axes)
        names = own_table.column_names(source, self.story.reader_keywords) or dataset.names(say)
        self.label_columns = own_table.label_columns(source, found.data) if found.components > 1 else {}
        labels = list(self.label_columns.values())
        naming = [name for name, column in self.label_columns.items() if any(group_names(found, [column]))]
        self.summary = Summary(found, say, names, labels, own_table.unread(source, say, naming))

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

        def each(sentences: Sequence[str], css: str = "") -> Markup:
            return joined(tag("p", sentence, css=css) for sentence in sentences if sentence)

        groups = (tag("li", marked(MARKS[k], sentence)) for k, sentence in enumerate(summary.groups))
        return tag(
            "div",
            tag("strong", summary.headline),
            each([summary.reassurance, *summary.doubts]),
            tag("ul", *groups) * bool(summary.groups),
            each(summary.remarks, "remark"),
            each(summary.set_aside, "set-aside"),
            each([summary.left_out], "left-out"),
            css=f"note finding {summary.tone}",
            role="status",
        )

    def picture(self) -> Figure:
        return observed_and_expected(self.summary, self.story.axes, self.story.dataset.built_in)

    def estimates(self) -> Markup:
        summary, theta, groups = self.summary, self.found.model.theta, range(self.found.components)
        if not summary.estimates:
            return Markup()
        cells = [
            [tag("b", e.of(theta, k)) + " " + tag("small", summary.interval(e, k)) for k in groups]
            for e in summary.estimates
        ]
        headings = [tag("span", summary.heading(estimate), css="whole") for estimate in summary.estimates]
        names = [marked_group(summary, k) for k in groups]
        caption = self.say("groups.estimates" if self.found.bounds is None else "groups.intervals")
        corner = tag("span", self.say("groups.group"), css="unseen")
        if len(headings) <= _MOST_SIDE_BY_SIDE:
            rows = [[name, *row] for name, row in zip(names, zip(*cells, strict=True), strict=True)]
            return tag("div", table(caption, [corner, *headings], rows), css="estimates")
        rows = [[heading, *row] for heading, row in zip(headings, cells, strict=True)]
        return tag("div", table(caption, [corner, *names], rows), css="estimates")

    @cached_property
    def _rows(self) -> Rows:
        found = self.found
        return Rows(self.summary, self.story, self.source, found.groups, found.probabilities)

    def rows(self, most: int = _MOST_ROWS) -> Markup:
        """With one group and nothing set aside, they would all say the same."""
        return self._rows.markup(most) if self.found.components > 1 or len(self.found.aside) else Markup()

    def whole_table(self) -> dict[str, Any]:
        """For data that came from no table of the user's."""
        return self._rows.whole_table()

    def cross_table(self, column: str) -> Markup:
        """How many rows of each label fall in each group."""
        found, say, labels = self.found, self.say, self.label_columns[column]
        groups = [*range(found.components), *[-1] * bool(len(found.aside))]
        rows = (
            [
                tag("span", name or say("groups.blank"), css="whole"),
                *(tag("b" if n == row.max() else "span", f"{n:,}") for n in row),
            ]
            for name, row in zip(labels.names, crossed(found, labels)[:, groups], strict=True)
        )
        column = column or say("column.label")
        headings = [tag("span", column, css="whole"), *(marked_group(self.summary, k) for k in groups)]
        return tag("div", table(say("groups.against", name=column), headings, rows), css="cross")

    @property
    def methods(self) -> str:
        return methods(self.summary)

    def sizes(self) -> Markup:
        """BIC and AIC for each number of components that was tried."""
        say, tried = self.say, [c for c in self.found.candidates if not c.family.underdetermined]
        measured = self.found.fit.family.unbounded
        rows = (
            [
                f"{c.components}",
                *([covariance_name(say, c)] if measured else []),
                *(number(c.log_likelihood), number(c.bic, places=2), number(c.aic, places=2)),
            ]
            for c in tried
        )
        headings = [say("groups.components"), *[say("groups.covariance")] * measured]
        chosen = [i for i, c in enumerate(tried) if c is self.found.evidence.chosen]
        return table(
            say("groups.sizes"), [*headings, say("column.log_likelihood"), "BIC", "AIC"], rows, chosen
        )

    def view(self) -> FindingView:
        found, program = self.found, as_program(self.found, self.say, self.source)
        return FindingView(
            origin=self.origin(),
            verdict=self.verdict(),
            figure=self.picture(),
            menus=self.story.picture.menus(),
            estimates=self.estimates(),
            rows=self.rows(),
            cross_tables={column: self.cross_table(column) for column in self.label_columns},
            methods=self.methods,
            sizes=self.sizes(),
            program=program,
            data_file=DATA_FILE * (f'"{DATA_FILE}"' in program),
            file_stem=f"{own_table.file_stem(self.source)}-{self.say('groups.file')}",
            sets_aside=len(found.aside) > 0,
            better_as_logarithms=found.better_as_logarithms,
        )

    def report(self) -> bytes:
        """One file that says what the page says, with no network."""
        notes = self.source.notes if isinstance(self.source, Uploaded) else ()
        sentences = [entry.message(self.say) for entry in notes]
        return render(
            "finding",
            say=self.say,
            panels=self,
            notes=self.summary.paragraph(*(s for s in sentences if s not in self.summary.unread.sentences)),
            rows=self.rows(_MOST_IN_A_REPORT),
            cross_tables=joined(map(self.cross_table, self.label_columns)),
            payload={"figures": [self.picture()], "saveLabel": self.say("player.save")},
            style=styles() + asset("handout.css"),
            plotly=PLOTLY_JS.read_text("utf-8"),
            script=asset("charts.js"),
        ).encode()


def view_of(
    found: Finding, say: Words, source: Source, dataset: Dataset, axes: Axes = FIRST_AXES
) -> FindingView:
    return Panels(found, say, source, dataset, axes).view()
