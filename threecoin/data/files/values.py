"""Measured values from a table."""

import numpy as np

from threecoin.data.files.book import Book, File, Header, open_any
from threecoin.data.files.delimited import commas_within_numbers
from threecoin.data.files.numbers import read_counts, read_numbers
from threecoin.data.files.results import Question, Reading
from threecoin.data.files.roles import value_roles
from threecoin.data.files.table import Table
from threecoin.data.symbols import shortened
from threecoin.model.observations import MAX_COUNT, Values


def _check_commas(table: Table) -> None:
    """With no header, 170,2 may be one value or two columns."""
    head = table.grid.head
    if table.grid.separator == "," and not table.start.is_header and commas_within_numbers(head):
        row = next(index for index, cells in enumerate(head) if len(cells) > 1)
        cell = shortened(",".join(head[row]))
        raise Question("which_comma", keyword="decimal", options=[".", ","], row=row + 1, cell=cell)


def values_from(
    book: Book,
    *,
    sheet: str | None = None,
    column: str | None = None,
    count: str | None = None,
    label: str | None = None,
    decimal: str | None = None,
    header: Header = None,
) -> Reading[Values]:
    """`read_values` for a file that is already open, with how it was read and what was left out."""
    table = book.table(sheet, header, decimal)
    table.check_shape()
    if decimal is None and not column:
        _check_commas(table)
    roles = value_roles(table, {"column": column, "count": count, "label": label})
    x = read_numbers(table, roles["column"])
    counts = read_counts(table, roles["count"], 0, MAX_COUNT) if roles["count"] else None
    table.leave_out("missing", np.isnan(x if counts is None else x + counts))
    table.check_last_row([x], roles["label"])

    rows = np.flatnonzero(table.used)
    labels = table.labels(roles["label"], rows)
    data = Values(
        x[rows], None if counts is None else counts[rows], labels=labels, rows=rows + table.first_row
    )
    return Reading(data, table.choices(roles), table.notes)


def read_values(
    file: File,
    *,
    sheet: str | None = None,
    column: str | None = None,
    count: str | None = None,
    label: str | None = None,
    decimal: str | None = None,
    header: Header = None,
) -> Values:
    """Values from a CSV, text or Excel file, given as a path, bytes or an open file.

    Name the `column` if several hold numbers. `count` is a row's frequency, and `decimal` is "." or ",".
    Rows left out give a warning.
    """
    book = open_any(file)
    reading = values_from(
        book, sheet=sheet, column=column, count=count, label=label, decimal=decimal, header=header
    )
    reading.warn()
    return reading.data
