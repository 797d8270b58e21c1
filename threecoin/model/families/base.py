"""What a kind of mixture must supply to the EM loop, bound to one data set.

Inside the model, parameters are one array `theta` of shape (fields, K, starts). Field 0 holds the
mixing weights, field 1 each component's location, and a family may add more.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import reduce
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from threecoin.model.engine.blocks import Block
from threecoin.model.errors import InputError
from threecoin.model.observations import Floats, Integers, Observations

Flags = NDArray[np.bool_]

WEIGHT, LOCATION = 0, 1
LOG_ZERO = -1e200  # stands in for log 0, so that 0 × log 0 is 0 and not NaN
IMPOSSIBLE = LOG_ZERO / 1e10


def log(x: Floats) -> Floats:
    return np.maximum(np.log(x), LOG_ZERO)


def over_components(x: Floats) -> Floats:
    """The sum over the first axis, always in the same order."""
    return reduce(np.add, x)


def wilson(share: Floats, n: Floats | float, z: float) -> tuple[Floats, Floats]:
    """Wilson's score interval, which stays open where a share is exactly 0 or 1."""
    centre = (n * share + z**2 / 2) / (n + z**2)
    reach = z * np.sqrt(n * share * (1 - share) + z**2 / 4) / (n + z**2)
    return (centre - reach).clip(0, 1), (centre + reach).clip(0, 1)


def as_floats(value: ArrayLike, name: str) -> Floats:
    try:
        return np.asarray(value, dtype=float)
    except (TypeError, ValueError):
        raise InputError("start_not_numbers", name=name) from None


class Single(NamedTuple):
    """The best fit with one component only."""

    log_likelihood: float
    free_parameters: int


class Family(ABC):
    observations: ClassVar[Any]  # the class of its data
    parameters: ClassVar[Any]  # the named tuple that users see
    holdable: ClassVar[dict[str, Any]]  # a parameter's name, and its place in theta
    fixed_components: ClassVar[int | None] = None  # where those parameters allow only one K

    rows: int  # how many rows an iteration passes over
    count: NDArray[Any] | None  # how often each of them was seen; None for once
    free_parameters: int
    underdetermined = False  # whether there are more free parameters than such data can fix
    unbounded = False  # whether a component gains without limit by narrowing onto one observation
    origin: Floats | float = 0.0  # the loop works on theta - origin, to keep its digits

    def __init__(self, data: Observations, components: int, hold: Iterable[str], shared_variance: bool):
        self.data = data
        self.components = components
        self.shared_variance = shared_variance
        self.hold = (hold,) if isinstance(hold, str) else tuple(hold)
        self.held: Flags = np.zeros((self.fields, components), dtype=bool)
        self._pairs = np.triu_indices(components, 1)
        for name in self.hold:
            if name not in self.holdable:
                raise InputError("unknown_hold", name=name, names=list(self.holdable))
            self.held[self.holdable[name]] = True

    @property
    @abstractmethod
    def fields(self) -> int: ...

    # The three things that make an EM iteration.

    @abstractmethod
    def log_joint(self, theta: Floats, block: Block) -> Floats:
        """log P(component, observation), for each component, start and row."""

    @abstractmethod
    def summarise(self, responsibility: Floats, block: Block) -> Floats:
        """The weighted sums that the M-step needs from one block, (sums, K, starts)."""

    @abstractmethod
    def m_step(self, summaries: Sequence[Floats], theta: Floats) -> Floats:
        """The parameters that maximise Q, from every block's summary."""

    # The data.

    @abstractmethod
    def columns(self, rows: slice) -> list[Floats]:
        """Rows as the loop passes over them, measured from `origin`."""

    @abstractmethod
    def input_columns(self, rows: slice) -> list[Floats]:
        """Rows as the user gave them."""

    @abstractmethod
    def single(self) -> Single: ...

    def condensed(self) -> Self:
        """The same model on a short stand-in for long data, good enough to search on."""
        return self

    # The parameters.

    @classmethod
    @abstractmethod
    def pack(cls, parameters: Any) -> Floats:
        """Check a user's parameters, for one start or many, and return them as theta."""

    @classmethod
    @abstractmethod
    def unpack(cls, theta: Floats) -> Any:
        """The user's view of a theta, with or without its axis of starts."""

    @abstractmethod
    def random_starts(self, random: np.random.Generator, starts: int) -> Floats: ...

    @abstractmethod
    def locations(self) -> Floats:
        """101 evenly spaced places for a component to start, for the axes of a map."""

    @classmethod
    @abstractmethod
    def draw(
        cls, theta: Floats, hidden: Integers, length: int, random: np.random.RandomState
    ) -> Observations:
        """Simulate a row from each of the components `hidden`, `length` draws long where that applies."""

    @abstractmethod
    def least_interval(self, theta: Floats, z: float) -> tuple[Floats, Floats]:
        """Bounds on one theta that would be uncertain even with nothing hidden."""

    def usual_start(self) -> Floats | None:
        """The start to offer on new data, or None where any start suits any data."""
        return None

    def check(self, theta: Floats) -> None:  # noqa: B027 - most families have nothing to add to pack
        """Refuse starts that do not suit this family's options."""

    def units(self, theta: Floats) -> Floats | float:
        """What counts as a change of 1 in each parameter."""
        return 1.0

    def edges(self, theta: Floats) -> Floats:
        """Distances to the edges of the parameter space, which EM leaves only by multiplying them."""
        return theta[WEIGHT]

    def collapsed(self, theta: Floats) -> Flags | None:
        """Which starts have run into an unbounded likelihood; None if plainly none has."""
        return None

    # The same for every family.

    @property
    def cost(self) -> int:
        """The array elements in one iteration of one start: the unit in which work is bounded."""
        return self.components * self.rows

    def holding(self, theta: Floats, base: Floats) -> Floats:
        """Starts `theta`, with the held parameters set to those of the one start `base`."""
        return np.where(self.held[..., None], base[..., None], theta)

    def separations(self, theta: Floats) -> Floats:
        """How far apart each pair of components is, (pairs, starts)."""
        first, second = self._pairs
        units = np.broadcast_to(self.units(theta), theta.shape)[LOCATION:]
        shape = theta[LOCATION:]
        apart = np.abs(shape[:, first] - shape[:, second]) / np.minimum(units[:, first], units[:, second])
        return apart.max(axis=0)

    def exchangeable(self, base: Floats) -> bool:
        """Whether swapping labels leaves the held parameters of the one start `base` as they are."""
        return all(
            not held.any() or (held.all() and np.ptp(values) < 1e-12)
            for held, values in zip(self.held, base, strict=True)
        )

    def ordered(self, theta: Floats) -> Floats:
        """Each start's components by rising location, so that mirror images coincide."""
        if not self.exchangeable(theta[..., 0]):
            return theta
        return np.take_along_axis(theta, np.argsort(theta[LOCATION], axis=0)[None], axis=1)
