"""An opened file: decoded once, then read in as many ways as the user tries."""

import os
from dataclasses import dataclass
from typing import IO

import charset_normalizer
import numpy as np

from threecoin.data.files import delimited, workbook
from threecoin.data.files.grid import Grid
from threecoin.data.files.results import Question
from threecoin.data.files.table import Table
from threecoin.model.errors import InputError

MAX_FILE_MB = 50
MAX_BYTES = MAX_FILE_MB * 2**20
PREVIEW_ROWS = 6

File = str | os.PathLike[str] | bytes | IO[bytes] | IO[str]
Header = bool | str | None  # "yes" and "no" are the options of a Question

_ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]
_ANSWERS: dict[Header, bool | None] = {None: None, True: True, False: False, "yes": True, "no": False}


@dataclass(frozen=True)
class Preview:
    columns: list[str]
    rows: list[list[str]]


class Book:
    """The sheets of a workbook. Text is one sheet without a name, so its `sheet_names` are empty."""

    def __init__(self, grids: dict[str, Grid], text: str = "") -> None:
        self.sheet_names = [name for name in grids if name]
        self._grids = grids
        self._text = text

    def preview(self, sheet: str | None = None, header: Header = None) -> Preview:
        """The first rows of data. With no sheet chosen, those of the first."""
        table = self.table(sheet or next(iter(self._grids)), header)
        shown = np.flatnonzero(table.used)[:PREVIEW_ROWS]
        cells = [column.cells(shown).to_pylist() for column in table.columns]
        return Preview(table.names, [list(row) for row in zip(*cells, strict=True)])

    def table(self, sheet: str | None, header: Header, decimal: str | None = None) -> Table:
        if header not in list(_ANSWERS):
            raise Question("unknown_choice", keyword="header", options=["yes", "no"], given=header)
        if decimal not in (None, ".", ","):
            raise Question("unknown_choice", keyword="decimal", options=[".", ","], given=decimal)
        if sheet is None and len(self._grids) > 1:
            raise Question("which_sheet", keyword="sheet", options=self.sheet_names)
        if sheet is None or not self.sheet_names:
            sheet = next(iter(self._grids))
        if sheet not in self._grids:
            raise Question("unknown_choice", keyword="sheet", options=self.sheet_names, given=sheet)
        grid = self._grids[sheet]
        if decimal == grid.separator == "," and delimited.commas_within_numbers(grid.head):
            grid = delimited.read_grid(self._text, decimal_comma=True)
        return Table(grid, sheet, _ANSWERS[header], decimal)


def open_text(text: str) -> Book:
    """Pasted cells, or the text of a file."""
    if len(text) > MAX_BYTES:
        raise InputError("file_too_large", limit=MAX_FILE_MB)
    try:
        return Book({"": delimited.read_grid(text)}, text)
    except UnicodeEncodeError:
        raise InputError("not_a_table") from None


def open_file(raw: bytes) -> Book:
    if len(raw) > MAX_BYTES:
        raise InputError("file_too_large", limit=MAX_FILE_MB)
    if raw.startswith(workbook.SIGNATURES):
        return Book(workbook.read_sheets(raw))
    text = charset_normalizer.from_bytes(raw, cp_isolation=_ENCODINGS).best()
    if text is None:
        raise InputError("not_a_table")
    return open_text(str(text))


def open_any(file: File) -> Book:
    if isinstance(file, str | os.PathLike):
        try:
            with open(file, "rb") as stream:
                content: str | bytes = stream.read(MAX_BYTES + 1)
        except (OSError, ValueError) as error:
            raise InputError("cannot_open", path=os.fspath(file)[:200]) from error
    elif isinstance(file, bytes | bytearray | memoryview):
        content = bytes(file)
    elif hasattr(file, "read"):
        try:
            content = file.read(MAX_BYTES + 1)
        except UnicodeDecodeError:
            raise InputError("wrong_encoding") from None
    else:
        raise InputError("not_a_file", given=type(file).__name__)
    return open_text(content) if isinstance(content, str) else open_file(content)
