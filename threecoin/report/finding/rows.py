"""A table of rows with their groups: those of a finding, or new ones."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from markupsafe import Markup

from threecoin.model.observations import Floats, Integers
from threecoin.report.finding import own_table
from threecoin.report.finding.summary import Summary
from threecoin.report.markup import marked, table, tag
from threecoin.report.stories.base import Story
from threecoin.report.style import MARKS, brief, percent
from threecoin.scenes.sources import Source

_MOST_COLUMNS = 4  # of the data. More share one cell, which can wrap


def marked_group(summary: Summary, group: int) -> str:
    return summary.name(group) if group < 0 else marked(MARKS[group], summary.name(group))


@dataclass(frozen=True)
class Rows:
    summary: Summary
    story: Story  # on these rows
    source: Source
    groups: Integers
    probabilities: Floats
    new: bool = False

    def _columns(self, rows: slice) -> dict[str, Any]:
        """The story's, under the user's names."""
        columns, names = self.story.data_columns(rows), self.summary.names
        own = names if len(names) == len(columns) else [""] * len(columns)
        named = {name or plain: cells for name, (plain, cells) in zip(own, columns.items(), strict=True)}
        return named if len(named) == len(columns) else columns

    def whole_table(self) -> dict[str, Any]:
        data, say = self.story.family.data, self.summary.say
        columns: dict[str, Any] = {
            say("column.row"): np.arange(len(data)) + 1 if data.rows is None else data.rows
        }
        if data.labels is not None:
            columns[say("column.label")] = list(map(str, data.labels))
        return (
            columns | self._columns(slice(None)) | ({say("column.count"): data.count} if data.counted else {})
        )

    def markup(self, most: int) -> Markup:
        """The `most` that need a look: any with no group, and then the least certain."""
        data, say = self.story.family.data, self.summary.say
        sureness = np.where(data.count == 0, 2, self.probabilities)
        if not self.new:  # a pile would fill the table, and the verdict has named it
            for pile in self.summary.found.piles:
                sureness[pile.rows] = 1.5
        least = np.argpartition(sureness, min(most, len(data)) - 1)[:most]
        names, labelled = list(self._columns(slice(0))), data.labels is not None
        headings = [
            own_table.label_name(self.source) or say("column.label") if labelled else say("column.row"),
            say("groups.group"),
            say("groups.probability"),
            *[say("column.row")] * labelled,
            *[say("column.count")] * data.counted,
            *(names if len(names) <= _MOST_COLUMNS else [say("groups.cells")]),
        ]
        rows = map(self._row, least[np.lexsort([least, sureness[least]])].tolist())
        caption = say("groups.all_rows" if len(data) <= most else "groups.some_rows", shown=most, n=len(data))
        whole = [tag("span", heading, css="whole") for heading in headings]
        return tag("div", table(caption, whole, rows), css="uncertain")

    def _row(self, row: int) -> list[str]:
        data, say = self.story.family.data, self.summary.say
        group, chance, number = int(self.groups[row]), float(self.probabilities[row]), data.row_number(row)
        cells = [self._cell(cells[0]) for cells in self._columns(slice(row, row + 1)).values()]
        if len(cells) > _MOST_COLUMNS:
            cells = [
                tag("span", say("list_separator").join(cell or "–" for cell in cells), css="whole cells")
            ]
        style = f"--mark:{MARKS[group].colour};--share:{chance:.1%}"
        return [
            f"{number}" if data.labels is None else tag("span", str(data.labels[row]), css="whole"),
            tag("b", say("groups.new.unlike"))
            if group < 0 and self.new
            else marked_group(self.summary, group),
            "" if group < 0 else tag("span", percent(chance), css="bar", style=style),
            *[f"{number}"] * (data.labels is not None),
            *[f"{data.count[row]:,}"] * data.counted,
            *cells,
        ]

    def _cell(self, value: Any) -> str:
        """As it was given. A simulation's last digits are noise."""
        if value is None or isinstance(value, str):
            return value or ""
        simulated = self.story.dataset.truth is not None and self.story.family.unbounded
        return brief(float(f"{value:.6g}" if simulated else value))
