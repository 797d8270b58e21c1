"""The rows on show in the responsibility table: all of them, an overview, or one page."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple, cast

import numpy as np
from markupsafe import Markup

from threecoin.model.observations import Floats, Integers
from threecoin.report.stories.base import Story

_MOST_SORTED = 5_000


class Row(NamedTuple):
    token: Callable[[], Markup]  # what the row holds, which a glimpse does not need drawn
    number: str  # empty for equal observations that are shown together
    name: str  # its label
    times: int
    hidden: int | None  # the component that really made it


class Rows(NamedTuple):
    columns: Floats
    rows: list[Row]
    caption: str  # which rows these are, unless they are all of them
    page: int  # 0 for the overview
    pages: int
    sample: tuple[int, ...] = ()  # which rows they are, if they are an overview's sample


def is_shown_whole(rows: int, most: int) -> bool:
    """A row or two more take no more room than a pager would."""
    return rows <= most + 2


def rows_on_show(story: Story, most: int, page: int = 0) -> Rows:
    """Only these are ever computed, so the table costs the same however long the data."""
    family, say, n = story.family, story.say, len(story.family.data)
    if is_shown_whole(n, most):
        return Rows(*_listed(story, np.arange(n)), "", 0, 0)
    pages = -(-n // most)
    if page := min(max(page, 0), pages):
        first, last = (page - 1) * most, min(page * most, n)
        caption = say("rows.page", first=first + 1, last=last, n=n)
        return Rows(*_listed(story, np.arange(first, last)), caption, page, pages)
    kept = story.dataset.sample
    # The loop has already gathered equal rows.
    if family.rows <= most + 1 and family.count is not None and not kept:
        columns = family.columns(slice(None))
        rows = [
            Row(partial(story.token, row), "", "", int(count), None)
            for row, count in zip(columns.T, family.count, strict=True)
        ]
        return Rows(columns, rows, say("rows.gathered", n=n), 0, pages)
    picked = np.array(kept) if kept else _from_low_to_high(story, most)
    caption = say("rows.kept" if kept else "rows.spread", shown=len(picked), n=n)
    return Rows(*_listed(story, picked), caption, 0, pages, tuple(picked.tolist()))


def _from_low_to_high(story: Story, most: int) -> Integers:
    n = len(story.family.data)
    sample = np.unique(np.linspace(0, n - 1, min(n, _MOST_SORTED)).astype(int))
    order = sample[np.argsort(story.row_places(_columns(story, sample)), kind="stable")]
    return order[np.linspace(0, len(order) - 1, most).round().astype(int)]


def _columns(story: Story, indices: Integers) -> Floats:
    return story.family.input_columns(cast(slice, indices))


def _listed(story: Story, indices: Integers) -> tuple[Floats, list[Row]]:
    data, hidden, columns = story.family.data, story.dataset.hidden, _columns(story, indices)
    rows = []
    for index, column in zip(indices.tolist(), columns.T, strict=True):
        number, name = f"{data.row_number(index):,}", "" if data.labels is None else str(data.labels[index])
        made_by = None if hidden is None else int(hidden[index])
        rows.append(Row(partial(story.token, column, index), number, name, int(data.count[index]), made_by))
    return columns, rows
