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
from threecoin.report.style import MARKS, amount, brief


class CountStory(Story):
    family: PoissonFamily
    picture_leads = True
    reader_keywords = ("column", "exposure")

    @property
    def density(self) -> str:
        mean = r"\lambda_k" if self.family.data.exposure is None else r"(\lambda_k T_j)"
        return rf"\frac{{e^{{-{mean.strip('()')}}}{mean}^{{x_j}}}}{{x_j!}}"

    def describe(self, entry: Entry) -> Quantity:
        k, (symbol, kind) = entry.component, (("π{}", "weight"), ("λ{}", "rate"))[entry.slot]
        meaning = self.say(f"meaning.{kind}", k=k + 1)
        return Quantity(subscripted(symbol, k), meaning, entry.slot, k, MARKS[k], str(k + 1))

    @property
    def rates(self) -> list[Quantity]:
        return self.in_slot(RATE)

    @property
    def panels(self) -> list[Panel]:
        data = self.family.data
        mean = data.moments[0]
        return [
            Panel(self.say("heading.weight"), self.in_slot(WEIGHT), 0.2),
            Panel(self.say("heading.rate"), self.rates, min(mean, mean**0.5) / 2 / data.mean_exposure),
        ]

    def scale(self, quantity: Quantity, theta: Floats) -> float:
        return self.family.data.rate if quantity.slot == RATE else 1.0

    def summary(self) -> str:
        data = self.family.data
        if data.exposure is not None:
            t = data.pairs[1]
            key = "summary.exposed" if t.min() < t.max() else "summary.equally_exposed"
            events = round(data.moments[0] * data.size)
            return self.say(key, n=data.size, events=events, low=brief(t.min()), high=brief(t.max()))
        low, high = data.tally[0][[0, -1]]
        return self.say("summary.values", n=self.family.data.size, low=f"{low:,}", high=f"{high:,}")

    @cached_property
    def picture(self) -> Picture:
        return CountPicture(self)

    @property
    def headings(self) -> list[str]:
        return [self.say("heading.weight"), self.say("heading.rate")]

    def token(self, row: Floats, index: int | None = None) -> Markup:
        events = f"{row[0]:,.0f}"
        exposed = self.family.data.exposure is not None
        return tag("span", f"{events} / {brief(row[1])}" if exposed else events, css="figure")

    def row_places(self, columns: Floats) -> Floats:
        return columns[0] / columns[1]

    def credits(self, sums: Floats, improved: Floats) -> list[Credit]:
        return [
            self.credit(rate, f"{amount(events)} / {amount(exposure)}", self.written(rate, improved))
            for rate, events, exposure in zip(self.rates, *sums[1:], strict=True)
        ]

    def data_columns(self, rows: slice) -> dict[str, NDArray[Any]]:
        data = self.family.data
        names = (self.say("column.events"), self.say("column.exposure"))
        return {
            name: getattr(data, column)[rows] for name, column in zip(names, data.column_names, strict=False)
        }

    def e_formulas(self, theta: Floats, row: int, component: int) -> list[Formula]:
        data, rate = self.family.data, latex(self.written(self.rates[component], theta))
        x, mean = data.x[row], rate
        if data.exposure is not None:
            mean = rf"{rate} \times {latex(f'{data.t[row]:.10g}')}"
        general = rf"\pi_k\,{self.density}"
        worked = rf"{theta[WEIGHT, component]:.4f} \times \frac{{e^{{-{mean}}} ({mean})^{{{x}}}}}{{{x}!}}"
        return formulas.e_step(self, theta, row, component, general, worked)
