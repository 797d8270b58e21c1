"""Points from a table with a column per measurement."""

from typing import Any

import numpy as np

from threecoin.data.files.absences import leave_out_absent
from threecoin.data.files.book import File
from threecoin.data.files.column import Column
from threecoin.data.files.numbers import read_numbers
from threecoin.data.files.reader import Layout, Numbers, Reader
from threecoin.data.files.results import Question
from threecoin.data.files.table import Table
from threecoin.model.observations import MAX_COLUMNS, Points

_MOST_CODES = 6  # whole numbers that repeat so few values more likely name kinds than measure anything


def _is_measurement(column: Column) -> bool:
    codes = len(column.times) <= min(_MOST_CODES, column.times.total() / 3)
    counted = column.hint in ("heads", "tails", "tosses", "trait", "outcome", "count", "size")
    return column.kind == "number" and not (column.whole and (codes or counted))


def _cast(table: Table) -> None:
    """Every column of numbers, if each is plainly a measurement. Otherwise those that are, as a proposal."""
    numeric = [column for column in table.free if column.numeric and column.kind != "id"]
    found = table.given_to("columns")
    if "columns" not in table.choices:
        found = list(filter(_is_measurement, numeric))
        if len(found) > 1:
            table.choices["columns"] = [column.name for column in found]
        if any(column not in found and column.hint != "count" for column in numeric):
            found = []
    if not 2 <= len(found) <= MAX_COLUMNS:
        names = [column.name for column in table.columns.values() if column.numeric]
        raise Question("which_measurements", "columns", names, most=MAX_COLUMNS)


def _read(table: Table) -> Numbers:
    columns = table.given_to("columns")
    for column in columns:
        leave_out_absent(table, column)
    numbers = tuple(read_numbers(table, column, keep_missing=True) for column in columns)
    table.leave_out("missing", np.logical_and.reduce([np.isnan(cells) for cells in numbers]))
    return numbers


points_from = Reader(Points, (Layout("measurements", ("columns",), _cast, _read),), wide=True)


def read_points(file: File, **choices: Any) -> Points:
    """Points from a CSV, text or workbook file, given as a path, bytes or an open file.

    Name 2 to 30 `columns`, unless every column of numbers is a measurement. A missing cell is NaN, and a row
    that has none of them is left out, with a warning. docs/data.md lists the keywords.
    """
    return points_from.load(file, choices)
