"""Excel and OpenDocument workbooks, as a grid per sheet."""

import io
import re
import zipfile
from datetime import date, time
from typing import Any

import pyarrow as pa

from threecoin.data.files.grid import HEAD_ROWS, Grid, check_extent
from threecoin.data.limits import MAX_UNPACKED_MB
from threecoin.model.errors import InputError

MAX_CELLS = 10_000_000

_ZIP = b"PK\x03\x04"
SIGNATURES = (_ZIP, b"\xd0\xcf\x11\xe0")

# Cells that are only formatted end in "/>" and take no room.
_CELL = rb"""<(?:\w+:)?c\s(?:[^<>]*?\s)??r\s*=\s*["']%s["'][^<>]*+(?<!/)>"""
_CELL_COLUMN = re.compile(_CELL % rb"([A-Za-z]++)\d*+")
_CELL_ROW = re.compile(_CELL % rb"[A-Za-z]*+(\d++)")
_REPEATED = re.compile(rb"""number-(?:rows|columns)-repeated=["'](\d++)""")


def _check_excel(xml: bytes) -> None:
    names = {name.upper()[:8] for name in set(_CELL_COLUMN.findall(xml))}
    columns = (sum((letter - 64) * 26**place for place, letter in enumerate(name[::-1])) for name in names)
    check_extent(max(map(int, set(_CELL_ROW.findall(xml))), default=0), max(columns, default=0), MAX_CELLS)


def _to_last_value(xml: bytes) -> bytes:
    return xml[: xml.find(b">", xml.rfind(b"value-type")) + 1] if b"value-type" in xml else b""


def _check_open_document(xml: bytes) -> None:
    """A few bytes can repeat a row or a cell a million times. Only those up to the last value take room."""
    for sheet in xml.split(b"</table:table>"):
        height = width = 0
        for row in _to_last_value(sheet).split(b"<table:table-row")[1:]:
            tag, _, cells = row.partition(b">")
            cells = _to_last_value(cells)
            height += sum(map(int, _REPEATED.findall(tag))) or 1
            width = max(width, cells.count(b"<table:") + sum(int(n) - 1 for n in _REPEATED.findall(cells)))
        check_extent(height, width, MAX_CELLS)


def _check_package(raw: bytes) -> bool:
    """Refuse before the reader sets aside memory for all that a sheet spans. True for an Excel file."""
    with zipfile.ZipFile(io.BytesIO(raw)) as package:
        if not {"xl/workbook.xml", "content.xml"} & set(map(str.lower, package.namelist())):
            raise InputError("not_a_table")
        if sum(part.file_size for part in package.infolist()) > MAX_UNPACKED_MB * 2**20:
            raise InputError("workbook_too_large", limit=MAX_UNPACKED_MB)
        for part in package.infolist():
            with package.open(part) as stream:
                xml = stream.read(part.file_size + 1)
            (_check_excel if b"sheetData" in xml else _check_open_document)(xml)
        return "content.xml" not in package.namelist()


def _text(cell: Any) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"  # as Excel shows it: 7, where a formula has left 7.000000000000001
    return cell.isoformat() if isinstance(cell, date | time) else str(getattr(cell, "value", cell))


def _read_sheets(raw: bytes) -> dict[str, Grid]:
    import python_calamine as calamine

    merges = not raw.startswith(_ZIP) or _check_package(raw)
    grids, cells, wanted = {}, 0, (calamine.SheetTypeEnum.WorkSheet, calamine.SheetVisibleEnum.Visible)
    with calamine.CalamineWorkbook.from_filelike(io.BytesIO(raw)) as workbook:
        for entry in workbook.sheets_metadata:
            if (entry.typ, entry.visible) != wanted:
                continue
            if (sheet := workbook.get_sheet_by_name(entry.name, load_merged_cells=merges)).end is None:
                continue
            if (cells := cells + (sheet.end[0] + 1) * (sheet.end[1] + 1)) > MAX_CELLS:
                raise InputError("too_many_cells", limit=MAX_CELLS)
            rows: Any = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            # A merged cell speaks for each of its rows. Across columns it is a title or a heading.
            for (top, left), (bottom, _) in sheet.merged_cell_ranges if merges else ():
                for row in rows[top + 1 : bottom + 1] if left < len(rows[0]) else ():
                    row[left] = rows[top][left]
            columns = [pa.array(list(map(_text, column)), pa.string()) for column in zip(*rows, strict=True)]
            grids[entry.name] = Grid(columns, [list(map(_text, row)) for row in rows[:HEAD_ROWS]])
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
