"""What every kind of data shares: counts, labels, row numbers, and the checks of their arrays."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from threecoin.model.errors import InputError

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]
Labels = Sequence[str] | NDArray[Any]

MAX_ROWS = 5_000_000
MAX_COUNT = 10**9
MAX_MAGNITUDE = 1e100  # squares, and sums of them, must stay finite


def as_numeric(values: ArrayLike, name: str, refusal: str) -> NDArray[Any]:
    try:
        array = np.asarray(values)
        if array.dtype.kind in "cmM" or np.ma.is_masked(values):
            raise TypeError
        return array if array.dtype.kind in "biuf" else array.astype(float)
    except (TypeError, ValueError, OverflowError):
        raise InputError(refusal, name=name) from None


def as_column(values: ArrayLike, name: str, rows: int | None = None) -> NDArray[Any]:
    """`values` as a numeric column. Given `rows`, one number may stand for them all."""
    column = as_numeric(values, name, "not_numbers")
    if rows is not None and column.ndim == 0:
        return column.reshape(1)
    if column.ndim != 1:
        raise InputError("not_numbers", name=name)
    if rows is not None and len(column) != rows:
        raise InputError("lengths_differ", name=name, length=len(column), rows=rows)
    if len(column) == 0:
        raise InputError("no_rows")
    if len(column) > MAX_ROWS:
        raise InputError("too_many_rows", limit=MAX_ROWS)
    return column


def as_table(values: ArrayLike, name: str, fewest: int, most: int) -> NDArray[Any]:
    """`values` as a numeric array of (rows, columns)."""
    table = as_numeric(values, name, "not_rows_and_columns")
    if table.shape[:1] == (0,):
        raise InputError("no_rows")
    if table.ndim != 2:
        raise InputError("not_rows_and_columns", name=name)
    if not fewest <= table.shape[1] <= most:
        raise InputError("table_width", name=name, width=table.shape[1], least=fewest, most=most)
    if len(table) > MAX_ROWS:
        raise InputError("too_many_rows", limit=MAX_ROWS)
    return table


def distinct_values(x: NDArray[Any], count: Integers | None) -> tuple[NDArray[Any], Floats]:
    """The distinct values in rising order, and how often each was seen."""
    if count is None:
        values, counts = np.unique(x, return_counts=True)
        return values, counts.astype(float)
    values, position = np.unique(x, return_inverse=True)
    totals = np.bincount(position, count).astype(float)
    return values[totals > 0], totals[totals > 0]


def as_whole(column: NDArray[Any], name: str, least: int, most: int) -> Integers:
    in_range = least <= column.min() and column.max() <= most
    if not in_range or (column.dtype.kind == "f" and (column != np.floor(column)).any()):
        row = int(np.argmin((column >= least) & (column <= most) & (column == np.floor(column))))
        raise InputError("not_whole", name=name, row=row + 1, value=column[row], least=least, most=most)
    return column.astype(np.int64)


class Observations:
    """A row per observation, in input order, each seen `count` times.

    `labels` name the rows, and `rows` are their row numbers in the file they came from.
    """

    column_names: tuple[str, ...]
    width = 1  # how many questions or measurements a row has
    names: tuple[str, ...] | None = None  # of those questions or measurements, if they were given

    def __init__(self, length: int, count: ArrayLike | None, labels: Labels | None, rows: ArrayLike | None):
        counts = as_whole(as_column(1 if count is None else count, "count", length), "count", 0, MAX_COUNT)
        self.count: Integers = np.broadcast_to(counts, length)
        self.counted = bool((counts != 1).any())
        self.size = int(self.count.sum()) if self.counted else length
        if self.size == 0:
            raise InputError("no_rows")
        if labels is not None and len(labels) != length:
            raise InputError("lengths_differ", name="labels", length=len(labels), rows=length)
        self.labels = labels
        self.rows = None if rows is None else as_whole(as_column(rows, "rows", length), "rows", 1, MAX_COUNT)

    def __len__(self) -> int:
        return len(self.count)

    def __repr__(self) -> str:
        names = (*self.column_names, "count") if self.counted else self.column_names
        return f"{type(self).__name__}({', '.join(f'{name}={getattr(self, name)}' for name in names)})"

    @property
    def vector_size(self) -> int:
        """How many numbers a component's vector of means or chances has."""
        return self.width

    @property
    def description(self) -> dict[str, Any]:
        """The keywords that other rows of the same table need, to mean the same."""
        return {} if self.names is None else {"names": self.names}

    def row_number(self, index: int) -> int:
        return index + 1 if self.rows is None else int(self.rows[index])

    def column_name(self, index: int) -> str:
        return str(index + 1) if self.names is None else self.names[index]

    def _name_columns(self, width: int, names: Labels | None) -> None:
        self.width, self.names = width, None if names is None else tuple(map(str, names))
        if self.names is not None and len(self.names) != width:
            raise InputError("names_differ", length=len(self.names), width=width)

    def _first_bad(self, table: NDArray[Any], valid: Flags) -> dict[str, Any]:
        """Where the first cell that is not `valid` lies, and what it holds."""
        row, column = divmod(int(valid.argmin()), self.width)
        return {"row": self.row_number(row), "column": self.column_name(column), "value": table[row, column]}
