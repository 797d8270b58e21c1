"""Gaussians in several dimensions, told with points and ellipses on two of the columns."""

from dataclasses import dataclass, replace
from functools import cached_property
from html import escape
from math import floor, log10
from typing import Any

import numpy as np
from markupsafe import Markup
from numpy.typing import NDArray

from threecoin.data.symbols import shortened
from threecoin.model.families.base import rounded
from threecoin.model.families.ellipsoids import correlation, split
from threecoin.model.families.multivariate import MultivariateFamily
from threecoin.model.families.parameters import WEIGHT, Entry
from threecoin.model.observations import Floats
from threecoin.report.markup import tag
from threecoin.report.stage.picture import Picture
from threecoin.report.stage.reel import Slots
from threecoin.report.stories import point_formulas
from threecoin.report.stories.base import (
    Credit,
    Formula,
    Panel,
    Quantity,
    Story,
    subscripted,
)
from threecoin.report.stories.point_picture import PointPicture, expected_cells
from threecoin.report.style import MARKS, brief, number

_BLANK = Markup('<i data-bind="text:blank">?</i>')
_KINDS = (("π{}", "weight"), ("μ{}", "mean_of"), ("Σ{}", "covariance"))


@dataclass(frozen=True)
class Correlation(Quantity):
    """A covariance, in units of its two standard deviations."""

    def of(self, theta: Floats) -> Any:
        return correlation(theta, *self.columns)[self.component]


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
        indices = f"[{','.join(str(d + 1) for d in columns)}]" * bool(columns)
        return Quantity(
            subscripted(symbol, k) + indices, meaning, entry.slot, k, MARKS[k], str(k + 1), columns=columns
        )

    def _means(self, column: int) -> list[Quantity]:
        return self.in_slot(1 + column)

    def _covariances(self, first: int, second: int) -> list[Quantity]:
        return self.in_slot(1 + (1 + first) * self.family.data.width + second)

    @cached_property
    def _leading(self) -> Panel:
        """The weights. A lone component's is always 1, so its correlation takes that place."""
        if self.family.components > 1:
            return Panel(self.say("heading.weight"), self.in_slot(WEIGHT), 0.2)
        title, (covariance,) = self.say("heading.correlation"), self._covariances(*self.axes)
        return Panel(title, [replace(Correlation(**vars(covariance)), symbol="ρ", meaning=title)], 0.4)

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
        return [self._leading, *means]

    def scale(self, quantity: Quantity, theta: Floats) -> float:
        """From the component's own spread in the columns concerned, unless that has collapsed."""
        if isinstance(quantity, Correlation):
            return 1.0
        covariances = split(theta)[2][..., quantity.component]
        widths = [max(abs(covariances[d, d]) ** 0.5, 1e-6 * self._spans[d]) for d in quantity.columns]
        return float(np.prod(widths)) ** quantity.power

    def summary(self) -> str:
        data = self.family.data
        if not data.incomplete:
            return self.say("summary.points", n=data.size, width=data.width)
        incomplete = int(data.count[data.blank.any(axis=1)].sum())
        return self.say("summary.points_with_blanks", n=data.size, width=data.width, incomplete=incomplete)

    @property
    def scope(self) -> str:
        return "blanks" if self.family.fills_blanks and self.family.components == 1 else "watch"

    def credits(self, sums: Floats, improved: Floats) -> list[Credit]:
        if self.family.components > 1:
            return super().credits(sums, improved)
        (rho,) = self._leading.quantities
        return [self.credit(rho, "", self.written(rho, improved))]

    @cached_property
    def picture(self) -> Picture:
        return PointPicture(self, self.family, self.coordinates)

    @cached_property
    def shown(self) -> list[Quantity]:
        means = [mean for d in self.axes for mean in self._means(d)]
        widths = [replace(variance, power=0.5) for d in self.axes for variance in self._covariances(d, d)]
        return [*self._leading.quantities, *means, *widths]

    @property
    def headings(self) -> list[str]:
        each = [f"{self.say(f'heading.{kind}')} {arrow}" for kind in ("centre", "spread") for arrow in "→↑"]
        return [self._leading.title, *each]

    def coordinates(self, point: Floats) -> str:
        """In the two columns on show, to about a thousandth of their ranges."""
        near = (brief(rounded(point[[d]], self._spans[d] / 10)[0]) for d in self.axes)
        return ", ".join([*(cell or "?" for cell in near), *["…"] * (len(point) > 2)])

    def token(self, row: Floats, index: int | None = None) -> Markup:
        if not np.isnan(row[list(self.axes)]).any():
            return tag("span", self.coordinates(row), css="figure")
        cells = (_BLANK if cell == "?" else cell for cell in self.coordinates(row).split(", "))
        return tag("span", Markup(", ").join(cells), css="figure")

    def token_slots(self, theta: Floats, columns: Floats) -> Slots:
        """Each blank on show, as what the mixture expects there."""
        blank = np.isnan(columns[list(self.axes)].T)
        if not blank.any():
            return {}
        means = expected_cells(self.family, theta, columns, list(self.axes))[0]
        digits = [max(0, 2 - floor(log10(self._spans[d]))) for d in self.axes]
        return {"blank": [f"≈{number(means[i, j], places=digits[j])}" for i, j in np.argwhere(blank)]}

    def row_places(self, columns: Floats) -> Floats:
        across = columns[self.axes[0]]
        return np.where(np.isnan(across), self.family.data.moments[0][self.axes[0]], across)

    def data_columns(self, rows: slice) -> dict[str, NDArray[Any]]:
        return dict(zip(self.column_names, self.family.data.x[rows].T, strict=True))

    def explain_collapse(self, theta: Floats, component: int) -> str:
        centre = self.coordinates(split(theta)[1][:, component])
        return self.say("verdict.collapsed", name=self.name(component), value=centre)

    def explain_ridge(self) -> str:
        first, second = (self.column_names[d] for d in np.argwhere(self.family.data.together == 0)[0])
        return self.say("blanks.never_together", first=first, second=second)

    def e_formulas(self, theta: Floats, row: int, component: int) -> list[Formula]:
        return point_formulas.e_step(self, theta, row, component)
