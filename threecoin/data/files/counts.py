"""Counts of events from a table: a count per row, or a count and how often it was seen."""

from typing import Any

from threecoin.data.files.book import File
from threecoin.data.files.computed import leave_out_absent
from threecoin.data.files.numbers import read_whole_numbers
from threecoin.data.files.reader import Layout, Numbers, Reader
from threecoin.data.files.table import Table
from threecoin.data.files.values import cast_frequencies, cast_values
from threecoin.model.observations import MAX_COUNT, Counts


def _read(table: Table) -> Numbers:
    (column,) = table.given_to("column")
    leave_out_absent(table, column)
    return (read_whole_numbers(table, column, 0, MAX_COUNT),)


_LAYOUTS = (
    Layout("events", ("column",), cast_values, _read),
    Layout("event_frequencies", ("column",), cast_frequencies, _read, unasked=False),
)
counts_from = Reader(Counts, _LAYOUTS)


def read_counts(file: File, **choices: Any) -> Counts:
    """Counts of events from a CSV, text or workbook file, given as a path, bytes or an open file.

    Name the `column` if several hold numbers, and as `count` any that says how often each count was seen.
    Rows left out give a warning. docs/data.md lists the keywords.
    """
    return counts_from.load(file, choices)
