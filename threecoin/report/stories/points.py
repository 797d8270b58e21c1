"""Gaussians in several dimensions, told with points and ellipses on two of the columns."""

from dataclasses import replace
from functools import cached_property
from html import escape
from typing import Any

import numpy as np
from markupsafe import Markup
from numpy.typing import NDArray

from threecoin.data.symbols import shortened
from threecoin.model.families.base import rounded
from threecoin.model.families.ellipsoids import split
from threecoin.model.families.multivariate import MultivariateFamily
from threecoin.model.families.parameters import WEIGHT, Entry
from threecoin.model.observations import Floats
from threecoin.report.markup import tag
from threecoin.report.stage.picture import Picture
from threecoin.report.stories import formulas
from threecoin.report.stories.base import (
    Formula,
    Panel,
    Quantity,
    Story,
    latex,
    latex_from_log,
    subscripted,
)
from threecoin.report.stories.point_picture import PointPicture
from threecoin.report.style import MARKS, brief, number

_KINDS = (("π{}", "weight"), ("μ{}", "mean_of"), ("Σ{}", "covariance"))


class PointStory(Story):
    family: MultivariateFamily
    picture_leads = True
    reader_keywords = ("columns",)
    axis_names = ("across", "up")

    def describe(self, entry: Entry) -> Quantity:
        k, columns = entry.component, entry.columns
        (symbol, kind), names = _KINDS[len(columns)], [self.column_names[d] for d in dict.fromkeys(columns)]
        meaning = self.say(
            f"meaning.{'variance_of' if len(columns) > len(names) else kind}", k=k + 1, names=names
        )
        place = f"[{','.join(str(d + 1) for d in columns)}]" * bool(columns)
        return Quantity(
            subscripted(symbol, k) + place, meaning, entry.slot, k, MARKS[k], str(k + 1), columns=columns
        )

    def _means(self, column: int) -> list[Quantity]:
        return self.in_slot(1 + column)

    def _covariances(self, first: int, second: int) -> list[Quantity]:
        return self.in_slot(1 + (1 + first) * self.family.data.width + second)

    @cached_property
    def _spans(self) -> list[float]:
        return (self.family.data.high - self.family.data.low).tolist()

    @property
    def panels(self) -> list[Panel]:
        means = [
            Panel(
                "μ " + escape(shortened(self.column_names[d], 11), False), self._means(d), self._spans[d] / 10
            )
            for d in self.axes
        ]
        return [Panel(self.say("heading.weight"), self.in_slot(WEIGHT), 0.2), *means]

    def scale(self, quantity: Quantity, theta: Floats) -> float:
        """From the component's own spread in the columns concerned, unless that has collapsed."""
        covariances = split(theta)[2][..., quantity.component]
        widths = [max(abs(covariances[d, d]) ** 0.5, 1e-6 * self._spans[d]) for d in quantity.columns]
        return float(np.prod(widths)) ** quantity.power

    def summary(self) -> str:
        return self.say("summary.points", n=self.family.data.size, width=self.family.data.width)

    @cached_property
    def picture(self) -> Picture:
        return PointPicture(self, self.family, self.coordinates)

    @cached_property
    def shown(self) -> list[Quantity]:
        means = [mean for d in self.axes for mean in self._means(d)]
        widths = [replace(variance, power=0.5) for d in self.axes for variance in self._covariances(d, d)]
        return [*self.in_slot(WEIGHT), *means, *widths]

    @property
    def headings(self) -> list[str]:
        each = [f"{self.say(f'heading.{kind}')} {arrow}" for kind in ("centre", "spread") for arrow in "→↑"]
        return [self.say("heading.weight"), *each]

    def coordinates(self, point: Floats) -> str:
        """In the two columns on show, to about a thousandth of their ranges."""
        near = (brief(rounded(point[[d]], self._spans[d] / 10)[0]) for d in self.axes)
        return ", ".join([*near, *["…"] * (len(point) > 2)])

    def token(self, row: Floats, index: int | None = None) -> Markup:
        return tag("span", self.coordinates(row), css="figure")

    def row_places(self, columns: Floats) -> Floats:
        return columns[self.axes[0]]

    def data_columns(self, rows: slice) -> dict[str, NDArray[Any]]:
        return dict(zip(self.column_names, self.family.data.x[rows].T, strict=True))

    def explain_collapse(self, theta: Floats, component: int) -> str:
        place = self.coordinates(split(theta)[1][:, component])
        return self.say("verdict.collapsed", name=self.name(component), value=place)

    def e_formulas(self, theta: Floats, row: int, component: int) -> list[Formula]:
        weight, mean, covariance = (part[..., component] for part in split(theta))
        spreads = np.sqrt(covariance.diagonal())  # solving in these units is safe for columns of any size
        gap, correlation = (self.family.data.x[row] - mean) / spreads, covariance / np.outer(spreads, spreads)
        distance = latex(number(float(gap @ np.linalg.pinv(correlation) @ gap)))
        log_det = np.linalg.slogdet(correlation)[1] + 2 * np.log(spreads).sum()
        general = r"\frac{\pi_k}{\sqrt{(2\pi)^D\,|\Sigma_k|}}\,\exp\Big(-\frac{\Delta_{jk}^2}{2}\Big)"
        root = rf"\sqrt{{(2\pi)^{{{len(mean)}}} \times {latex_from_log(log_det)}}}"
        worked = rf"\frac{{{weight:.4f}}}{{{root}}}\,\exp\Big(-\frac{{{distance}}}{{2}}\Big)"
        squared = r"\Delta_{jk}^2 = (x_j-\mu_k)^\top\Sigma_k^{-1}(x_j-\mu_k)"
        return [
            Formula(self.say("formula.distance"), squared, f"= {distance}"),
            *formulas.e_step(self, theta, row, component, general, worked),
        ]
