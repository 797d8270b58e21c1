"""A sheet as columns of text, whatever kind of file it came from."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from threecoin.data.symbols import INVISIBLE
from threecoin.model.errors import InputError
from threecoin.model.observations import MAX_ROWS

MAX_COLUMNS = 2_000
HEAD_ROWS = 200  # the layout is judged from this many rows
PADDING = " \t\r\n\u00a0\u202f\u3000" + "".join(map(chr, INVISIBLE))

Mask = NDArray[np.bool_]


def check_extent(rows: int, columns: int, most_cells: int) -> None:
    if rows > MAX_ROWS + HEAD_ROWS:
        raise InputError("too_many_rows", limit=MAX_ROWS)
    if columns > MAX_COLUMNS:
        raise InputError("too_many_columns", limit=MAX_COLUMNS)
    if rows * columns > most_cells:
        raise InputError("too_many_cells", limit=most_cells)


def as_numpy(array: pa.Array) -> NDArray[Any]:
    return array.to_numpy(zero_copy_only=False)


@dataclass(frozen=True)
class Grid:
    """Row i of every column is row i + 1 in a spreadsheet."""

    columns: list[pa.Array]
    head: list[list[str]]  # the first rows, each as long as it was written
    separator: str | None = None  # None for a workbook


class Column:
    """A column's cells. Where they repeat, each text is kept, and later interpreted, only once."""

    def __init__(self, name: str, cells: pa.Array) -> None:
        self.name = name
        self._codes: NDArray[np.intp] | None = None
        probe = cells[: max(len(cells) // 50, 1000)]
        if 2 * len(probe.unique()) <= len(probe):
            encoded = cells.dictionary_encode()
            cells, self._codes = encoded.dictionary, as_numpy(encoded.indices).astype(np.intp)
        self.texts: pa.Array = pc.utf8_trim(cells, PADDING)

    def spread(self, per_text: NDArray[Any]) -> NDArray[Any]:
        """From an entry per text to an entry per row."""
        return per_text if self._codes is None else per_text.take(self._codes)

    def where(self, per_text: Mask) -> Mask:
        if self._codes is not None and not per_text.any():
            return np.zeros(len(self._codes), bool)
        return self.spread(per_text)

    def cells(self, rows: NDArray[np.intp]) -> pa.Array:
        return self.texts.take(rows if self._codes is None else self._codes[rows])

    def cell(self, row: int) -> str:
        return self.cells(np.array([row]))[0].as_py()

    @cached_property
    def blank(self) -> Mask:
        return self.where(as_numpy(pc.binary_length(self.texts)) == 0)

    def tally(self, rows: Mask, most: int) -> dict[str, int]:
        """The first `most` different cells among `rows`, and how often each occurs."""
        times = (
            rows.astype(int)
            if self._codes is None
            else np.bincount(self._codes if rows.all() else self._codes[rows])
        )
        present = np.flatnonzero(times)
        counted = pa.table({"text": self.texts.take(present), "times": times[present]})
        totals = counted.group_by("text", use_threads=False).aggregate([("times", "sum")])[:most]
        return dict(zip(totals["text"].to_pylist(), totals["times_sum"].to_pylist(), strict=True))

    def groups(self, rows: NDArray[np.intp]) -> NDArray[np.intp]:
        """For each of `rows` a number that it shares with the cells that differ at most in case."""
        keys = as_numpy(pc.utf8_lower(self.texts).dictionary_encode().indices)
        return self.spread(keys.astype(np.intp))[rows]

    def count_different(self, rows: NDArray[np.intp]) -> int:
        """How many groups `rows` fall into, taking each empty cell for one of its own."""
        filled = rows[~self.blank[rows]]
        return int(np.count_nonzero(np.bincount(self.groups(filled)))) + len(rows) - len(filled)
