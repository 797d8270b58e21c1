"""Two coins written as the book writes them: π, p and q, where theta is [[π, 1 − π], [p, q]]."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from threecoin.model.errors import InputError
from threecoin.model.families.parameters import WEIGHT, Entry, Form, Parameter, Role, as_floats
from threecoin.model.observations import Floats

_PLACES = ((WEIGHT, 0), (1, 0), (1, 1))


class Coins(NamedTuple):
    """Coin A picks B with probability `pi`; B lands heads with `p`, C with `q`. Numbers or arrays."""

    pi: Any
    p: Any
    q: Any


class _TwoCoins(Form):
    def slots(self, width: int) -> dict[str, Any]:
        return dict(zip(self.names, (WEIGHT, *_PLACES[1:]), strict=True))

    def entries(self, components: int, width: int = 1) -> list[Entry]:
        return [Entry(parameter, *place) for parameter, place in zip(self.parameters, _PLACES, strict=True)]

    def length(self, components: int, width: int = 1) -> int:
        return len(_PLACES)

    def pack(self, record: Coins) -> Floats:
        arrays = [as_floats(value, name) for name, value in zip(self.names, record, strict=True)]
        if len({a.shape for a in arrays if a.ndim}) > 1 or any(a.ndim > 1 or not a.size for a in arrays):
            raise InputError("start_shapes")
        for parameter, array in zip(self.parameters, arrays, strict=True):
            parameter.check(array.reshape(-1, 1))
        pi, p, q = np.broadcast_arrays(*map(np.atleast_1d, arrays))
        return np.array([[pi, 1 - pi], [p, q]])

    def unpack(self, theta: Floats) -> Coins:
        values = np.array([theta[place] for place in _PLACES])
        return Coins(*(values.tolist() if values.ndim == 1 else values))

    def from_numbers(self, numbers: Sequence[float], width: int = 1) -> Coins:
        return Coins(*numbers)


TWO_COINS = _TwoCoins(
    Coins, Parameter("pi", Role.WEIGHT, 0, 1), *(Parameter(name, Role.CHANCE, 0, 1) for name in "pq")
)
