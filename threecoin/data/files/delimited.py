"""CSV, TSV and other text, as a grid."""

import csv
import io
import re
from collections import Counter
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa

from threecoin.data.files.grid import HEAD_ROWS, Grid, check_extent
from threecoin.data.files.vocabulary import kind_of
from threecoin.data.symbols import SIDES, read_count, tosses_in, without_r_marks
from threecoin.model.errors import InputError

ONE_COLUMN = "\x1f"  # a separator that no text holds

_SEPARATORS = "\t;；|,， "  # the first wins a tie: a comma beside a semicolon is a decimal comma
_HEAD_CHARACTERS = 100_000
_FEW_TEXTS = 12
_DECLARED = re.compile(r'"?sep=([^\n"])"?[,;\t]*\n', re.IGNORECASE)
_MARKDOWN_RULE = re.compile(r"^[|: ]*+---[-|: ]*+$", re.MULTILINE)
_MARKDOWN_FENCE = re.compile(r"^```\w*+$", re.MULTILINE)
_STARTS_AS_NUMBER = re.compile(r"[-−+]?\d")
_ONE_NUMBER = re.compile(r"[-−+]?(?:\d[\d. ]*+,\d++(?:[eE][-+]?\d+)?|[1-9]\d{0,2}(?:,\d{3})++(?:\.\d+)?)")


def _head(text: str, separator: str) -> list[list[str]]:
    start = text if len(text) <= _HEAD_CHARACTERS else text[:_HEAD_CHARACTERS].rsplit("\n", 1)[0]
    return list(islice(csv.reader(io.StringIO(start), delimiter=separator, skipinitialspace=True), HEAD_ROWS))


def _agreement(text: str, separator: str) -> int:
    """How many of the first rows the separator cuts into the same number of cells."""
    rows = [row for row in _head(text, separator) if len(row) > 1]
    rows = [row for row in rows if not read_count(separator.join(row)[:100].lower())]  # 5 of 10, or 5H,5T
    if separator == " ":  # spaces also stand within names and "170 cm"
        rows = [[cell for cell in row if cell] for row in rows]
        rows = [row for row in rows if len(row) > 1 and kind_of(row[-1]) in ("number", "word")]
        return len(rows) if 2 * len(rows) >= sum(map(bool, _head(text, ONE_COLUMN))) else 0
    widths = Counter(map(len, rows))
    return max(widths.values(), default=0) + len(rows)


def commas_within_numbers(head: list[list[str]]) -> bool:
    """Whether every row that commas have cut up could be one number, such as 170,2."""
    cut = [",".join(row).strip() for row in head if len(row) > 1]
    return bool(cut) and all(map(_ONE_NUMBER.fullmatch, cut))


def _separator(text: str, decimal_comma: bool) -> str:
    scores = {separator: _agreement(text, separator) for separator in _SEPARATORS}
    best = max(scores, key=scores.__getitem__)
    head = [row for row in _head(text, best) if row]
    first = next((i for i, row in enumerate(head) if _STARTS_AS_NUMBER.match(row[0])), 0)
    under_one_name = first > 0 and len(head[first - 1]) == 1
    only_titles_cut = under_one_name and all(len(row) == 1 for row in head[first:])
    one_number = best == "," and (under_one_name or decimal_comma) and commas_within_numbers(head[first:])
    return ONE_COLUMN if not scores[best] or only_titles_cut or one_number else best


def _extent(raw: bytes, separator: str) -> tuple[int, int]:
    """Upper bounds on the rows and columns: quotes can only hide line ends and separators."""
    marks = raw.translate(None, bytes(set(range(256)) - {ord("\n"), ord(separator)}))
    rows = marks.count(b"\n")
    if rows == len(marks):
        return rows, 1
    check_extent(rows, 1)
    ends = np.flatnonzero(np.frombuffer(marks + b"\n", np.uint8) == ord("\n"))
    return rows, int(np.diff(ends, prepend=-1).max())


def _lone_row(text: str, separator: str) -> list[str]:
    """The cells of a file that is one line of data, which is a list and not a table."""
    line = text.strip()
    if "\n" in line or line.count(separator) == 1:
        return []
    if separator not in line and line.lower() not in SIDES and tosses_in(line[:HEAD_ROWS].lower()):
        check_extent(len(line), 1)
        return tosses_in(line.lower())
    check_extent(line.count(separator), 1)
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    kinds = {kind_of(cell) for cell in cells[:HEAD_ROWS]} - {"missing"}
    return cells if len(cells) > 2 and kinds in ({"number"}, {"word"}) else []


def _with_stray_quotes_as_text(text: str, separator: str) -> str:
    """A quote left open on a full row, above another full row, does not begin a cell of many lines."""
    mark, lines, within = re.escape(separator), text.split("\n"), False
    cell = re.compile(rf' *+"(?:[^"]|"")*+" *+(?={mark}|$)|( *+"[^{mark}]*+)|[^{mark}]++')
    width = Counter(line.count(separator) for line in lines[:HEAD_ROWS] if line).most_common(1)[0][0]
    for index, line in enumerate(lines):
        if within:
            within = line.count('"') % 2 == 0
        elif '"' in line and any(cell.findall(line)):
            pair = [cell.sub("", row) for row in lines[index : index + 2] if row]
            within = any(len(separators) < width for separators in pair) or len(pair[0]) > width
            if not within:
                lines[index] = cell.sub(lambda m: '"' + m[1].replace('"', '""') + '"' if m[1] else m[0], line)
    return "\n".join(lines)


def _has_few_texts(head: list[list[str]], column: int) -> bool:
    """Such a column is read straight into small numbers, in a tenth of the memory."""
    cells = [row[column] for row in head[len(head) // 2 :] if column < len(row)]
    texts = set(cells)
    return len(texts) <= _FEW_TEXTS or (max(map(len, texts)) <= 3 and len(texts) < len(cells))


def _as_arrow(cells: Any) -> pa.Array:
    if cells.dtype == "category":
        return pa.DictionaryArray.from_arrays(cells.array.codes, _as_arrow(cells.array.categories))
    texts = pa.array(cells, pa.large_string())
    return texts.combine_chunks() if isinstance(texts, pa.ChunkedArray) else texts


def _parse(text: str, separator: str, mended: bool = False) -> Grid:
    import pandas as pd

    head, (rows, width) = _head(text, separator), _extent(text.encode(), separator)
    width = max([width, *map(len, head)])
    check_extent(rows, width)
    # A header of our own sets the width, so that pandas pads short rows and takes no column for an index.
    # A row of words below it keeps pandas from turning categories such as 01 into numbers.
    own = f"{separator.join(map(str, range(width)))}\n{separator.join(['word'] * width)}\n"
    source = io.BytesIO(own.encode() + text.encode())
    types = {str(column): "category" if _has_few_texts(head, column) else "str" for column in range(width)}
    try:
        frame = pd.read_csv(
            source, sep=separator, dtype=types, na_filter=False, skip_blank_lines=False, skipinitialspace=True
        )
        if mended or '"' not in text or len(frame) > rows + (not text.endswith("\n")):
            return Grid([_as_arrow(cells)[1:] for _, cells in frame.items()], head, separator)
    except pd.errors.ParserError as error:
        if mended:
            row = re.search(r"(?:row|line) (\d+)", str(error))
            raise InputError("broken_quotes", row=int(row[1]) - 1 if row else 1) from None
    return _parse(_with_stray_quotes_as_text(text, separator), separator, mended=True)


def read_grid(text: str, decimal_comma: bool = False) -> Grid:
    if "\0" in text:
        raise InputError("not_a_table")
    text = text.lstrip("\ufeff").removesuffix("\x1a")
    text = without_r_marks(text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text)
    text = _MARKDOWN_FENCE.sub("", text) if "```" in text[:1000] else text
    if declared := _DECLARED.match(text):  # Excel hides this line, so it takes no row number
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = _separator(text, decimal_comma)
    if not separator.isascii():
        plain = "," if separator == "，" else ";"
        separator, text = plain, text.replace(separator, plain)
    if separator == "|":
        text = _MARKDOWN_RULE.sub("", text, count=1)
    if cells := _lone_row(text, separator):
        return Grid([pa.array(cells)], [[cell] for cell in cells[:HEAD_ROWS]], separator)
    return _parse(text, separator)
