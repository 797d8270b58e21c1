"""A sheet as columns of text, whatever kind of file it came from."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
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


def letters(index: int) -> str:
    """A column's name in a spreadsheet: A, B, …, AA."""
    return (letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def packed(cells: pa.Array) -> pa.Array:
    """Where cells repeat: each text once, in the order of the rows, and a small number for each row."""
    if isinstance(cells, pa.DictionaryArray):
        encoded = cells.indices.dictionary_encode()
        texts = cells.dictionary.take(encoded.dictionary)
    elif 2 * len((probe := cells[: max(len(cells) // 50, 1000)]).unique()) <= len(probe):
        encoded = cells.dictionary_encode()
        texts = encoded.dictionary
    else:
        return cells
    codes = as_numpy(encoded.indices).astype(np.min_scalar_type(-len(texts) - 1))
    return pa.DictionaryArray.from_arrays(codes, texts, safe=False)


def unpacked(cells: pa.Array) -> pa.Array:
    return cells.dictionary_decode() if isinstance(cells, pa.DictionaryArray) else cells


def head_of(columns: list[pa.Array]) -> list[list[str]]:
    return [
        list(row) for row in zip(*(unpacked(cells[:HEAD_ROWS]).to_pylist() for cells in columns), strict=True)
    ]


class Columns(Mapping[str, pa.Array]):
    """An Arrow array of text for each name. They are kept `packed`, and unpacked one at a time."""

    def __init__(self, columns: Mapping[str, pa.Array]) -> None:
        self.packed = dict(columns)
        self.height = max(map(len, self.packed.values()), default=0)

    def __getitem__(self, name: str) -> pa.Array:
        return unpacked(self.packed[name])

    def __contains__(self, name: object) -> bool:
        return name in self.packed

    def __iter__(self) -> Iterator[str]:
        return iter(self.packed)

    def __len__(self) -> int:
        return len(self.packed)

    def holding(self, text: str) -> Mask:
        """The rows in which a cell holds `text`, in any case."""
        found = np.zeros(self.height, bool)
        for cells in self.packed.values():
            is_packed = isinstance(cells, pa.DictionaryArray)
            holds = as_numpy(
                pc.match_substring(cells.dictionary if is_packed else cells, text, ignore_case=True)
            )
            if holds.any():
                found |= holds[as_numpy(cells.indices)] if is_packed else holds
        return found

    def at(self, name: str, rows: Any) -> list[str]:
        return unpacked(self.packed[name].take(np.asarray(rows, np.int64))).to_pylist()


@dataclass(frozen=True)
class Grid:
    """Row i of every column is row i + 1 in a spreadsheet."""

    columns: list[pa.Array]  # of text, which may be `packed`
    head: list[list[str]]  # the first rows, each as long as it was written
    separator: str | None = None  # None for a workbook
    hidden: tuple[int, ...] = ()  # the rows that a spreadsheet does not show

    def first(self, rows: int) -> "Grid":
        hidden = tuple(row for row in self.hidden if row < rows)
        return replace(self, columns=[cells[:rows] for cells in self.columns], hidden=hidden)
