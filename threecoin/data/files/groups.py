"""Rows that share a name, such as a student's or a batch's, pooled into one observation."""

import numpy as np

from threecoin.data.files.column import Column
from threecoin.data.files.grid import Array
from threecoin.data.files.results import Question
from threecoin.data.files.table import Table
from threecoin.data.files.vocabulary import DITTO


def _naming_rows(table: Table, column: Column) -> Array:
    """For each row, the row that names its group: one above, under a ditto mark or a once merged cell."""
    merged = 3 * np.count_nonzero(column.blank & table.used) > np.count_nonzero(table.used)
    carried, rows = column.among(DITTO) | (column.blank & merged), np.arange(len(table.used))
    return np.maximum.accumulate(np.where(carried, 0, rows)) if carried.any() else rows


def cast_group(table: Table) -> None:
    """With a row per toss, a column such as "student" whose cells repeat says whose toss it is."""
    if "group" in table.choices or table.told:
        return
    rows, different = np.count_nonzero(table.used), {}
    for column in table.free:
        remarks = column.blank[table.used.argmax()]
        if column.hint == "label" or (column.kind == "text" and column.hint != "trait" and not remarks):
            keys = column.keys[_naming_rows(table, column)[table.used]]
            different[column] = np.count_nonzero(np.bincount(keys))
    labels = [column for column in different if column.hint == "label" and different[column] > 1]
    repeating = [column for column, n in different.items() if n > 1 and 3 * n <= 2 * rows]
    owners = [column for column in labels if column in repeating]
    row_per_person = any(different[column] == rows for column in labels)
    doubts = owners if row_per_person else [column for column in different if column in labels + repeating]
    if doubts and (row_per_person or len(owners) != 1):
        raise Question("which_group", "group", [*(column.name for column in doubts), ""])
    table.choices["group"] = owners[0].name if doubts else ""


def pool(table: Table, numbers: tuple[Array, ...]) -> tuple[tuple[Array, ...], Array, Array, Array]:
    """Each group's heads and tosses, first row and naming row, and each used row's group, in file order."""
    (column,) = table.given_to("group")
    named = _naming_rows(table, column)
    table.leave_out("missing", column.blank[named])
    rows = np.flatnonzero(table.used)
    groups, times = column.keys[named[rows]], numbers[2][rows] if len(numbers) > 2 else 1.0
    heads, tosses = (np.bincount(groups, n[rows] * times) for n in numbers[:2])
    first, position = np.zeros(len(heads), np.intp), np.full(len(heads), -1)
    first[groups[::-1]] = rows[::-1]
    order = np.flatnonzero(tosses)
    order = order[np.argsort(first[order], kind="stable")]
    position[order] = np.arange(len(order))
    return (heads[order], tosses[order]), first[order], named[first[order]], position[groups]
