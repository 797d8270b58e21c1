"""Excel workbooks, as a grid per sheet."""

import io
import re
import zipfile
from datetime import date, time

import pyarrow as pa
from python_calamine import CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from threecoin.data.files.grid import HEAD_ROWS, Grid, check_extent
from threecoin.model.errors import InputError

MAX_UNPACKED_MB = 250
MAX_CELLS = 10_000_000

_ZIP = b"PK\x03\x04"
SIGNATURES = (_ZIP, b"\xd0\xcf\x11\xe0")

# Cells that are only formatted end in "/>" and take no room.
_CELL = rb"""<(?:\w+:)?c\s(?:[^<>]*?\s)??r\s*=\s*["']%s["'][^<>]*+(?<!/)>"""
_CELL_COLUMN = re.compile(_CELL % rb"([A-Za-z]++)\d*+")
_CELL_ROW = re.compile(_CELL % rb"[A-Za-z]*+(\d++)")


def _check_package(raw: bytes) -> None:
    """Refuse before the reader, which sets aside memory for the whole rectangle that a sheet spans."""
    with zipfile.ZipFile(io.BytesIO(raw)) as package:
        if "xl/workbook.xml" not in map(str.lower, package.namelist()):
            raise InputError("not_a_table")
        if sum(part.file_size for part in package.infolist()) > MAX_UNPACKED_MB * 2**20:
            raise InputError("workbook_too_large", limit=MAX_UNPACKED_MB)
        for part in package.infolist():
            with package.open(part) as stream:
                xml = stream.read(part.file_size + 1)
            if b"sheetData" in xml:
                letters = max(
                    {name.upper() for name in set(_CELL_COLUMN.findall(xml))}, key=_column_number, default=b""
                )
                rows = max(map(int, set(_CELL_ROW.findall(xml))), default=0)
                check_extent(rows, _column_number(letters), MAX_CELLS)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters[:8])))


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, CellError):
        return cell.value
    return cell.isoformat() if isinstance(cell, date | time) else str(cell)


def _grid(sheet: CalamineSheet) -> Grid:
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    columns = [pa.array(list(map(_text, cells)), pa.string()) for cells in zip(*rows, strict=True)]
    return Grid(columns, [list(map(_text, row)) for row in rows[:HEAD_ROWS]])


def _read_sheets(raw: bytes) -> dict[str, Grid]:
    if raw.startswith(_ZIP):
        _check_package(raw)
    grids, cells = {}, 0
    with CalamineWorkbook.from_filelike(io.BytesIO(raw)) as workbook:
        for entry in workbook.sheets_metadata:
            if entry.typ != SheetTypeEnum.WorkSheet or entry.visible != SheetVisibleEnum.Visible:
                continue
            sheet = workbook.get_sheet_by_name(entry.name, load_merged_cells=False)
            if sheet.end is not None:
                cells += (sheet.end[0] + 1) * (sheet.end[1] + 1)
                if cells > MAX_CELLS:
                    raise InputError("too_many_cells", limit=MAX_CELLS)
                grids[entry.name] = _grid(sheet)
    return grids


def read_sheets(raw: bytes) -> dict[str, Grid]:
    """The visible sheets that hold anything."""
    try:
        grids = _read_sheets(raw)
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # damage shows as errors of many kinds, and a Rust panic is no Exception
        raise InputError("damaged_workbook") from error
    if not grids:
        raise InputError("empty_file")
    return grids
