"""A column's cells as numbers, with either decimal mark."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from threecoin.data.files.grid import Column, Mask, as_numpy
from threecoin.data.files.results import Question
from threecoin.data.files.table import Table
from threecoin.data.files.vocabulary import MISSING, plain
from threecoin.data.symbols import shortened
from threecoin.model.observations import MAX_MAGNITUDE, Floats

_OTHER_MARK = {".": ",", ",": "."}


def _written_with(texts: pa.Array, mark: str) -> Mask:
    whole = rf"(\d+|[1-9]\d{{0,2}}([{_OTHER_MARK[mark]} ']\d{{3}})+)"
    pattern = rf"^[-+]?({whole}([{mark}]\d*)?|[{mark}]\d+)([eE][-+]?\d+)?$"
    return as_numpy(pc.match_substring_regex(texts, pattern))


def _cast(texts: pa.Array, readable: Mask, mark: str) -> Floats:
    texts = texts.filter(readable)
    written = texts.buffers()[2].to_pybytes() if len(texts) else b""
    for old, new in ((_OTHER_MARK[mark], ""), (" ", ""), ("'", ""), (",", ".")):
        if old.encode() in written:
            texts = pc.replace_substring(texts, old, new)
    numbers = np.full(len(readable), np.nan)
    numbers[readable] = as_numpy(texts.cast(pa.float64()))
    return numbers


def _plain_texts(texts: pa.Array) -> pa.Array:
    odd = pc.or_(
        pc.invert(pc.string_is_ascii(texts)), pc.or_(pc.starts_with(texts, "'"), pc.starts_with(texts, "="))
    )
    spelt = pa.array(map(plain, texts.filter(odd).to_pylist()), texts.type)
    return pc.replace_with_mask(texts, odd, spelt) if len(spelt) else texts


def _decimal_mark(table: Table, column: Column, texts: pa.Array, fits: dict[str, Mask], whole: bool) -> str:
    """The mark that more cells need. Cells such as 1,234 fit both, and settle nothing."""
    needs = {mark: np.count_nonzero(fits[mark] & ~fits[other]) for mark, other in _OTHER_MARK.items()}
    if any(needs.values()):
        return max(needs, key=needs.__getitem__)
    # A point is taken for a decimal point, except where semicolons hint at a decimal comma.
    either = fits["."] & as_numpy(
        pc.match_substring_regex(texts, "[.,]" if table.grid.separator == ";" else ",")
    )
    rows = column.where(either) & table.used
    if not rows.any() or (whole and table.grid.separator != ";"):
        return "."
    row = int(rows.argmax())
    place = {
        "row": row + table.first_row,
        "column": shortened(column.name),
        "cell": shortened(column.cell(row)),
    }
    raise Question("which_decimal", keyword="decimal", options=[".", ","], **place)


def _per_text(table: Table, column: Column, whole: bool) -> tuple[Floats, Mask]:
    """Each text's number, or NaN, and whether the text stands for a missing cell."""
    if table.decimal != "," and table.grid.separator != ";":
        try:  # a failing cast is slow, so a few cells go first
            column.texts[:1000].cast(pa.float64())
            numbers = as_numpy(column.texts.cast(pa.float64()))
            return numbers, np.isnan(numbers)
        except pa.ArrowInvalid:
            pass
    texts = _plain_texts(column.texts)
    fits = {mark: _written_with(texts, mark) for mark in _OTHER_MARK}
    mark = table.decimal or _decimal_mark(table, column, texts, fits, whole)
    numbers = _cast(texts, fits[mark], mark)
    if mark == ",":
        table.decimal = mark
        if table.grid.separator is None:  # a workbook's true numbers come with a point, whatever its text has
            native = fits["."] & ~as_numpy(pc.match_substring(texts, ","))
            numbers[native] = _cast(texts, native, ".")[native]
    missing = np.isnan(numbers)
    missing[missing] = as_numpy(pc.is_in(pc.utf8_lower(texts.filter(missing)), pa.array(MISSING, texts.type)))
    return numbers, missing


def read_numbers(table: Table, name: str) -> Floats:
    """A number per row, and NaN where it is missing."""
    column = table.column(name)
    numbers, missing = _per_text(table, column, whole=False)
    table.refuse("cell_not_number", column, column.where(np.isnan(numbers) & ~missing))
    too_large = np.abs(numbers) > MAX_MAGNITUDE
    table.refuse("cell_too_large", column, column.where(too_large), limit=MAX_MAGNITUDE)
    return column.spread(np.where(too_large, np.nan, numbers))


def read_counts(table: Table, name: str, least: int, most: int) -> Floats:
    """A whole number per row, and NaN where it is missing."""
    column = table.column(name)
    numbers, missing = _per_text(table, column, whole=True)
    good = (numbers >= least) & (numbers <= most) & (numbers == np.floor(numbers))
    table.refuse("cell_not_whole", column, column.where(~good & ~missing), least=least, most=most)
    return column.spread(np.where(good, numbers, np.nan))
