"""Whether a number that a student has worked out is right."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal

_NUMBER = r"[-+]?(?:\d{1,30}[.,]?\d{0,30}|[.,]\d{1,30})(?:e[-+]?\d{1,2})?"
_ANSWER = re.compile(rf"({_NUMBER})(?:(%)|/({_NUMBER}))?", re.ASCII)
_ROUNDED_ON_THE_WAY = 1e-3  # the relative error that working with four decimals can leave
_FINE_ENOUGH = 0.05  # the coarsest rounding that shows the working was done, as a share of the scale


def _read(typed: str) -> tuple[float, float] | None:
    """The value, and half a unit of its last digit. A fraction is exact."""
    plain = "".join(unicodedata.normalize("NFKC", typed).lower().split())
    if (match := _ANSWER.fullmatch(plain.replace("−", "-").replace("。", ".").replace("⁄", "/"))) is None:
        return None
    value = Decimal(match[1].replace(",", "."))
    if match[3]:
        below = Decimal(match[3].replace(",", "."))
        return (float(value / below), 0.0) if below else None
    unit = 0.01 if match[2] else 1.0
    return float(value) * unit, 10.0 ** int(value.as_tuple().exponent) / 2 * unit


def mark(typed: str, right: float, scale: float, mistaken: Iterable[float] = ()) -> str:
    """A key under `attempt`. Differences of `scale` matter; `mistaken` are the other components' values."""
    if (read := _read(typed)) is None:
        return "unreadable"
    value, rounding = read
    slack = _ROUNDED_ON_THE_WAY * min(abs(right), scale)

    def matches(target: float) -> bool:
        return abs(value - target) <= max(rounding * (1 + 1e-9), slack)

    if matches(right):
        close = abs(value - right) <= max(slack, 5e-5 * scale)
        return "right" if close or rounding < _FINE_ENOUGH * scale / 2 else "coarse"
    if rounding < _FINE_ENOUGH * scale / 2 and any(map(matches, mistaken)):
        return "other"
    return "high" if value > right else "low"
