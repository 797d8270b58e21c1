"""Rows that hold no result although they hold numbers: an absent pupil's zeros."""

import numpy as np

from threecoin.data.files.column import Column
from threecoin.data.files.grid import Mask
from threecoin.data.files.table import Table
from threecoin.data.files.vocabulary import ABSENCE, MISSING, TICKS, says_absent
from threecoin.data.symbols import SIDES

_ZERO = r"^0+([.,]0+)?([eE][-+]?\d+|%|/\d+)?$"
_NO = [word for word, side in SIDES.items() if side == "0"]
_YES = [*TICKS, *(word for word, side in SIDES.items() if side == "1")]


def _marked_absent(table: Table, columns: tuple[Column, ...]) -> list[Mask]:
    """For each column that says of some rows that they were absent, those rows."""
    found = []
    for column in table.columns.values():
        if column in columns and (len(columns) == 1 or "present" in column.times):
            continue
        if column not in columns and says_absent(column.name) and column.kind == "toss":
            found.append(column.among(_YES))
        elif not (column.numeric and column.kind == "id"):
            found.append(column.matching(ABSENCE))
        found = [rows for rows in found if rows.any()]
    return found


def _sums_of_nothing(table: Table, column: Column) -> Mask:
    """The rows in which `column` adds up other columns, and those are all empty."""
    others = [
        other for other in table.columns.values() if other.kind not in ("id", "text") and other is not column
    ]
    if len(others) > 1 and (zero := column.matching(_ZERO) & table.used).any():
        empty = {other: other.among(MISSING) for other in others}
        emptiest = (sum(rows.astype(np.int16) for rows in empty.values()) * zero).argmax()
        if len(parts := [part for part in empty if empty[part][emptiest]]) > 1:
            excess = column.first_numbers() - np.nansum([part.first_numbers() for part in parts], axis=0)
            if not (np.abs(excess[table.used[: len(excess)]]) > 1e-6).any():
                return zero & np.logical_and.reduce([empty[part] for part in parts])
    return np.zeros_like(table.used)


def leave_out_absent(table: Table, *columns: Column) -> None:
    """Zeros in all `columns` are no result if they are the sum of empty cells, or are beside "absent"."""
    absent = _sums_of_nothing(table, columns[0]) if len(columns) == 1 else np.zeros_like(table.used)
    if marked := _marked_absent(table, columns):
        no_result = table.used.copy()
        for column in columns:
            no_result &= column.matching(_ZERO) | column.among([*MISSING, *_NO])
        # Beside real results, "absent" is said of something else, such as a symptom.
        for rows in marked:
            if 2 * np.count_nonzero(rows & no_result) >= np.count_nonzero(rows & table.used):
                absent |= rows & no_result
    table.leave_out("absent", absent & ~table.kept)
