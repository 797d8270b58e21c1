"""How a model is told: the names, pictures and formulas that the shared views ask for."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from math import ceil, floor, log10
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np
from markupsafe import Markup
from numpy.typing import NDArray

from threecoin.model.families.base import Family
from threecoin.model.families.parameters import WEIGHT, Entry
from threecoin.model.observations import Floats, Integers
from threecoin.model.starts.labels import pairings
from threecoin.report.stage.picture import Picture
from threecoin.report.style import Mark, number
from threecoin.scenes.sources import Dataset, Typed
from threecoin.text import Words

if TYPE_CHECKING:
    from threecoin.report.stories.coin_ridge import CoinRidge

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


@dataclass(frozen=True)
class Quantity:
    """One number of a theta, as the reader meets it."""

    symbol: str
    meaning: str
    slot: int
    component: int
    mark: Mark
    tag: str  # its shortest name, beside a line in a chart
    power: float = 1.0  # 0.5 turns a variance into a standard deviation

    @property
    def key(self) -> str:
        """Its slot in the player's frames."""
        return f"value{self.slot}_{self.component}" + "_root" * (self.power != 1)

    def of(self, theta: Floats) -> Any:
        value = theta[self.slot, self.component]
        return value if self.power == 1 else np.maximum(value, 0) ** self.power


class Panel(NamedTuple):
    """Quantities that share a chart's axis."""

    title: str
    quantities: list[Quantity]
    least_span: float
    span: tuple[float, float] | None = None  # where the axis is the same for every run


class Credit(NamedTuple):
    """One of the M-step's results, in brief."""

    quantity: Quantity
    counted: str
    result: str


class Slider(NamedTuple):
    low: float
    high: float
    step: float
    power: int = 1  # 2 for a variance, which slides as its root


class Formula(NamedTuple):
    """In LaTeX: as the book writes it, then with this iteration's numbers."""

    about: str
    general: str
    worked: str


class Story(ABC):
    picture_leads: ClassVar[bool] = False  # whether Watch EM gives more room to the picture than to the rows
    reader_keywords: ClassVar[tuple[str, ...]]  # by which the file reader is told of `data_columns`

    def __init__(self, say: Words, dataset: Dataset, family: Family) -> None:
        self.say, self.dataset, self.family = say, dataset, family

    @cached_property
    def quantities(self) -> list[Quantity]:
        """The parameters, in the order of a start's numbers."""
        return [self.describe(entry) for entry in self.family.entries]

    def in_slot(self, slot: int) -> list[Quantity]:
        """One parameter of each component."""
        return [quantity for quantity in self.quantities if quantity.slot == slot]

    @abstractmethod
    def describe(self, entry: Entry) -> Quantity: ...

    @property
    @abstractmethod
    def panels(self) -> list[Panel]: ...

    @abstractmethod
    def name(self, component: int) -> str: ...

    @abstractmethod
    def summary(self) -> str:
        """How the data were read."""

    @property
    @abstractmethod
    def picture(self) -> Picture: ...

    @abstractmethod
    def token(self, row: Floats, index: int | None = None) -> Markup:
        """One row in little space, from the family's columns. `index` is its place in the user's data."""

    @abstractmethod
    def credits(self, sums: Floats, improved: Floats) -> list[Credit]:
        """What the M-step makes of `credited` sums: one for each component, in order, and any others."""

    @abstractmethod
    def data_columns(self, rows: slice) -> dict[str, NDArray[Any]]:
        """The user's rows, by heading."""

    @abstractmethod
    def credit_headings(self) -> list[str]:
        """What the M-step adds up: the responsibility alone, then times each of the family's columns."""

    @abstractmethod
    def e_formulas(self, theta: Floats, row: int, component: int) -> list[Formula]: ...

    @abstractmethod
    def m_formulas(self, sums: Floats, improved: Floats, component: int) -> list[Formula]: ...

    def explain_ridge(self) -> str:
        """Why the data cannot fix the parameters, for a family where that can happen."""
        return self.say("verdict.ridge")

    @property
    def ridge(self) -> "CoinRidge | None":
        """The pictures of a ridge that can be written down."""
        return None

    @property
    def enough_tosses(self) -> int:
        """How long simulated rows must be to leave no ridge, or 0 if their length cannot be chosen."""
        return 0

    def short_name(self, component: int) -> str:
        return str(component + 1)

    def true_name(self, component: int) -> str:
        """The short name of a simulated component, of which there may be more than in the fit."""
        return str(component + 1) if self.truth is None else self.short_name(component)

    @property
    def question(self) -> str:
        return self.say("watch.question")

    def cast(self) -> Markup:
        """Above the rows, the components with their values in slots. If empty, these head the columns."""
        return Markup()

    def row_places(self, columns: Floats) -> Floats:
        """Where each row lies, for listing them from low to high."""
        return columns[0]

    def flipped(self, row: int, part: int) -> Typed | None:
        """The data with one part of a token changed by a click, where that can be done."""
        return None

    @property
    def shown(self) -> list[Quantity]:
        """Every number of a theta that Watch EM prints, a component's in the order of its row."""
        return self.quantities

    @property
    def headings(self) -> list[str]:
        """Of the columns in which one component's `shown` numbers stand."""
        return [quantity.meaning for quantity in self.shown if quantity.component == 0]

    def slider(self, quantity: Quantity) -> Slider | None:
        if quantity.slot == WEIGHT:
            return Slider(0, 1, 0.01)
        low, high = self.family.locations()[[0, -1]].tolist()
        step = 10.0 ** floor(log10((high - low) / 90))
        return (
            Slider(floor(low / step) * step, ceil(high / step) * step, step)
            if quantity.slot == self.family.place
            else None
        )

    def extras(self, theta: Floats) -> Markup:
        """Anything to show beside the responsibilities."""
        return Markup()

    def scale(self, quantity: Quantity, theta: Floats) -> float:
        """The size of difference that matters in a quantity."""
        return 1.0

    def written(self, quantity: Quantity, theta: Floats) -> str:
        return number(float(quantity.of(theta)), self.scale(quantity, theta))

    def equation(self, theta: Floats, quantities: list[Quantity] | None = None) -> str:
        written = (f"{q.symbol}\u00a0=\u00a0{self.written(q, theta)}" for q in quantities or self.quantities)
        return ", ".join(written)

    def lines(self, theta: Floats) -> list[str]:
        """The same, a line per component."""
        each = range(self.family.components)
        return [self.equation(theta, [q for q in self.quantities if q.component == k]) for k in each]

    @property
    def grouped(self) -> bool:
        """Whether parameters and formulas are taken a component at a time, and not all together."""
        return True

    def is_offered(self, quantity: Quantity) -> bool:
        """Whether the sidebar has a control for it. A shared parameter has one, and a lone weight none."""
        if self.family.shared[quantity.slot]:
            return quantity.component == self.family.components - 1
        return quantity.slot != WEIGHT or self.family.components > 1

    def credit(self, quantity: Quantity, counted: str, value: str) -> Credit:
        roomy = self.picture_leads or self.family.components <= 2
        key = "credit.held" if self.is_held(quantity) else "credit.next" if roomy else "credit.next_brief"
        return Credit(quantity, counted, self.say(key, name=quantity.symbol, value=value))

    def is_held(self, quantity: Quantity) -> bool:
        return bool(self.family.held[quantity.slot, quantity.component])

    @property
    def truth(self) -> Floats | None:
        """What was simulated, if the fit has as many components."""
        truth = self.dataset.truth
        return truth if truth is not None and truth.shape[1] == self.family.components else None

    def found_as(self, end: Floats) -> Integers:
        """For each simulated component, the one of `end` that found it."""
        if self.truth is None:
            return np.arange(self.family.components)
        return pairings(self.family, end[..., None], self.truth, free=True)[:, 0]

    def swapped(self, end: Floats) -> str:
        """A sentence, if EM found the simulated components under each other's names."""
        pairs = [
            self.say("swap.pair", found=self.short_name(found), true=self.short_name(true))
            for true, found in enumerate(self.found_as(end).tolist())
            if true != found
        ]
        return self.say("swap.sentence", pairs=pairs) if pairs else ""


def subscripted(symbol: str, component: int) -> str:
    return symbol.format(component + 1).translate(_SUBSCRIPTS)


def latex(text: str) -> str:
    """A number from `style.number`, for a formula."""
    mantissa, _, exponent = text.replace("−", "-").partition("e")
    return rf"{mantissa} \times 10^{{{int(exponent)}}}" if exponent else mantissa


def latex_from_log(log_value: float) -> str:
    """A probability or density, however far below the smallest float it lies."""
    exponent = log_value / np.log(10)
    if exponent < -1e15:
        return "0"
    if -3 <= exponent < 6:
        return f"{10**exponent:.{4 if exponent >= -1 else 6}f}"
    return rf"{10 ** (exponent % 1):.4f} \times 10^{{{int(exponent // 1)}}}"
