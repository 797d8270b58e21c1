"""Measured values from a table."""

from typing import Any

from threecoin.data.files.book import File
from threecoin.data.files.delimited import commas_within_numbers
from threecoin.data.files.numbers import read_numbers
from threecoin.data.files.reader import Layout, Numbers, Reader
from threecoin.data.files.results import Question
from threecoin.data.files.table import Table
from threecoin.data.files.vocabulary import FREQUENCIES
from threecoin.data.symbols import shortened
from threecoin.model.observations import Values

_LONGEST_TALLY = 50  # more rows than this that count 1, 2, 3 are numbered, not tallied


def cast_values(table: Table) -> None:
    head, choices = table.grid.head, table.choices
    unsaid = not (table.header.names or choices.keys() & {"decimal", "column"})
    if unsaid and table.grid.separator == "," and commas_within_numbers(head):  # 170,2: one value or two?
        row = next(index for index, cells in enumerate(head) if len(cells) > 1)
        raise Question("which_comma", "decimal", [".", ","], row=row + 1, cell=shortened(",".join(head[row])))
    if "layout" in table.given:
        choices.setdefault("count", "")
    free = [c for c in table.free if not c.may_count or "layout" in table.given]
    free = free or table.free[:1]
    rest = [column for column in free if column.kind != "id"]
    measured = [column for column in rest if column.numeric]
    # 1, 2, 3 beside whole numbers may be the values of a tally.
    if all(column.whole for column in measured):
        numbered = measured and table.used.sum() > _LONGEST_TALLY
        measured += [c for c in free if c.kind == "id" and not c.hint and not (numbered and "1" in c.times)]
    table.give("column", measured or rest * (free == table.free))


def cast_frequencies(table: Table) -> None:
    table.give("count", [c for c in table.free if c.whole and c.hint in FREQUENCIES])
    cast_values(table)


def _read(table: Table) -> Numbers:
    (column,) = table.given_to("column")
    return (read_numbers(table, column),)


_PLAIN = Layout("values", ("column",), cast_values, _read)
values_from = Reader(Values, (_PLAIN, Layout("frequencies", ("column",), cast_frequencies, _read, False)))


def read_values(file: File, **choices: Any) -> Values:
    """Values from a CSV, text or workbook file, given as a path, bytes or an open file.

    Name the `column` if several hold numbers. Rows left out give a warning. docs/data.md lists the keywords.
    """
    return values_from.load(file, choices)
