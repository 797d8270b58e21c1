"""Grids of values as small translucent images, which suit the light page and the dark one alike."""

import base64
import struct
import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from threecoin.model.observations import Floats, Integers
from threecoin.report.charts.figures import Figure

_SMOOTH_SIZE = 300
_BANDS = 14


class Background(NamedTuple):
    address: str = "data:,"
    overhang: str = "0"  # a cell lies around its start, so the image reaches half a cell past the axes
    caption: str = ""


class Aside(NamedTuple):
    """Charts that take the plane's place."""

    caption: str
    figures: list[Figure]


def painted(cells: Integers, colours: Sequence[str], caption: str = "") -> Background:
    """`cells`, (y, x), count into `colours`, which are written #rrggbbaa."""
    overhang = " ".join(f"-{50 / (n - 1) if n > 1 else 0:.2f}%" for n in cells.shape)
    image = base64.b64encode(_png(cells[::-1], colours)).decode()
    return Background("data:image/png;base64," + image, overhang, caption)


def _png(pixels: Integers, colours: Sequence[str]) -> bytes:
    palette = np.array([list(bytes.fromhex(colour[1:])) for colour in colours], dtype=np.uint8)
    height, width = pixels.shape
    lines = np.pad(palette[pixels].reshape(height, -1), ((0, 0), (1, 0)))  # each opens with "no filter"
    chunks = {
        b"IHDR": struct.pack(">2I5B", width, height, 8, 6, 0, 0, 0),  # 8 bits each of red, green, blue, alpha
        b"IDAT": zlib.compress(lines.tobytes(), 3),
        b"IEND": b"",
    }
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body))
        for name, body in chunks.items()
    )


def _enlarged(values: Floats) -> Floats:
    """Interpolated down the rows, and turned."""
    rows = np.arange(len(values))
    wanted = np.linspace(0, rows[-1], _SMOOTH_SIZE)
    return np.array([np.interp(wanted, rows, column) for column in values.T])


def shaded(strength: Floats, colour: str, caption: str, contours: bool = False) -> Background:
    """From clear at 0 to strong at 1. NaN is left empty."""
    if contours:  # enlarged first, so that the bands have smooth edges
        strength = _enlarged(_enlarged(strength))
    bands = _BANDS if contours else 48
    levels = np.where(np.isnan(strength), 0, 1 + np.nan_to_num(strength).clip(0, 0.999) * bands).astype(int)
    shades = [f"{colour}{alpha:02x}" for alpha in (0, *np.linspace(12, 175, bands).astype(int).tolist())]
    return painted(levels, shades, caption)
