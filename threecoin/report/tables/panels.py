"""The user's rows with their responsibilities, as a plain table."""

from typing import Any

import numpy as np
from markupsafe import Markup
from numpy.typing import NDArray

from threecoin.model.engine.runs import Run
from threecoin.model.engine.sweep import posterior
from threecoin.report.markup import bar, marked, table, tag
from threecoin.report.stories.base import Story
from threecoin.report.style import MARKS, brief, number


def _written(values: NDArray[Any]) -> list[str]:
    """As typed, unless that takes more digits than the column's range calls for."""
    if values.dtype == object:  # answers in words
        return [tag("span", word, css="label") for word in values]
    known = values[np.isfinite(values)]
    scale = float(np.ptp(known)) / 10 if len(known) else 0
    return [min(brief(value), number(value, scale), key=len) if scale else brief(value) for value in values]


def row_cells(story: Story, rows: slice) -> tuple[list[str], list[list[str]]]:
    """Headings and cells that say which rows these are and what they hold."""
    data, say = story.family.data, story.say
    indices = range(len(data))[rows]
    first = say("column.observation" if data.rows is None else "column.row")
    columns = [(first, [f"{data.row_number(i):,}" for i in indices])]
    if data.labels is not None:
        columns.append(
            (say("column.label"), [tag("span", str(data.labels[i]), css="label") for i in indices])
        )
    columns += [(name, _written(values)) for name, values in story.data_columns(rows).items()]
    if data.counted:
        columns.append((say("column.count"), [f"{n:,}" for n in data.count[rows]]))
    headings, cells = zip(*columns, strict=True)
    return list(headings), [list(row) for row in zip(*cells, strict=True)]


def responsibility_table(story: Story, run: Run, iteration: int, rows: slice) -> Markup:
    theta = run.theta[..., iteration]
    headings, cells = row_cells(story, rows)
    names = [marked(MARKS[k], story.name(k)) for k in range(story.family.components)]
    headings += names
    for row, shares in zip(cells, posterior(story.family, theta, rows)[0], strict=True):
        row += map(bar, shares, MARKS)
    return table(
        story.say("responsibility.caption", i=iteration, theta=story.equation(theta)), headings, cells
    )
