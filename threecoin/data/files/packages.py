"""What calamine does not say about a zipped workbook: its size before it is loaded, and its hidden rows."""

import posixpath
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.etree import ElementTree
from xml.parsers import expat

from threecoin.data.files.grid import check_extent, letters
from threecoin.data.limits import MAX_UNPACKED_MB
from threecoin.data.symbols import shortened
from threecoin.model.errors import InputError

MAX_CELLS = 10_000_000
MAX_SPARSE_CELLS = 1_000_000  # in a sheet that is nearly empty, since calamine stores all that it spans
_NEARLY_EMPTY = 0.02
_BLOCK_BYTES = 200_000

# Cells that are only formatted end in "/>" and take no room.
_CELL = rb"""<(?:\w+:)?c\s(?:[^<>]*?\s)??r\s*=\s*["']%s["'][^<>]*+(?<!/)>"""
_CELL_COLUMN = re.compile(_CELL % rb"([A-Za-z]++)\d*+")
_CELL_ROW = re.compile(_CELL % rb"[A-Za-z]*+(\d++)")
_HIDDEN_ROW = re.compile(rb"""<(?:\w+:)?row(?=[^<>]*\shidden=["'][1t])[^<>]*\sr=["'](\d++)""")


@dataclass
class Outline:
    """Rows and columns count from 0."""

    hidden: list[range] = field(default_factory=list)
    merged: list[tuple[int, int, int]] | None = None  # top, bottom and column; None if calamine knows them


def _check_span(sheet: str, lowest: tuple[int, int], rightmost: tuple[int, int], filled: int) -> None:
    """Each of the two cells is a row and a column, counted from 1."""
    rows, columns = lowest[0], rightmost[1]
    if rows * columns > max(MAX_SPARSE_CELLS, filled / _NEARLY_EMPTY):
        row, column = lowest if rows > 64 * columns else rightmost  # a sheet is 64 times as long as wide
        where = {"sheet": shortened(sheet), "cell": f"{letters(column - 1)}{row}"}
        raise InputError("stray_cell", **where, filled=filled, limit=MAX_SPARSE_CELLS)
    check_extent(rows, columns, MAX_CELLS)


def _column_number(name: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(name.upper()[:8][::-1]))


def _blocks(xml: bytes) -> Iterator[tuple[int, int]]:
    """Cut between tags. One search of a whole sheet would hold up every other thread for seconds."""
    start = 0
    while start < len(xml):
        end = xml.find(b"<", start + _BLOCK_BYTES) % (len(xml) + 1)
        yield start, end
        start = end


def _excel_outline(sheet: str, xml: bytes) -> Outline:
    filled, row, columns = 0, b"0", set()
    for span in _blocks(xml):
        rows = _CELL_ROW.findall(xml, *span)
        filled, row = filled + len(rows), max({row, *rows}, key=int)
        columns.update(_CELL_COLUMN.findall(xml, *span))
    if filled:
        column = max(columns, key=_column_number, default=b"A")
        lowest, rightmost = (int(row), 1), (1, _column_number(column))
        if lowest[0] * rightmost[1] > max(MAX_SPARSE_CELLS, filled):  # only a refusal needs to name them
            lowest = int(row), _column_number(re.findall(_CELL % (rb"([A-Za-z]*+)" + row), xml)[-1])
            rightmost = int(re.findall(_CELL % (column + rb"(\d++)"), xml)[-1]), rightmost[1]
        _check_span(sheet, lowest, rightmost, filled)
    hidden = [row for span in _blocks(xml) for row in _HIDDEN_ROW.findall(xml, *span)]
    return Outline([range(int(row) - 1, int(row)) for row in hidden])


def _excel_outlines(package: zipfile.ZipFile) -> dict[str, Outline]:
    parts = {name.lower(): name for name in package.namelist()}
    links = ElementTree.fromstring(package.read(parts["xl/_rels/workbook.xml.rels"]))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    outlines = {}
    for sheet in ElementTree.fromstring(package.read(parts["xl/workbook.xml"])).iterfind(".//{*}sheet"):
        if sheet.get("state", "visible") == "visible":
            target = next(targets[value] for key, value in sheet.items() if key.endswith("}id"))
            path = posixpath.normpath(posixpath.join("/xl", target.removeprefix("xl/"))).lower()
            outlines[sheet.attrib["name"]] = _excel_outline(
                sheet.attrib["name"], package.read(parts[path[1:]])
            )
    return outlines


class _OpenDocument:
    """Walks over the cells. A few bytes can repeat a row or a cell a million times."""

    def __init__(self) -> None:
        self.outlines: dict[str, Outline] = {}

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table":
            self.sheet, self.rows, self.filled = attributes.get("table:name", ""), range(0), 0
            self.lowest = self.rightmost = (0, 0)
            self.merged: list[tuple[int, int, int]] = []
            self.outlines[self.sheet] = Outline(merged=self.merged)
        elif tag == "table:table-row":
            times = int(attributes.get("table:number-rows-repeated", 1))
            self.rows, self.column = range(self.rows.stop, self.rows.stop + times), 0
            if attributes.get("table:visibility", "visible") != "visible":
                self.outlines[self.sheet].hidden.append(self.rows)
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            if (spanned := int(attributes.get("table:number-rows-spanned", 1))) > 1:
                self.merged.append((self.rows.start, self.rows.start + spanned - 1, self.column))
            self.column += (times := int(attributes.get("table:number-columns-repeated", 1)))
            if any("value" in name for name in attributes):
                self.filled += times * len(self.rows)
                self.lowest = (self.rows.stop, self.column)
                if self.column > self.rightmost[1]:
                    self.rightmost = self.lowest
                if self.rows.stop * self.rightmost[1] > MAX_CELLS:
                    self.end("table:table")

    def end(self, tag: str) -> None:
        if tag == "table:table":
            _check_span(self.sheet, self.lowest, self.rightmost, self.filled)


def _open_document_outlines(package: zipfile.ZipFile) -> dict[str, Outline]:
    document, parser = _OpenDocument(), expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = document.start, document.end
    with package.open("content.xml") as stream:
        parser.ParseFile(stream)
    return document.outlines


def outlines(package: zipfile.ZipFile) -> dict[str, Outline]:
    """Each sheet's, by name. Refuses what is too large, before any memory is set aside for it."""
    if sum(part.file_size for part in package.infolist()) > MAX_UNPACKED_MB * 2**20:
        raise InputError("workbook_too_large", limit=MAX_UNPACKED_MB)
    if "content.xml" in package.namelist():
        return _open_document_outlines(package)
    if "xl/workbook.xml" in map(str.lower, package.namelist()):
        return _excel_outlines(package)
    raise InputError("not_a_table")
