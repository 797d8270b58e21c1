"""How a model is told: the names, pictures and formulas that the shared views ask for."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil, floor, log10
from typing import Any, ClassVar, NamedTuple

import numpy as np
from markupsafe import Markup
from numpy.typing import NDArray

from threecoin.model.families.base import Family
from threecoin.model.families.parameters import WEIGHT, Entry
from threecoin.model.observations import Floats, Integers
from threecoin.model.starts.labels import pairings
from threecoin.report.markup import render
from threecoin.report.stage.picture import Picture
from threecoin.report.stage.reel import Slots
from threecoin.report.stories.ridge import Ridge
from threecoin.report.style import Mark, amount, number, shortest
from threecoin.scenes.scene import FIRST_AXES, Axes
from threecoin.scenes.sources import Dataset, Typed
from threecoin.text import Words

_MOST_IN_A_LINE = 30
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
    columns: tuple[int, ...] = ()  # the questions or measurements that it is about, where rows have several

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
    """In LaTeX, as lines of `aligned`: as the book writes it, then with this iteration's numbers."""

    about: str
    general: str
    worked: str


class Story(ABC):
    picture_leads: ClassVar[bool] = False  # whether Watch EM gives more room to the picture than to the rows
    reader_keywords: ClassVar[tuple[str, ...]]  # by which the file reader is told of `data_columns`

    axis_names: ClassVar[tuple[str, ...]] = ()  # one for each column that the user picks out, of several

    def __init__(self, say: Words, dataset: Dataset, family: Family, axes: Axes = FIRST_AXES) -> None:
        self.say, self.dataset, self.family = replace(say, hard=family.hard), dataset, family
        self.axes = axes if max(axes[: len(self.axis_names)], default=0) < family.data.width else FIRST_AXES

    @cached_property
    def column_names(self) -> list[str]:
        data = self.family.data
        return list(
            self.dataset.names(self.say)
            or data.names
            or (self.say("column.unnamed", n=d + 1) for d in range(data.width))
        )

    def chooser(self, side: int, label: str = "") -> Markup:
        """A menu of the columns for one of the `axes`. Empty if all are on show, unless given a `label`."""
        if self.family.data.width <= (1 if label else len(self.axis_names)):
            return Markup()
        mine, other = self.axes[side], self.axes[1 - side]
        pairs = (
            [d, mine if d == other else other][:: -1 if side else 1] for d in range(self.family.data.width)
        )
        label, options = (
            label or self.say(f"axis.{self.axis_names[side]}"),
            zip(self.column_names, pairs, strict=True),
        )
        return render("chooser", label=label, options=options, chosen=mine)

    @cached_property
    def quantities(self) -> list[Quantity]:
        """The parameters, in the order of a start's numbers."""
        return [self.describe(entry) for entry in self.family.entries]

    @cached_property
    def featured(self) -> list[Quantity]:
        """Those of a start's numbers, which may be hundreds, that are about the columns picked out."""
        picked = set(self.axes[: len(self.axis_names)])
        return [
            q for q in self.quantities if set(q.columns) <= picked and sorted(q.columns) == list(q.columns)
        ]

    def in_slot(self, slot: int) -> list[Quantity]:
        """One parameter of each component."""
        return self._by_slot.get(slot, [])

    @cached_property
    def _by_slot(self) -> dict[int, list[Quantity]]:
        by_slot: dict[int, list[Quantity]] = {}
        for quantity in self.quantities:
            by_slot.setdefault(quantity.slot, []).append(quantity)
        return by_slot

    @abstractmethod
    def describe(self, entry: Entry) -> Quantity: ...

    @property
    @abstractmethod
    def panels(self) -> list[Panel]: ...

    def name(self, component: int) -> str:
        return self.say("name.coin", k=component + 1)

    @abstractmethod
    def summary(self) -> str:
        """How the data were read."""

    @property
    @abstractmethod
    def picture(self) -> Picture: ...

    @abstractmethod
    def token(self, row: Floats, index: int | None = None) -> Markup:
        """One row in little space, from the family's columns. `index` is its place in the user's data."""

    def token_slots(self, theta: Floats, columns: Floats) -> Slots:
        """Whatever depends on theta in the tokens of these rows."""
        return {}

    def credits(self, sums: Floats, improved: Floats) -> list[Credit]:
        """What the M-step makes of `credited` sums: one for each component, in order, and any others."""
        n = self.family.data.size
        return [
            self.credit(weight, f"{amount(size)} / {n:,}", self.written(weight, improved))
            for weight, size in zip(self.in_slot(WEIGHT), sums[0], strict=True)
        ]

    @abstractmethod
    def data_columns(self, rows: slice) -> dict[str, NDArray[Any]]:
        """The user's rows, by heading."""

    @property
    def reader_choices(self) -> dict[str, Any]:
        """What else the file reader must be told, to make the same data of `data_columns`."""
        return {}

    @abstractmethod
    def e_formulas(self, theta: Floats, row: int, component: int) -> list[Formula]: ...

    def explain_collapse(self, theta: Floats, component: int) -> str:
        """Where a component has narrowed to nothing, for a family where that can happen."""
        values = self.family.input_columns(slice(None))[0]
        nearest = values[abs(values - self.family.locations(theta)[component]).argmin()]
        value = shortest(float(nearest), float(values.max() - values.min()) / 100)
        return self.say("verdict.collapsed", name=self.name(component), value=value)

    def explain_ridge(self) -> str:
        """Why the data cannot fix the parameters, for a family where that can happen."""
        return self.say("verdict.ridge")

    @property
    def ridge(self) -> Ridge | None:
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
        return str(component + 1) if self.hidden is None else self.short_name(component)

    @property
    def scope(self) -> str:
        """The section of the catalogue that has its `question`, `what_em_does`, `at_start` and `e_step`."""
        return "watch"

    @property
    def question(self) -> str:
        return self.say(f"{self.scope}.question")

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
        if quantity.slot > self.family.data.width:
            return None
        low, high = self.family.along(quantity.slot - 1).location_grid()[[0, -1]].tolist()
        step = 10.0 ** floor(log10((high - low) / 90))
        return Slider(floor(low / step) * step, ceil(high / step) * step, step)

    def extras(self, theta: Floats) -> Markup:
        """Anything to show beside the responsibilities."""
        return Markup()

    def scale(self, quantity: Quantity, theta: Floats) -> float:
        """The size of difference that matters in a quantity."""
        return 1.0

    def written(self, quantity: Quantity, theta: Floats) -> str:
        return number(float(quantity.of(theta)), self.scale(quantity, theta))

    def equation(self, theta: Floats, quantities: list[Quantity] | None = None) -> str:
        listed = quantities or self.featured
        written = [f"{q.symbol}\u00a0=\u00a0{self.written(q, theta)}" for q in listed[:_MOST_IN_A_LINE]]
        unlisted = not quantities and self.family.data.width > max(len(self.axis_names), 1)
        return ", ".join(written + ["…"] * (unlisted or len(listed) > _MOST_IN_A_LINE))

    def lines(self, theta: Floats) -> list[str]:
        """The same, a line per component. A matrix would not fit."""
        each, brief = range(self.family.components), [q for q in self.featured if len(q.columns) < 2]
        return [self.equation(theta, [q for q in brief if q.component == k]) for k in each]

    @property
    def grouped(self) -> bool:
        """Whether parameters and formulas are taken a component at a time, and not all together."""
        return True

    def is_offered(self, quantity: Quantity) -> bool:
        """Whether the sidebar has a control for it. A shared parameter has one, and a lone weight none."""
        if quantity.columns and quantity not in self.featured:
            return False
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

    @property
    def hidden(self) -> Integers | None:
        """The component behind each row, if that is known and the fit has as many."""
        hidden = self.dataset.hidden
        if hidden is None or self.dataset.truth is not None:
            return None if self.truth is None else hidden
        return hidden if hidden.max() + 1 == self.family.components else None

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
    return rf"{mantissa} \times 10^{{{int(exponent)}}}" if exponent else mantissa.replace("∞", r"\infty")


def latex_from_log(log_value: float) -> str:
    """A probability or density, however far below the smallest float it lies."""
    exponent = log_value / np.log(10)
    if exponent < -1e15:
        return "0"
    if -3 <= exponent < 6:
        return f"{10**exponent:.{4 if exponent >= -1 else 6}f}"
    return rf"{10 ** (exponent % 1):.4f} \times 10^{{{int(exponent // 1)}}}"
