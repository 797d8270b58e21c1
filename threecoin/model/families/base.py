"""What a kind of mixture must supply, bound to one data set. See parameters.py for the shape of theta."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from copy import copy
from functools import cache
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from threecoin.model.engine.blocks import Block
from threecoin.model.engine.sums import Sums
from threecoin.model.errors import InputError
from threecoin.model.families.parameters import MAX_COMPONENTS, SHAPE, WEIGHT, Entry, Form
from threecoin.model.observations import Flags, Floats, Integers, Observations


class Family(ABC):
    observations: ClassVar[Any]  # the class of its data
    forms: tuple[Form, ...]  # the ways to write its parameters; the first suits any K
    sums: ClassVar[type[Sums]] = Sums  # what its M-step is given
    unbounded = False  # whether a component gains without limit by narrowing onto one observation
    scale_free = False  # whether its parameters mean the same on any data, as chances do

    rows: int  # how many rows an iteration passes over
    count: NDArray[Any] | None  # how often each of them was seen; None for once
    breadth = 1  # about how many numbers a block holds for each of them
    effort = 1  # how many times the usual room a component needs to work on one of them
    fills_blanks = False  # whether blank cells are hidden too, so that even one component needs EM
    underdetermined = False  # whether there are more free parameters than such data can fix
    origin: Floats | float = 0.0  # the loop works on theta - origin, to keep its digits
    middle: Floats | None = None  # (columns, 1, 1): a centre for all its blocks' sums, if they need one
    hard = False  # whether the E-step gives each observation wholly to one component. See `hardened`
    location_slot = 1  # says where a component lies, and so what a map of starts moves. See `along`

    def __init__(
        self,
        data: Observations,
        components: int = 2,
        hold: Iterable[str] = (),
        shared_variance: bool = False,
        form: Form | None = None,
    ) -> None:
        if not isinstance(components, int | np.integer) or not 1 <= components <= MAX_COMPONENTS:
            raise InputError("components", limit=MAX_COMPONENTS, value=components)
        self.data, self.components, self.shared_variance = data, components, shared_variance
        self.forms = self.forms_for(data)
        self.form = form or self.form_for(components, data)
        if shared_variance and not self.form.shareable:
            raise InputError("nothing_to_share")
        self.hold = (hold,) if isinstance(hold, str) else tuple(hold)
        slots, size = self.form.slots(data.width), self.forms[0].length(1, data.width)
        self.held: Flags = np.zeros((size, components), dtype=bool)
        for name in self.hold:
            if name not in slots:
                raise InputError("unknown_hold", name=name, names=list(slots))
            self.held[slots[name]] = True
        self.shared: Flags = np.zeros(size, dtype=bool)
        for parameter in self.form.parameters:
            if parameter.shareable:
                self.shared[slots[parameter.name]] = shared_variance
        self.own = ~self.shared & (np.arange(size) != WEIGHT)  # the slots of one component alone
        self.bind()

    # The maths.

    @abstractmethod
    def log_joint(self, theta: Floats, rows: Block) -> Floats:
        """log P(observation, component), for each component, start and row."""

    @abstractmethod
    def m_step(self, sums: Any, theta: Floats) -> Floats:
        """The parameters that maximise Q."""

    def completed(self, theta: Floats, rows: Block) -> Block:
        """The rows with what each component expects in their blank cells, where it `fills_blanks`."""
        return rows

    @classmethod
    @abstractmethod
    def draw(
        cls, theta: Floats, hidden: Integers, length: int, random: np.random.RandomState
    ) -> Observations:
        """Simulate a row from each of the components `hidden`, `length` draws long where that applies."""

    @classmethod
    @abstractmethod
    def spaced(cls, components: int, width: int | None = None) -> Floats:
        """A theta of components that lie clearly apart, to simulate `width` columns from."""

    # The data.

    @abstractmethod
    def bind(self) -> None:
        """Refuse data that do not suit, and set `rows` and `count`."""

    @abstractmethod
    def columns(self, rows: slice) -> Floats:
        """(columns, rows), as the loop passes over them, measured from `origin`."""

    @abstractmethod
    def input_columns(self, rows: slice) -> Floats:
        """The same for the rows as the user gave them."""

    def condensed(self) -> Self:
        """The same model on a short stand-in for long data, good enough to search on."""
        return self

    # Starts.

    @abstractmethod
    def seeds(self) -> tuple[Floats, Floats]:
        """At least K different locations for a component, (locations, width), in order; and their shares."""

    @abstractmethod
    def start_at(self, seeds: Floats, random: np.random.Generator | None) -> Floats:
        """All slots but the weights, for components at `seeds`, (K, starts, width). `random` loosens them."""

    @abstractmethod
    def location_grid(self) -> Floats:
        """101 evenly spaced locations for a component to start, for the axes of a map."""

    def suits(self, theta: Floats) -> bool:
        """Whether a start that was chosen for other data makes sense on these."""
        return False

    # The parameter space.

    def units(self, theta: Floats) -> Floats:
        """What counts as a change of 1 in each parameter."""
        return np.ones(theta.shape)

    def edges(self, theta: Floats) -> Floats:
        """Distances to the edges of the parameter space, which EM leaves only by multiplying them."""
        return theta[WEIGHT]

    def noise(self, theta: Floats) -> Floats | float:
        """How far rounding alone moves each start in an iteration, in `units`."""
        return self.sums.rounding

    def widths(self, theta: Floats) -> Floats:
        """(K, starts): a collapsed component is the one with the least."""
        return self.locations(self.units(theta))

    def rebalance(self, theta: Floats, kept: int | None = None) -> None:  # noqa: B027 - most have none
        """Make chances that must add up to 1 do so, in place, after rounding or after slot `kept` was set."""

    def floor_variances(self, improved: Floats) -> None:  # noqa: B027 - a bounded family has no variances
        """Keep an M-step's result inside the parameter space, in place."""

    def collapsed(self, theta: Floats) -> Flags | None:
        """Which starts have run into an unbounded likelihood; None if plainly none has."""
        return None

    def check(self, theta: Floats) -> None:
        """Refuse starts that do not suit these data and options."""
        if len(theta) != len(self.held):
            raise InputError("start_width", width=self.data.width)
        if (theta[self.shared] != theta[self.shared, :1]).any():
            raise InputError("variances_differ")

    # The same for every family.

    @classmethod
    def forms_for(cls, data: Any) -> tuple[Form, ...]:
        """The `forms` that suit these data."""
        return cls.forms

    @classmethod
    def form_for(cls, components: int, data: Observations | None = None) -> Form:
        """How the page, and `fit` without a start, write this many components."""
        return (cls.forms if data is None else cls.forms_for(data))[0]

    def like(
        self, data: Observations | None = None, components: int | None = None, hold: Iterable[str] = ()
    ) -> Self:
        """This model with other data, another K or other holds. By default nothing is held."""
        k = components or self.components
        form = self.form if k == self.components else None
        other = type(self)(self.data if data is None else data, k, hold, self.shared_variance, form)
        other.location_slot = min(self.location_slot, other.data.vector_size)
        other.hard = self.hard
        return other

    def hardened(self, hard: bool = True) -> Self:
        """This model fitted by hard EM, whose log-likelihoods are classification ones; or by EM again."""
        other = copy(self)
        other.hard = hard
        return other

    def along(self, column: int) -> Self:
        """This model with its `locations` on another question or measurement, counted from 0."""
        other = copy(self)
        other.location_slot = self.slot_along(column)
        return other

    def slot_along(self, column: int) -> int:
        """The slot that says where a component lies on one question or measurement."""
        return range(1, 1 + self.data.width)[column]

    def on_condensed(self, short: Observations) -> Self:
        """This model on `short`, unless that has lost something that a fit needs."""
        try:
            return self if short is self.data else self.like(short, hold=self.hold)
        except InputError:
            return self

    @property
    def entries(self) -> list[Entry]:
        return self.form.entries(self.components, self.data.width)

    def tied_to(self, index: int) -> list[int]:
        """The numbers of a start that are one with this: its mirror in a matrix, and any that share it."""
        entries = self.entries
        mine = entries[index]
        return [
            n
            for n, entry in enumerate(entries)
            if entry.is_alike(mine) and (entry.component == mine.component or self.shared[mine.slot])
        ]

    @property
    def free_parameters(self) -> int:
        """The weights add up to 1, a shared parameter counts once, and a matrix is symmetric."""
        first = [
            e.slot for e in self.forms[0].entries(1, self.data.width) if e.columns == tuple(sorted(e.columns))
        ]
        free = (~self.held).sum(axis=1)
        free[WEIGHT] = max(free[WEIGHT] - 1, 0)
        return int(np.where(self.shared, free > 0, free)[first].sum())

    @property
    def cost(self) -> int:
        """The array elements in one iteration of one start: the unit in which work is bounded."""
        return self.components * self.rows * self.data.vector_size

    def locations(self, theta: NDArray[Any]) -> NDArray[Any]:
        """Where each component lies."""
        return theta[self.location_slot]

    def put(self, theta: Floats, components: Sequence[int], locations: ArrayLike) -> None:
        """Move these components of one theta, or of many, to `locations`."""
        self.locations(theta)[list(components)] = locations
        self.rebalance(theta, self.location_slot)

    def holding(self, theta: Floats, base: Floats) -> Floats:
        """Starts `theta`, with the held parameters set to those of the one start `base`."""
        return np.where(self.held[..., None], base[..., None], theta)

    def separations(self, theta: Floats) -> Floats:
        """How far apart each pair of components is, (pairs, starts)."""
        first, second = _pairs_of(self.components)
        shape, units = theta[SHAPE], self.units(theta)[SHAPE]
        apart = np.abs(shape[:, first] - shape[:, second]) / np.minimum(units[:, first], units[:, second])
        return apart.max(axis=0)


@cache
def _pairs_of(components: int) -> tuple[Integers, ...]:
    return np.triu_indices(components, 1)


def rounded(x: Floats, scale: float) -> Floats:
    """`x` to about a hundredth of `scale`."""
    digits = 2 - int(np.floor(np.log10(scale)))
    return np.array([round(value, digits) for value in x.tolist()])


def along_main_axis(locations: Floats, share: Floats) -> Integers:
    """The order of (locations, width) in the direction of their widest spread, rising in the first column."""
    centred = locations - share @ locations
    axis = np.linalg.eigh(centred.T * share @ centred)[1][:, -1]
    return np.argsort(centred @ axis * (1 if axis[0] >= 0 else -1), kind="stable")
