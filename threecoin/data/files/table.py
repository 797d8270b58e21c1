"""A sheet as named columns, with its empty rows and totals set aside."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from threecoin.data.files import vocabulary
from threecoin.data.files.grid import HEAD_ROWS, Column, Grid, Mask, as_numpy
from threecoin.data.files.header import Start, find_start
from threecoin.data.files.results import Note, Question
from threecoin.data.symbols import shortened
from threecoin.model.errors import InputError

_SUMMARY_ROWS = 8


def _letters(index: int) -> str:
    """A column's name in a spreadsheet: A, B, …, AA."""
    return (_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def _unique_names(written: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for index, name in enumerate(written):
        name = name or _letters(index)
        while name in names:
            name = f"{name} ({_letters(index)})"
        names[name] = None
    return list(names)


class Table:
    """One reading's view of a grid. `used` narrows, and `notes` grow, as rows are left out."""

    def __init__(self, grid: Grid, sheet: str, header: bool | None, decimal: str | None) -> None:
        start = find_start(grid.head)
        if start is None:
            raise InputError("empty_file")
        self.start = start if header is None else Start(start.row, header, skipped=start.skipped)
        self.grid, self.sheet, self.decimal = grid, sheet, decimal
        self.heads_name = ""  # how the file spells heads, once its outcomes have been read
        self.first_row = self.start.row + self.start.is_header + 1  # as a spreadsheet numbers it
        self.notes = [Note("above_header", np.array(start.skipped) + 1)] if start.skipped else []

        top = grid.head[self.start.row] if self.start.is_header else []
        written = [" ".join(cell.split()) for cell in top] + [""] * (len(grid.columns) - len(top))
        names = _unique_names(written)
        columns = [
            Column(name, cells[self.first_row - 1 :]) for name, cells in zip(names, grid.columns, strict=True)
        ]
        self.unnamed = {name for name, text in zip(names, written, strict=True) if not text}
        self.columns = [c for c in columns if c.name not in self.unnamed or not c.blank.all()]
        self.names = [column.name for column in self.columns]
        self._beyond_header = [c for c in columns[len(top) :] if top and c.name in self.names]

        self.used: Mask = ~np.logical_and.reduce([column.blank for column in columns])
        if not self.used.any():
            raise InputError("empty_file")
        if len(self.columns) == 1:  # here an empty row is a missing cell
            self.used[self.used.argmax() : len(self.used) - self.used[::-1].argmax()] = True
        self.leave_out("totals", self._totals())

    def _totals(self) -> Mask:
        """Rows that begin with a word such as "Total", and the run of means and the like at the foot."""
        totals, leading = np.zeros_like(self.used), self.used.copy()
        for column in self.columns:
            totals |= leading & column.where(
                as_numpy(pc.match_substring_regex(column.texts, vocabulary.TOTAL))
            )
            leading &= column.blank
            if not leading.any():
                break
        first = self.columns[0]
        body = set(first.cells(np.arange(np.clip(len(totals) - _SUMMARY_ROWS, 0, HEAD_ROWS))).to_pylist())
        foot = range(max(len(totals) - _SUMMARY_ROWS, 1), len(totals))
        cells = [first.cell(row) for row in foot]
        summary = False
        for row, cell in zip(foot, cells, strict=True):
            text = vocabulary.plain(cell)
            named = bool(vocabulary.SUMMARY.fullmatch(text)) and cell not in body and cells.count(cell) == 1
            summary = named or (summary and text in ("min", "max", "n", "count", "最小值", "最大值"))
            totals[row] |= summary and len(self.columns) > 1
        return totals

    def check_shape(self) -> None:
        """Raise what would make any reading unsafe. A preview goes without, so as to show the trouble."""
        if self.start.doubtful:
            cells = [shortened(cell) for cell in self.grid.head[self.start.row][:5] if cell]
            raise Question(
                "which_header", keyword="header", options=["yes", "no"], row=self.start.row + 1, cells=cells
            )
        for column in self._beyond_header:
            numeric = as_numpy(pc.match_substring_regex(column.texts, r"^[-+]?[\d.,]+$"))
            self.refuse("extra_cell", column, column.where(numeric))

    def column(self, name: object) -> Column:
        if name in self.names:
            return self.columns[self.names.index(str(name))]
        for column in self.columns:
            if vocabulary.plain(column.name) == vocabulary.plain(str(name)):
                return column
        raise Question("unknown_column", keyword="columns", options=self.names, given=shortened(str(name)))

    def role(self, name: str) -> str | None:
        """What the column's name suggests. A letter that stands in for a name suggests nothing."""
        return None if name in self.unnamed else vocabulary.role_of(name)

    @cached_property
    def samples(self) -> dict[str, list[str]]:
        """Each column's first cells that are not missing, plainly spelt."""
        samples = {}
        for column in self.columns:
            cells = column.cells(np.flatnonzero(self.used & ~column.blank)[:HEAD_ROWS]).to_pylist()
            spelt = {cell: vocabulary.plain(cell[:1000]) for cell in set(cells)}
            samples[column.name] = [spelt[cell] for cell in cells if spelt[cell] not in vocabulary.MISSING]
        return samples

    def refuse(self, code: str, column: Column, rows: Mask, **details: object) -> None:
        """Raise an error for the first of `rows` that is in use, if there is one."""
        rows = rows & self.used
        if rows.any():
            row = int(rows.argmax())
            cell = shortened(column.cell(row))
            raise InputError(
                code, row=row + self.first_row, column=shortened(column.name), cell=cell, **details
            )

    def note(self, code: str, rows: Mask) -> None:
        if (rows := rows & self.used).any():
            self.notes.append(Note(code, np.flatnonzero(rows) + self.first_row))

    def leave_out(self, code: str, rows: Mask) -> None:
        self.note(code, rows)
        self.used &= ~rows
        if not self.used.any():
            raise InputError("nothing_left")

    def check_last_row(self, numbers: Iterable[NDArray[Any]], label: str | None) -> None:
        """Catch a total that does not say it is one: leave it out if it has no label, else point it out."""
        last = len(self.used) - 1 - int(self.used[::-1].argmax())
        above = self.used[:last]
        if np.count_nonzero(above) < 3:
            return
        if all(
            n[last] and np.isclose(n[last], n[:last].sum(where=above), rtol=1e-9, atol=0) for n in numbers
        ):
            row = np.arange(len(self.used)) == last
            if label and np.array_equal(self.column(label).blank & self.used, row):
                self.leave_out("totals", row)
            else:
                self.note("maybe_total", row)

    def labels(self, name: str | None, rows: NDArray[np.intp]) -> NDArray[Any] | None:
        return as_numpy(self.column(name).cells(rows)) if name else None

    def choices(self, roles: dict[str, Any]) -> dict[str, Any]:
        used = {"sheet": self.sheet or None, "header": self.start.is_header, **roles, "decimal": self.decimal}
        return {keyword: value for keyword, value in used.items() if value is not None}
