"""Excel and OpenDocument workbooks, as a grid per sheet."""

import io
import zipfile
from datetime import date, time
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa

from threecoin.data.files.grid import Grid, head_of, packed
from threecoin.data.files.packages import MAX_CELLS, Outline, outlines
from threecoin.data.limits import XLS, ZIP
from threecoin.model.errors import InputError

SIGNATURES = (ZIP, XLS)
_BLOCK_CELLS = 100_000  # only so many are Python objects at a time


def _text(cell: Any) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"  # as Excel shows it: 7, where a formula has left 7.000000000000001
    return cell.isoformat() if isinstance(cell, date | time) else str(getattr(cell, "value", cell))


def _columns(sheet: Any) -> list[pa.Array]:
    """calamine gives the rows from the top of the sheet, but only the columns that are in use."""
    rows, blocks = sheet.iter_rows(preserve_errors=True), []
    while block := list(islice(rows, _BLOCK_CELLS // sheet.width + 1)):
        blocks.append([pa.array(map(_text, cells), pa.string()) for cells in zip(*block, strict=True)])
    used = [pa.concat_arrays(parts) for parts in zip(*blocks, strict=True)]
    return [pa.repeat("", len(used[0]))] * sheet.start[1] + used


def _grid(sheet: Any, outline: Outline) -> Grid:
    columns, merged = _columns(sheet), outline.merged
    if merged is None:
        merged = [(top, bottom, left) for (top, left), (bottom, _) in sheet.merged_cell_ranges]
    # A merged cell speaks for each of its rows. Across columns it is a title or a heading.
    height, sources = len(columns[0]), dict[int, Any]()
    for top, bottom, left in merged:
        if left < len(columns) and bottom > top:
            if left not in sources:
                sources[left] = np.arange(height)
            sources[left][top : bottom + 1] = top
    columns = [packed(cells.take(sources[i]) if i in sources else cells) for i, cells in enumerate(columns)]
    hidden = tuple(row for rows in outline.hidden for row in range(rows.start, min(rows.stop, height)))
    return Grid(columns, head_of(columns), hidden=hidden)


def _read_sheets(raw: bytes) -> dict[str, Grid]:
    import python_calamine as calamine

    outline_of = outlines(zipfile.ZipFile(io.BytesIO(raw))) if raw.startswith(ZIP) else None
    grids, cells, wanted = {}, 0, (calamine.SheetTypeEnum.WorkSheet, calamine.SheetVisibleEnum.Visible)
    with calamine.CalamineWorkbook.from_filelike(io.BytesIO(raw)) as workbook:
        for entry in workbook.sheets_metadata:
            if (entry.typ, entry.visible) != wanted:
                continue
            outline = Outline() if outline_of is None else outline_of[entry.name]
            sheet = workbook.get_sheet_by_name(entry.name, load_merged_cells=outline.merged is None)
            if sheet.end is None:
                continue
            if (cells := cells + (sheet.end[0] + 1) * (sheet.end[1] + 1)) > MAX_CELLS:
                raise InputError("too_many_cells", limit=MAX_CELLS)
            grids[entry.name] = _grid(sheet, outline)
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
