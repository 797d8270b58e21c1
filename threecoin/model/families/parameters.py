"""A description of a family's parameters. Checks, holds, links, the sidebar and exports follow from it.

Inside the model, parameters are one array `theta` of shape (slots, K, starts). Slot 0 holds the
mixing weights. A number takes one slot, a vector one per column of the data, and a matrix their square.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import accumulate, count, product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from threecoin.model.errors import InputError
from threecoin.model.families.ellipsoids import least_eigenvalue
from threecoin.model.observations import Floats

MAX_COMPONENTS = 10
WEIGHT = 0
SHAPE = slice(1, None)  # all that makes one component differ from another

Numbers = tuple[float, ...]  # one start, flat, in the order of `Form.entries`


class Role(Enum):
    """What a parameter measures, which says how a finding tells it."""

    WEIGHT = auto()
    CHANCE = auto()  # the probability of an outcome
    RATE = auto()  # the expected number of events
    MEAN = auto()
    VARIANCE = auto()  # or a matrix of covariances


@dataclass(frozen=True)
class Parameter:
    name: str  # its field in the user's named tuple, and what `hold` calls it
    role: Role
    low: float
    high: float
    rank: int = 0  # each component has a number (0), a vector (1) or a matrix (2)
    shareable: bool = False  # whether `shared_variance` makes it the same for all components

    def check(self, values: Floats) -> None:
        """`values` are (starts, K, …)."""
        valid = (values >= self.low) & (values <= self.high)
        if not valid.all():
            component = int(np.argwhere(~valid)[0, 1]) + 1
            raise InputError(f"bad_{self.name}", component=component, value=values[~valid][0])


class Covariances(Parameter):
    """A matrix that must be symmetric and positive definite."""

    def check(self, values: Floats) -> None:
        super().check(values)
        variances = values.diagonal(0, -2, -1)
        Parameter("variances", Role.VARIANCE, 1 / self.high, self.high).check(variances)
        deviations = np.sqrt(variances)[..., None]
        symmetric = (np.abs(values - values.mT) <= 1e-10 * deviations * deviations.mT).all(axis=(-2, -1))
        for fault, valid in (
            ("asymmetric", symmetric),
            ("not_positive_definite", least_eigenvalue(values) > 1e-14),
        ):
            if not valid.all():
                raise InputError(fault, component=int(np.argwhere(~valid)[0, 1]) + 1)


WEIGHTS = Parameter("weights", Role.WEIGHT, 0, 1)


class Entry(NamedTuple):
    """One number of a start."""

    parameter: Parameter
    slot: int
    component: int
    columns: tuple[int, ...] = ()  # its place within a vector or matrix
    answer: int | None = None  # whose chance it is, where a question has several

    def is_alike(self, other: "Entry") -> bool:
        """Whether they are the same number of their components, a matrix being symmetric."""
        same_place = sorted(self.columns) == sorted(other.columns) and self.answer == other.answer
        return self.parameter is other.parameter and same_place


class Form:
    """A way of writing parameters down: as the named tuple `record`, or as a flat list of numbers."""

    def __init__(self, record: Any, *parameters: Parameter) -> None:
        self.record, self.parameters = record, parameters
        self.names = tuple(parameter.name for parameter in parameters)
        self.shareable = any(parameter.shareable for parameter in parameters)

    def slots(self, width: int) -> dict[str, Any]:
        """Each parameter's place in theta, for data with `width` columns."""
        ends = list(accumulate(width**parameter.rank for parameter in self.parameters))
        return dict(zip(self.names, map(slice, [0, *ends], ends), strict=False))

    def entries(self, components: int, width: int = 1) -> list[Entry]:
        slots = self.slots(width)
        return [
            Entry(parameter, slots[parameter.name].start + offset, k, columns)
            for parameter in self.parameters
            for k in range(components)
            for offset, columns in enumerate(product(range(width), repeat=parameter.rank))
        ]

    def length(self, components: int, width: int = 1) -> int:
        """How many numbers a start has."""
        return components * sum(width**parameter.rank for parameter in self.parameters)

    def pack(self, record: Any) -> Floats:
        """Check a user's parameters, for one start or many, and return them as theta."""
        arrays = [as_floats(value, name) for name, value in zip(self.names, record, strict=True)]
        pairs = list(zip(self.parameters, arrays, strict=True))
        sizes = {array.shape[-1 - p.rank] for p, array in pairs if array.ndim > p.rank} or {1}
        widths = {n for p, array in pairs for n in array.shape[array.ndim - p.rank :]} or {1}
        starts = {len(array) for p, array in pairs if array.ndim == p.rank + 2} - {1} or {1}
        misshapen = any(not p.rank <= array.ndim <= p.rank + 2 for p, array in pairs)
        if misshapen or len(sizes) + len(widths) + len(starts) > 3 or 0 in sizes | widths | starts:
            raise InputError("start_shapes")
        each, fields = (*starts, *sizes), []
        for parameter, array in pairs:
            values = np.broadcast_to(array, (*each, *(*widths,) * parameter.rank))
            parameter.check(values)
            fields.append(values.reshape(*each, -1))
        theta = np.ascontiguousarray(np.concatenate(fields, axis=-1).T)
        totals = theta[WEIGHT].sum(axis=0)
        if (np.abs(totals - 1) > 1.001e-5).any():
            raise InputError("weights_sum", total=totals[np.abs(totals - 1).argmax()])
        theta[WEIGHT] /= np.where(np.abs(totals - 1) > 1e-14, totals, 1)
        return theta

    def covering(self, data: Any, record: Any) -> Any:
        """The data, described widely enough for a user's parameters."""
        return data

    def unpack(self, theta: Floats) -> Any:
        """The user's view of a theta, with or without its axis of starts."""
        width = next(width for width in count(1) if self.length(1, width) >= len(theta))
        fields = (theta[slots].T for slots in self.slots(width).values())
        return self.record(
            *(
                field.reshape(*field.shape[:-1], *(width,) * parameter.rank).copy()
                for parameter, field in zip(self.parameters, fields, strict=True)
            )
        )

    def numbers(self, theta: Floats) -> Numbers:
        return tuple(np.concatenate([np.ravel(field) for field in self.unpack(theta)]).tolist())

    def from_numbers(self, numbers: Sequence[float], width: int = 1) -> Any:
        """The named tuple, not yet checked."""
        k = len(numbers) // self.length(1, width)
        fields = np.split(np.array(numbers), [k * slots.stop for slots in self.slots(width).values()][:-1])
        return self.record(
            *(f.reshape(k, *(width,) * p.rank) for p, f in zip(self.parameters, fields, strict=True))
        )


def as_floats(value: ArrayLike, name: str) -> Floats:
    try:
        return np.asarray(value, dtype=float)
    except (TypeError, ValueError):
        raise InputError("start_not_numbers", name=name) from None
