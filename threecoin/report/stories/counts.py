"""The Poisson mixture, told with counts of events."""

from functools import cached_property
from typing import Any

from markupsafe import Markup
from numpy.typing import NDArray

from threecoin.model.families.parameters import WEIGHT, Entry
from threecoin.model.families.poissons import RATE, PoissonFamily
from threecoin.model.observations import Floats
from threecoin.report.markup import tag
from threecoin.report.stage.picture import Picture
from threecoin.report.stories import formulas
from threecoin.report.stories.base import Credit, Formula, Panel, Quantity, Story, latex, subscripted
from threecoin.report.stories.count_picture import CountPicture
from threecoin.report.style import MARKS, amount


class CountStory(Story):
    family: PoissonFamily
    picture_leads = True
    reader_keywords = ("column",)

    def describe(self, entry: Entry) -> Quantity:
        k, (symbol, kind) = entry.component, (("π{}", "weight"), ("λ{}", "rate"))[entry.slot]
        meaning = self.say(f"meaning.{kind}", k=k + 1)
        return Quantity(subscripted(symbol, k), meaning, entry.slot, k, MARKS[k], str(k + 1))

    @property
    def rates(self) -> list[Quantity]:
        return self.in_slot(RATE)

    @property
    def panels(self) -> list[Panel]:
        mean = self.family.data.moments[0]
        return [
            Panel(self.say("heading.weight"), self.in_slot(WEIGHT), 0.2),
            Panel(self.say("heading.rate"), self.rates, min(mean, mean**0.5) / 2),
        ]

    def scale(self, quantity: Quantity, theta: Floats) -> float:
        return self.family.data.moments[0] if quantity.slot == RATE else 1.0

    def summary(self) -> str:
        low, high = self.family.data.tally[0][[0, -1]]
        return self.say("summary.values", n=self.family.data.size, low=f"{low:,}", high=f"{high:,}")

    @cached_property
    def picture(self) -> Picture:
        return CountPicture(self)

    @property
    def headings(self) -> list[str]:
        return [self.say("heading.weight"), self.say("heading.rate")]

    def token(self, row: Floats, index: int | None = None) -> Markup:
        return tag("span", f"{row[0]:,.0f}", css="figure")

    def credits(self, sums: Floats, improved: Floats) -> list[Credit]:
        return [
            self.credit(rate, f"{amount(events)} / {amount(size)}", self.written(rate, improved))
            for rate, size, events in zip(self.rates, *sums, strict=True)
        ]

    def data_columns(self, rows: slice) -> dict[str, NDArray[Any]]:
        return {self.say("column.events"): self.family.data.x[rows]}

    def e_formulas(self, theta: Floats, row: int, component: int) -> list[Formula]:
        x, rate = self.family.data.x[row], latex(self.written(self.rates[component], theta))
        general = r"\pi_k\,\frac{e^{-\lambda_k}\lambda_k^{x_j}}{x_j!}"
        worked = rf"{theta[WEIGHT, component]:.4f} \times \frac{{e^{{-{rate}}} ({rate})^{{{x}}}}}{{{x}!}}"
        return formulas.e_step(self, theta, row, component, general, worked)
