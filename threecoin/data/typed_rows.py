"""Typed or pasted text with several cells to a row, and points read from it. See docs/data.md."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import islice
from typing import NamedTuple

import numpy as np

from threecoin.data.typed import NUMBER, THOUSANDS, Text, open_text
from threecoin.model.errors import InputError
from threecoin.model.observations import MAX_COLUMNS, MAX_MAGNITUDE, Points

MAX_CELLS = 2_000_000
BLANKS = frozenset(["", "?", "-", "_", ".", "na", "n/a", "nan", "none", "null"])
_ENTRY = re.compile(r"[^\s,;，；、]++(?: [^\W\d]++)*+")  # "strongly agree" is one
_LINE = re.compile(r"([^\n]++)")
_BRACKETED = re.compile(r"[\[({]([^\[\](){}]++)[\])}]")
_SPACED_CELL = re.compile(r"""(?:"[^"]*+"|\S)++""")
_TIGHT_COMMA = re.compile(r"[-+\d.]*\d,\d[\d.]*")
_LOOSE_GAP = re.compile(r"\d,? +[-.\d]")
_PADDING = " \t\n\"'"


class Cell(NamedTuple):
    text: str
    start: int

    @property
    def span(self) -> tuple[int, int]:
        return self.start, self.start + len(self.text)


Row = list[Cell]


def _cut(whole: Cell, separator: str) -> Row:
    """At each separator, or at any run of spaces if that is " "."""
    if separator == " ":
        parts = [(match[0], match.start()) for match in _SPACED_CELL.finditer(whole.text)]
    else:
        cell = rf"""(?:^|(?<={re.escape(separator)}))(?:"[^"]*+"|[^{re.escape(separator)}])*+"""
        parts = [(match[0], match.start()) for match in re.finditer(cell, whole.text)]
    return [
        Cell(part.strip(_PADDING), whole.start + at + len(part) - len(part.lstrip(_PADDING)))
        for part, at in parts
    ]


def _lines(text: Text, is_row: Callable[[str], bool]) -> list[Cell]:
    """A row is a pair of brackets or a line. On a lone line, a semicolon parts rows, or else a space may."""
    if text.bracketed:
        return [Cell(match[1], match.start(1)) for match in _BRACKETED.finditer(text.plain)]
    lines = [Cell(match[0], match.start()) for match in _LINE.finditer(text.plain) if match[0].strip()]
    if len(lines) != 1:
        return lines
    parts = [part for part in _cut(lines[0], ";" if ";" in text.plain else " ") if part.text]
    if ";" in text.plain:
        return parts
    parts = [part._replace(text=part.text.rstrip(",、")) for part in parts]
    return parts if all(is_row(part.text) for part in parts) else lines


def cut_rows(typed: str, is_row: Callable[[str], bool]) -> tuple[Text, list[Row], str]:
    """The cells of each row, and what parts those of the last. A row of names may be parted otherwise."""
    if (
        isinstance(typed, str)
        and len(typed) > MAX_CELLS
        and any(islice(_ENTRY.finditer(typed), MAX_CELLS, None))
    ):
        raise InputError("typed_too_many_cells", limit=MAX_CELLS)
    text = open_text(typed, _LINE)
    text.plain = text.plain.replace("、", ",")
    rows, cells, separator = [], 0, " "
    lines = _lines(text, is_row)
    most = max((line.text.rstrip(" ;").count(";") for line in lines), default=0)
    for line in lines:
        # A last semicolon ends its line, unless the line lacks a cell without it.
        bare = line.text.rstrip(" ;")
        line = line._replace(text=bare + ";" * (min(most, line.text.count(";")) - bare.count(";")))
        separator = next((mark for mark in "\t;," if mark in line.text), " ")
        rows.append(_cut(line, separator))
        if (cells := cells + len(rows[-1])) > MAX_CELLS:
            raise InputError("typed_too_many_cells", limit=MAX_CELLS)
    if not (rows := [row for row in rows if row]):
        raise InputError("typed_no_rows")
    return text, rows, separator


def take_names(
    text: Text, rows: list[Row], is_data: Callable[[str], bool], surely: bool = False
) -> list[str] | None:
    """A first row that is mostly words, and holds no number, names the columns. It is taken from `rows`."""
    first = rows[0]
    words = [cell for cell in first if not is_data(cell.text)]
    looks_like_data = 2 * len(words) <= max(len(first), 2) or any(NUMBER.fullmatch(c.text) for c in first)
    if len(rows) < 2 or (looks_like_data and not surely):
        return None
    names = [" ".join(text.typed[slice(*cell.span)].split()) for cell in first]
    for cell, name in zip(first, names, strict=True):
        if not name or names.count(name) > 1:
            raise text.error("typed_name", *cell.span)
    del rows[0]
    return names


def check_widths(text: Text, rows: list[Row], widths: list[int], names: list[str] | None) -> None:
    usual = len(names) if names else Counter(widths).most_common(1)[0][0]
    for row, width in zip(rows, widths, strict=True):
        if width != usual:
            raise text.error("typed_ragged", *span_of(row), width=width, usual=usual)


def span_of(row: Row) -> tuple[int, int]:
    return row[0].start, row[-1].span[1]


def _is_number(cell: str) -> bool:
    return bool(NUMBER.fullmatch(cell.replace(",", ".")))


def _check_commas(text: Text, cells: list[Cell], separator: str) -> None:
    """Between tabs or semicolons a comma marks decimals, unless it may mark thousands."""
    first, _, rest = text.plain[cells[0].start :].partition("\n")
    # 1,234, 56 is two numbers or three. On a lone line, spaces part the rows.
    mixed = separator == "," and rest.strip() and not text.bracketed and _LOOSE_GAP.search(first)
    if mixed and (tight := _TIGHT_COMMA.search(text.plain, cells[0].start, cells[0].start + len(first))):
        raise text.error("typed_comma", *tight.span())
    commas = [cell for cell in cells if "," in cell.text]
    if commas and (any("." in c.text for c in cells) or all(THOUSANDS.fullmatch(c.text) for c in commas)):
        raise text.error("typed_comma", *commas[0].span)


def _measurement(text: Text, cell: Cell) -> float:
    if cell.text.lower() in BLANKS:
        return np.nan
    if not _is_number(cell.text):
        raise text.error("typed_not_number", *cell.span)
    if abs(value := float(cell.text.replace(",", "."))) > MAX_MAGNITUDE:
        raise text.error("typed_too_large", *cell.span, limit=MAX_MAGNITUDE)
    return value


def parse_points(text: str) -> Points:
    """Points from a line of 2 to 30 numbers for each, such as `3.6, 79`, with `?` for a blank cell.

    A first line may name the columns.
    """
    typed, rows, separator = cut_rows(text, lambda part: "," in part)
    names = take_names(typed, rows, lambda cell: _is_number(cell) or cell.lower() in BLANKS)
    cells = [cell for row in rows for cell in row]
    _check_commas(typed, [cell for cell in cells if cell.text != "."], separator)
    numbers = [_measurement(typed, cell) for cell in cells]
    check_widths(typed, rows, list(map(len, rows)), names)
    if not 2 <= len(rows[0]) <= MAX_COLUMNS:
        raise typed.error("typed_width", *span_of(rows[0]), width=len(rows[0]), least=2, most=MAX_COLUMNS)
    x = np.reshape(numbers, (len(rows), -1))
    if (empty := np.isnan(x).all(axis=1)).any():
        raise typed.error("typed_empty_row", *span_of(rows[empty.argmax()]))
    if (empty := np.isnan(x).all(axis=0)).any():
        raise typed.error("typed_empty_cell", *rows[0][empty.argmax()].span)
    if min(x.shape) > 2 and len(x) > 3 and x[0, 0] in (0, 1) and (np.diff(x[:, 0]) == 1).all():
        raise typed.error("typed_row_numbers", *cells[0].span)
    return Points(x, names=names)


def names_line(names: tuple[str, ...] | None) -> str:
    """The first line that gives these names back."""
    return "\t".join(names) + "\n" if names else ""
