"""A small line chart that is drawn in Python, so that it can follow a slider. Its labels are HTML text."""

from dataclasses import dataclass, field

import numpy as np
from markupsafe import Markup
from numpy.typing import ArrayLike

from threecoin.report.markup import render, tag
from threecoin.text import Words

INK = "currentColor"
Span = tuple[float, float]


@dataclass
class Sketch:
    """Add lines, dots and labels in the data's units, and then take `markup`. What lies outside is cut."""

    title: str
    x: Span
    y: Span
    x_ticks: dict[float, str]
    y_ticks: dict[float, str]
    x_title: str = ""
    _paths: list[Markup] = field(default_factory=list)
    _marks: list[Markup] = field(default_factory=list)

    def across(self, x: ArrayLike) -> np.ndarray:
        return 100 * (np.asarray(x, float) - self.x[0]) / (self.x[1] - self.x[0])

    def down(self, y: ArrayLike) -> np.ndarray:
        return np.clip(100 * (self.y[1] - np.asarray(y, float)) / (self.y[1] - self.y[0]), -500, 600)

    def line(self, x: ArrayLike, y: ArrayLike, colour: str = INK, css: str = "") -> None:
        """`css` may hold "dashed", "faint", "thick" or "filled"."""
        points = " ".join(f"{a:.2f},{b:.2f}" for a, b in zip(self.across(x), self.down(y), strict=True))
        self._paths.append(tag("polyline", css=css, points=points, style=f"--mark:{colour}"))

    def dot(self, x: float, y: float, colour: str = INK, css: str = "") -> None:
        """`css` may hold "hollow"."""
        self._put(x, y, colour, f"spot {css}".strip(), "")

    def label(self, x: float, y: float, text: str, colour: str = INK, side: str = "above") -> None:
        """On that side of the point: "above", "below", "left" or "right"."""
        self._put(x, y, colour, f"callout {side}", text)

    def _put(self, x: float, y: float, colour: str, css: str, text: str) -> None:
        left, top = float(self.across(x)), float(self.down(y))
        if 0 <= left <= 100 and 0 <= top <= 100:
            style = f"--mark:{colour};left:{left:.2f}%;top:{top:.2f}%"
            self._marks.append(tag("span", text, css=css, style=style))

    def markup(self, say: Words) -> Markup:
        return render("lessons/sketch", say=say, sketch=self, paths=self._paths, marks=self._marks)
