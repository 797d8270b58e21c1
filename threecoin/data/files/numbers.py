"""A column's cells as numbers, with either decimal mark."""

import re
from collections import Counter
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from threecoin.data.files.column import Column
from threecoin.data.files.grid import Mask, as_numpy, matching
from threecoin.data.files.results import Question
from threecoin.data.files.table import Table
from threecoin.data.files.vocabulary import MISSING, plain
from threecoin.model.errors import InputError
from threecoin.model.observations import MAX_COUNT, MAX_MAGNITUDE, MAX_TOSSES, Floats

_OTHER_MARK = {".": ",", ",": "."}
_UNITS = "% mm cm m km in ft mg g kg lb lbs ml l s ms sec min h °c °f € pcs"
_UNITS += " 元 分 个 件 次 人 克 千克 公斤 厘米 毫米 米 秒"
_WITH_UNIT = re.compile(rf"[-+]?([$€£¥]?) ?[-+]?[\d.,][\d.,' ]*+({'|'.join(_UNITS.split())}|)")


def _written_with(texts: pa.Array, mark: str) -> Mask:
    """A number with an exponent never groups its thousands."""
    grouped = rf"[1-9]\d{{0,2}}([{_OTHER_MARK[mark]} ']\d{{3}})+([{mark}]\d*)?"
    return matching(texts, rf"^[-+]?({grouped}|(\d+([{mark}]\d*)?|[{mark}]\d+)([eE][-+]?\d+)?)$")


def _cast(texts: pa.Array, readable: Mask, mark: str, exponent: str = "") -> Floats:
    texts = texts.filter(readable)
    if exponent:
        texts = pc.replace_substring_regex(texts, "^([^eE]+)$", rf"\1{exponent}")
    written = texts.buffers()[2].to_pybytes() if len(texts) else b""
    for old, new in ((_OTHER_MARK[mark], ""), (" ", ""), ("'", ""), (",", ".")):
        if old.encode() in written:
            texts = pc.replace_substring(texts, old, new)
    numbers = np.full(len(readable), np.nan)
    numbers[readable] = as_numpy(texts.cast(pa.float64()))
    return numbers


def _plain_texts(texts: pa.Array) -> pa.Array:
    marked = pc.or_(pc.starts_with(texts, "'"), pc.starts_with(texts, "="))
    odd = pc.or_(pc.invert(pc.string_is_ascii(texts)), marked)
    spelt = pa.array(map(plain, texts.filter(odd).to_pylist()), texts.type)
    return pc.replace_with_mask(texts, odd, spelt) if len(spelt) else texts


def _without_unit(texts: pa.Array, column: Column, whole: bool) -> tuple[pa.Array, str]:
    """Take off the unit that most cells have, as in 85%, $5 or 170 cm. Other numbers become unreadable."""
    units = Counter[tuple[str, str]]()
    for text, times in column.times.items():
        if parts := _WITH_UNIT.fullmatch(text):
            units[parts[1], parts[2]] += times
    (before, after), times = (units.most_common(1) or [(("", ""), 0)])[0]
    if not (before or after) or 2 * times <= column.times.total() or (whole and after == "%"):
        return texts, ""
    pattern = rf"(?i)^([-+]?){re.escape(before)} ?([-+]?[\d.,][\d.,' ]*?) ?{re.escape(after)}$"
    bare = pc.replace_substring_regex(texts, pattern, r"\1\2")
    return pc.if_else(
        matching(texts, pattern) | ~matching(texts, r"\d"), bare, pa.scalar("#", texts.type)
    ), after


def _decimal_mark(table: Table, column: Column, texts: pa.Array, fits: dict[str, Mask], whole: bool) -> str:
    """The mark that more cells need. Cells such as 1,234 fit both, and settle nothing."""
    needs = {mark: np.count_nonzero(fits[mark] & ~fits[other]) for mark, other in _OTHER_MARK.items()}
    if any(needs.values()):
        return max(needs, key=needs.__getitem__)
    # 1.000 may be a thousand among counts, between semicolons, or beside a bare 500. A count of 1,000 is.
    european, hundreds = table.grid.separator == ";", matching(texts, r"^[1-9]\d\d$").any()
    point = table.grid.separator is not None and bool(whole or european or hundreds)
    marks = "." * point + "," * (european or not whole) or "\n"
    if found := table.locate(column, column.per_row(fits["."] & matching(texts, f"[{marks}]"))):
        raise Question("which_decimal", "decimal", [".", ","], **found)
    return "."


def _per_text(table: Table, column: Column, whole: bool) -> tuple[Floats, Mask]:
    """Each text's number, or NaN, and whether the text stands for a missing cell."""
    texts, mark = column.texts, table.choices.get("decimal")
    first = texts[:1000]
    with suppress(pa.ArrowInvalid):
        first.cast(pa.float64())  # a failing cast is slow, so a few cells go first
        settled = mark == "." or not _written_with(first, ",").all()
        if mark != "," and (settled or not pc.any(pc.match_substring(texts, ".")).as_py()):
            numbers = as_numpy(texts.cast(pa.float64()))
            return numbers, np.isnan(numbers)
    texts, unit = _without_unit(_plain_texts(texts), column, whole)
    fits = {mark: _written_with(texts, mark) for mark in _OTHER_MARK}
    mark = mark or _decimal_mark(table, column, texts, fits, whole)
    numbers = _cast(texts, fits[mark], mark, "e-2" * (unit == "%"))
    if mark == ",":
        table.choices["decimal"] = mark
        if table.grid.separator is None:  # a workbook's true numbers come with a point, whatever its text has
            native = fits["."] & ~matching(texts, ",")
            numbers[native] = _cast(texts, native, ".", "e-2" * (unit == "%"))[native]
    missing = np.isnan(numbers)
    missing[missing] = as_numpy(pc.is_in(pc.utf8_lower(texts.filter(missing)), pa.array(MISSING, texts.type)))
    return numbers, missing


def read_numbers(table: Table, column: Column, keep_missing: bool = False) -> Floats:
    """A number per row. Rows where it is missing are left out, or else kept with NaN."""
    per_row, (numbers, missing) = column.per_row, _per_text(table, column, whole=False)
    table.refuse("cell_not_number", column, per_row(np.isnan(numbers) & ~missing))
    table.refuse("cell_too_large", column, per_row(np.abs(numbers) > MAX_MAGNITUDE), limit=MAX_MAGNITUDE)
    if not keep_missing:
        table.leave_out("missing", per_row(missing))
    return per_row(numbers)


def read_whole_numbers(table: Table, column: Column, least: int, most: int) -> Floats:
    """A whole number per row. Rows where it is missing are left out."""
    per_row, (numbers, missing) = column.per_row, _per_text(table, column, whole=True)
    whole = numbers.round()  # a formula gives 0.07 × 100 as 7.000000000000001
    good = (whole >= least) & (whole <= most) & np.isclose(numbers, whole, rtol=1e-14, atol=0)
    if not (good | missing).all():
        table.refuse("cell_percentage", column, column.matching("[%％]$"))
    table.refuse("cell_not_whole", column, per_row(~good & ~missing), least=least, most=most)
    table.leave_out("missing", per_row(missing))
    return per_row(np.where(good, whole, np.nan))


def read_frequencies(table: Table, column: Column) -> Floats:
    try:
        return read_whole_numbers(table, column, 0, MAX_COUNT)
    except InputError as error:
        are_fractions = (column.first_numbers() % 1 > 0).sum() > column.times.total() / 2
        if error.code == "cell_not_whole" and are_fractions:
            raise InputError("cell_weight", **error.details) from None
        raise


def read_total(table: Table) -> Floats | None:
    """The tosses in each row, if a column or one number gives them."""
    if not isinstance(tosses := table.choices.get("tosses", ""), int):
        return read_whole_numbers(table, table.columns[tosses], 1, MAX_TOSSES) if tosses else None
    if not 1 <= tosses <= MAX_TOSSES:
        raise InputError("not_whole", name="tosses", row=1, value=tosses, least=1, most=MAX_TOSSES)
    return np.full(len(table.used), float(tosses))
