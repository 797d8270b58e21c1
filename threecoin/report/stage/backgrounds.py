"""Grids of values as small translucent images, which suit the light page and the dark one alike."""

import base64
import io
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image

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
    palette = np.array([list(bytes.fromhex(colour[1:])) for colour in colours], dtype=np.uint8)
    file = io.BytesIO()
    Image.fromarray(palette[cells[::-1]]).save(file, "PNG", compress_level=3)
    overhang = " ".join(f"-{50 / (n - 1) if n > 1 else 0:.2f}%" for n in cells.shape)
    return Background(
        "data:image/png;base64," + base64.b64encode(file.getvalue()).decode(), overhang, caption
    )


def shaded(depth: Floats, colour: str, caption: str, contours: bool = False) -> Background:
    """From clear at 0 to strong at 1. NaN is left empty."""
    if contours:  # enlarged first, so that the bands have smooth edges
        size = depth.shape[::-1]
        box = (0.5, 0.5, size[0] - 0.5, size[1] - 0.5) if min(size) > 1 else None
        image = Image.fromarray(depth.astype(np.float32)).resize(
            (_SMOOTH_SIZE,) * 2, Image.Resampling.BICUBIC, box
        )
        depth = np.asarray(image, dtype=float)
    bands = _BANDS if contours else 48
    levels = np.where(np.isnan(depth), 0, 1 + np.nan_to_num(depth).clip(0, 0.999) * bands).astype(int)
    shades = [f"{colour}{alpha:02x}" for alpha in (0, *np.linspace(12, 175, bands).astype(int).tolist())]
    return painted(levels, shades, caption)
