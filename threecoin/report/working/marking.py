"""The one rule for what counts as right, in homework and in "Try it first".

An answer is right if its value is within the question's tolerance of the exact value, however it is written.
"""

from collections.abc import Iterable
from math import ceil, log10

from threecoin.data.typed_number import read_number
from threecoin.report.style import decimals, number
from threecoin.text import Words

_CLOSE = 10  # tolerances, within which rounding is the likely cause


def tolerance(scale: float) -> float:
    """0.001 for a probability. Otherwise a power of ten that suits `scale`, the difference that matters."""
    return 10.0 ** (ceil(log10(scale)) - 3 if scale > 1 else 1 - decimals(scale))


def written_tolerance(scale: float) -> str:
    return number(tolerance(scale), scale, max(-round(log10(tolerance(scale))), 0))


def rule(say: Words, scale: float) -> str:
    """The rule, as the student is told it."""
    return say("marking.rule", tolerance=written_tolerance(scale))


def agrees(value: float, target: float, scale: float) -> bool:
    # The slack keeps 0.501 within 0.001 of 0.5, which in binary it is not.
    return abs(value - target) <= tolerance(scale) * (1 + 1e-9)


def miss(value: float, right: float, scale: float) -> str:
    """How a wrong answer differs: a key under `attempt`."""
    if abs(value - right) <= _CLOSE * tolerance(scale):
        return "coarse"
    return "high" if value > right else "low"


def mark(typed: str, right: float, scale: float, mistaken: Iterable[float] = ()) -> str:
    """A key under `attempt`. `mistaken` are the other components' values."""
    if (read := read_number(typed, near=right)) is None:
        return "unreadable"
    if agrees(read.value, right, scale):
        return "right"
    if any(agrees(read.value, other, scale) for other in mistaken):
        return "other"
    return miss(read.value, right, scale)
