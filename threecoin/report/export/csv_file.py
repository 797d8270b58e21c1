"""Rows as a CSV file that is safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

# Where a spreadsheet might begin a cell, whichever separator its locale expects.
FORMULA = r"(^|[;\t\r\n])([ \"]*[=+\-@＝＋－＠])"
_AT_A_TIME = 50_000  # rows

Columns = dict[str, NDArray[Any]]


def _no_formula(text: str) -> str:
    return re.sub(FORMULA, r"\1'\2", text)


def csv_file(rows: Iterable[Iterable[str | float]]) -> bytes:
    """UTF-8 with the mark by which Excel knows it. No text passes for a formula; numbers stay numbers."""
    file = io.StringIO()
    csv.writer(file).writerows(
        [_no_formula(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return file.getvalue().encode("utf-8-sig", "replace")


def csv_of_columns(columns: Columns) -> bytes:
    """The same, several times as fast for long columns. NaN is a blank."""
    parts, length = [csv_file([columns])], len(next(iter(columns.values())))
    for first in range(0, length, _AT_A_TIME):
        cells = (_written(column[first : first + _AT_A_TIME]) for column in columns.values())
        parts.append("\r\n".join([*map(",".join, zip(*cells, strict=True)), ""]).encode("utf-8", "replace"))
    return b"".join(parts)


def _written(cells: NDArray[Any]) -> list[str]:
    if cells.dtype.kind in "OUT":
        texts = ("" if cell is None else str(cell) for cell in cells.tolist())
        return ['"' + _no_formula(text).replace('"', '""') + '"' for text in texts]
    distinct, which = np.unique(cells, return_inverse=True)
    numbers = [repr(x).removesuffix(".0") if x == x else "" for x in distinct.tolist()]
    return np.array(numbers, dtype=object)[which].tolist()
