"""Rows that only their numbers give away: an absent pupil's 0, and a total that does not say it is one."""

import numpy as np

from threecoin.data.files.column import Column
from threecoin.data.files.grid import Array
from threecoin.data.files.table import Table
from threecoin.data.files.vocabulary import ABSENT, MISSING


def leave_out_absent(table: Table, column: Column) -> None:
    """A 0 is no result where it is the sum of empty cells, or stands beside "absent"."""
    others = [other for other in table.columns.values() if other.kind != "id" and other is not column]
    if not others or not (zero := column.matching(r"^0([.,]0+)?$") & table.used & ~table.kept).any():
        return
    absent = np.logical_or.reduce([other.among(ABSENT) for other in others])
    empty = {other: other.among(MISSING) for other in others if other.kind != "text"}
    emptiest = (np.add.reduce(list(empty.values()), dtype=np.int16) * zero).argmax()
    if len(parts := [part for part in empty if empty[part][emptiest]]) > 1:
        excess = column.first_numbers() - np.nansum([part.first_numbers() for part in parts], axis=0)
        if not (np.abs(excess[table.used[: len(excess)]]) > 1e-6).any():
            absent |= np.logical_and.reduce([empty[part] for part in parts])
    table.leave_out("absent", zero & absent)


def check_last_row(table: Table, numbers: tuple[Array, ...]) -> None:
    """If it is the sum of the others, leave it out if it alone has no label, or else point it out."""
    last = len(table.used) - 1 - int(table.used[::-1].argmax())
    above = table.used[:last]
    sums = (n[last] and np.isclose(n[last], n[:last].sum(where=above), rtol=1e-9, atol=0) for n in numbers)
    if np.count_nonzero(above) >= 3 and not table.kept[last] and all(sums):
        row = np.arange(len(table.used)) == last
        if any(np.array_equal(label.blank & table.used, row) for label in table.given_to("label")):
            table.leave_out("summary", row)
        table.note("maybe_total", row)
