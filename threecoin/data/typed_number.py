"""One number, as people type it in a box or a cell."""

import math
import re
from decimal import Decimal
from typing import NamedTuple

from threecoin.data.symbols import INVISIBLE, PLAIN

_LONGEST = 100
_SPELLINGS = PLAIN | INVISIBLE | str.maketrans("·—÷×✕﹪", ".-/xx%")
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺", "0123456789-+")
_RAISED = re.compile("[⁻⁺]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+")
# A spreadsheet's apostrophe or equals sign may lead, and so may "about".
_WHOLE = re.compile(r"['=≈~]? *([-+]?) *([^-+ ].*?) *(%?)")
_POWER = re.compile(r"(.+?)(?:e|(?: *[x*] *10\^))([-+]?[0-9]{1,3})")
_DIGITS = {
    mark: re.compile(
        rf"(?:[1-9][0-9]{{0,2}}(?P<gap>[{other} '])[0-9]{{3}}(?:(?P=gap)[0-9]{{3}})*|[0-9]*)"
        rf"(?:[{mark}][0-9]*)?"
    )
    for mark, other in (".,", ",.")
}


class TypedNumber(NamedTuple):
    value: float
    resolution: float  # a unit of the last digit: 0.01 for both 0.46 and 46%, and 0 for a fraction


def read_number(text: str, near: float | None = None) -> TypedNumber | None:
    """The finite number that the text spells, or None.

    A lone point is always a decimal point. A lone comma is one too, unless it could set off thousands.
    So 1,521 is 1521, as in English and Chinese, except where 1.521 is more like `near` in size.
    """
    if len(text) > _LONGEST:
        return None
    plain = _RAISED.sub(lambda power: "^" + power[0].translate(_SUPERSCRIPTS), text.translate(_SPELLINGS))
    if (whole := _WHOLE.fullmatch(plain.strip().lower())) is None:
        return None
    sign, body, percent = whole.groups()
    unit = Decimal(f"{sign}1e{-2 if percent else 0}")
    above, slash, below = body.partition("/")
    if slash:
        tops, bottoms = _decimals(above.strip()), _decimals(below.strip())
        readings = [(top / bottom * unit, 0.0) for top in tops for bottom in bottoms if bottom]
    else:
        scaled = [number * unit for number in _decimals(body)]
        readings = [(number, float(f"1e{number.as_tuple().exponent}")) for number in scaled]
    numbers = [TypedNumber(float(value) + 0.0, resolution) for value, resolution in readings]
    numbers = [number for number in numbers if all(map(math.isfinite, number))]
    if near is not None:
        numbers.sort(key=lambda number: abs(_magnitude(number.value) - _magnitude(near)))
    return numbers[0] if numbers else None


def _magnitude(value: float) -> float:
    return math.log10(max(abs(value), 1.0))


def _decimals(text: str) -> list[Decimal]:
    """The ways to read digits that have no sign, the usual one first."""
    power = _POWER.fullmatch(text)
    digits, exponent = power.groups() if power else (text, "0")
    marks = [mark for mark, form in _DIGITS.items() if form.fullmatch(digits) and digits.strip(".,")]
    if len(marks) == 2:
        marks = ["."] if "," not in digits else [","] if power else marks
    return [Decimal(f"{re.sub(f'[^0-9{mark}]', '', digits).replace(',', '.')}e{exponent}") for mark in marks]
