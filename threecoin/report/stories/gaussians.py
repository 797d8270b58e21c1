"""The Gaussian mixture, told with a histogram and bell curves."""

from functools import cached_property
from math import ceil, floor, log10
from typing import Any

from markupsafe import Markup
from numpy.typing import NDArray

from threecoin.model.engine.sweep import posterior
from threecoin.model.explain.counting import log_joints
from threecoin.model.families.gaussians import MEAN, VARIANCE, GaussianFamily
from threecoin.model.families.parameters import WEIGHT, Entry
from threecoin.model.observations import Floats
from threecoin.report.markup import tag
from threecoin.report.stage.picture import Picture
from threecoin.report.stories.base import (
    Credit,
    Formula,
    Panel,
    Quantity,
    Slider,
    Story,
    latex,
    latex_from_log,
    subscripted,
)
from threecoin.report.stories.formulas import share
from threecoin.report.stories.gaussian_picture import GaussianPicture
from threecoin.report.style import MARKS, amount, number, shortest

_KINDS = {
    "weight": ("α{}", WEIGHT, 1.0),
    "mean": ("μ{}", MEAN, 1.0),
    "variance": ("σ{}²", VARIANCE, 1.0),
    "sd": ("σ{}", VARIANCE, 0.5),
}


class GaussianStory(Story):
    family: GaussianFamily
    picture_leads = True
    reader_keywords = ("column",)

    @cached_property
    def _each(self) -> dict[str, list[Quantity]]:
        def quantity(kind: str, k: int) -> Quantity:
            symbol, field, power = _KINDS[kind]
            meaning = self.say(f"meaning.{kind}", k=k + 1)
            return Quantity(subscripted(symbol, k), meaning, field, k, MARKS[k], str(k + 1), power)

        return {kind: [quantity(kind, k) for k in range(self.family.components)] for kind in _KINDS}

    def describe(self, entry: Entry) -> Quantity:
        return self._each[list(_KINDS)[entry.slot]][entry.component]

    @property
    def panels(self) -> list[Panel]:
        spans = {"weight": 0.2, "mean": self.family.span / 10, "sd": self.family.span / 50}
        return [Panel(self.say(f"panel.{kind}"), self._each[kind], span) for kind, span in spans.items()]

    def scale(self, quantity: Quantity, theta: Floats) -> float:
        variance = float(theta[VARIANCE, quantity.component])
        if quantity.slot == MEAN:
            return (
                max(variance**0.5, self.family.span * 1e-3)
                if variance < 1e-20 * self.family.span**2
                else variance**0.5
            )
        return 1.0 if quantity.slot == WEIGHT else variance**quantity.power

    def name(self, component: int) -> str:
        return self.say("name.component", k=component + 1)

    def summary(self) -> str:
        data = self.family.data
        low, high = (shortest(value, self.family.span) for value in (data.low, data.high))
        return self.say("summary.values", n=data.size, low=low, high=high)

    @cached_property
    def picture(self) -> Picture:
        return GaussianPicture(self)

    @property
    def shown(self) -> list[Quantity]:
        return [quantity for each in self._each.values() for quantity in each]

    @property
    def headings(self) -> list[str]:
        return [self.say(f"heading.{kind}") for kind in _KINDS]

    def token(self, row: Floats, index: int | None = None) -> Markup:
        return tag("span", shortest(float(row[0]), self.family.span / 100), css="figure")

    def credits(self, sums: Floats, improved: Floats) -> list[Credit]:
        return [
            self.credit(mean, self.say("credit.values", size=amount(size)), self.written(mean, improved))
            for mean, size in zip(self._each["mean"], sums[0], strict=True)
        ]

    def slider(self, quantity: Quantity) -> Slider | None:
        if quantity.slot != VARIANCE:
            return super().slider(quantity)
        step = 10.0 ** floor(log10(self.family.span / 150))
        return Slider(step, ceil(self.family.span / 2 / step) * step, step, power=2)

    def data_columns(self, rows: slice) -> dict[str, NDArray[Any]]:
        return {self.say("column.value"): self.family.data.x[rows]}

    def _latex(self, kind: str, theta: Floats, component: int) -> str:
        return latex(self.written(self._each[kind][component], theta))

    def e_formulas(self, theta: Floats, row: int, component: int) -> list[Formula]:
        rows, j, k = slice(row, row + 1), row + 1, component + 1
        weight, mean, variance = (
            self._latex(kind, theta, component) for kind in ("weight", "mean", "variance")
        )
        y = latex(number(self.family.data.x[row], self.family.span / 100))
        logs = log_joints(self.family, theta, rows)[0]
        gamma = posterior(self.family, theta, rows)[0][0, component]
        return [
            Formula(
                self.say("formula.density"),
                r"\alpha_k\,\phi(y_j \mid \theta_k) = \frac{\alpha_k}{\sqrt{2\pi\sigma_k^2}}"
                r"\exp\Big(-\frac{(y_j-\mu_k)^2}{2\sigma_k^2}\Big)",
                rf"= \frac{{{weight}}}{{\sqrt{{2\pi \times {variance}}}}}"
                rf"\exp\Big(-\frac{{({y}-({mean}))^2}}{{2 \times {variance}}}\Big)"
                rf" \\ &= {latex_from_log(logs[component])}",
            ),
            Formula(
                self.say("formula.responsibility"),
                r"\hat\gamma_{jk} = \frac{\alpha_k\,\phi(y_j \mid \theta_k)}"
                r"{\sum_k \alpha_k\,\phi(y_j \mid \theta_k)}",
                rf"\hat\gamma_{{{j},{k}}} = {share(logs, component)}"
                rf" = \mathbf{{{gamma:.4f}}}",
            ),
        ]
