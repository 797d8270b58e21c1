"""A sheet as columns of text, whatever kind of file it came from."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from threecoin.model.errors import InputError
from threecoin.model.observations import MAX_ROWS

MAX_COLUMNS = 2_000
MAX_CELLS = 50_000_000
HEAD_ROWS = 200  # the layout is judged from this many rows

Mask = NDArray[np.bool_]
Array = NDArray[Any]


def check_extent(rows: int, columns: int, most_cells: int = MAX_CELLS) -> None:
    if rows > MAX_ROWS + HEAD_ROWS:
        raise InputError("too_many_rows", limit=MAX_ROWS)
    if columns > MAX_COLUMNS:
        raise InputError("too_many_columns", limit=MAX_COLUMNS)
    if rows * columns > most_cells:
        raise InputError("too_many_cells", limit=most_cells)


def as_numpy(array: pa.Array) -> Array:
    return array.to_numpy(zero_copy_only=False)


def matching(texts: pa.Array, pattern: str) -> Mask:
    return as_numpy(pc.match_substring_regex(texts, pattern))


@dataclass(frozen=True)
class Grid:
    """Row i of every column is row i + 1 in a spreadsheet."""

    columns: list[pa.Array]
    head: list[list[str]]  # the first rows, each as long as it was written
    separator: str | None = None  # None for a workbook
    hidden: tuple[int, ...] = ()  # the rows that a spreadsheet does not show
