"""One colour, shape and dash per idea, and how numbers are written."""

from math import floor, log10
from typing import NamedTuple

import numpy as np

from threecoin.model.observations import Floats


class Mark(NamedTuple):
    """Colour is never the only cue: each comes with its own shape and dash."""

    colour: str
    symbol: str  # Plotly's name for the glyph
    glyph: str
    dash: str


# Hues after Okabe and Ito, at a lightness that shows on both the light and the dark page.
CHOOSER = Mark("#12a080", "diamond", "◆", "dashdot")
MARKS = (
    Mark("#2f7fdb", "circle", "●", "solid"),
    Mark("#dd7600", "square", "■", "dash"),
    CHOOSER,
    Mark("#cc6aa5", "triangle-up", "▲", "longdash"),
    Mark("#a39500", "triangle-down", "▼", "longdashdot"),
    Mark("#35a6c9", "star", "★", "solid"),
    Mark("#d5503c", "cross", "✚", "dash"),
    Mark("#8c78d9", "x", "✖", "dashdot"),
    Mark("#9a7b5c", "triangle-left", "◀", "longdash"),
    Mark("#7d8a96", "triangle-right", "▶", "longdashdot"),
)
# Solutions and pinned runs are not coins, so they take other hues (Paul Tol's muted set).
OTHER_COLOURS = ("#44aa99", "#aa4499", "#999933", "#cc6677", "#7766cc", "#66aacc", "#ccbb66", "#338855")
GREY = "#8a8f98"
ROUNDED_AMOUNT = 10_000


def decimals(scale: float) -> int:
    """Four, as in the book; more only where things of this size would vanish in four."""
    return 4 if scale == 0 or scale >= 0.01 else 3 - floor(log10(scale))


def number(value: float, scale: float = 1.0, places: int | None = None) -> str:
    places = decimals(scale) if places is None else places
    if value and (abs(value) >= 1e13 or (places > 7 and abs(value) < 1e-4)):
        digits = floor(log10(abs(value))) + min(places, 3 - floor(log10(scale or 1)))
        text = f"{value:.{min(max(digits, 4), 15)}e}"
    else:
        text = f"{value:z.{min(places, 15)}f}"
    return text.replace("-", "−")


def brief(value: float | str) -> str:
    """A start or a datum as the user would type it. A blank answer is left blank."""
    if isinstance(value, str):
        return value
    return "" if np.isnan(value) else f"{value:z.12g}".replace("-", "−")


def percent(share: float, places: int = 0) -> str:
    """Never rounded to a flat 0% or 100% that it is not."""
    least = 10.0 ** -(places + 2)
    if 1e-9 < share <= least / 2:
        return f"<{least:.{places}%}"
    if 1 - least / 2 <= share < 1 - 1e-9:
        return f">{1 - least:.{places}%}"
    return f"{share:.{places}%}"


def shortest(value: float, scale: float) -> str:
    """A datum as typed, unless that takes more digits than `number` would."""
    return min(repr(value).removesuffix(".0").replace("-", "−"), number(value, scale), key=len)


def blended(shares: Floats) -> list[str]:
    """For each row of (rows, K), the components' colours mixed in those shares."""
    colours = np.array([list(bytes.fromhex(mark.colour[1:])) for mark in MARKS[: shares.shape[1]]])
    digits = (shares @ colours).round().astype(np.uint8).tobytes().hex()
    return ["#" + digits[first : first + 6] for first in range(0, len(digits), 6)]


def amount(size: float) -> str:
    """A share of rows or tosses, which is no whole number."""
    if size >= ROUNDED_AMOUNT:
        size = float(f"{size:.3g}")
    return f"{size:,.1f}" if size < 1000 else f"{size:,.0f}"
