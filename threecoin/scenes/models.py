"""The models on offer, and the flat list of numbers in which scenes keep their parameters."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from threecoin.data.typed import parse_tosses, parse_values
from threecoin.model.families.base import Family
from threecoin.model.families.coins import CoinFamily
from threecoin.model.families.gaussians import GaussianFamily
from threecoin.model.observations import Floats, Observations

# π, p, q; or every weight, then every mean, then every variance.
Numbers = tuple[float, ...]


@dataclass(frozen=True)
class Model:
    name: str
    family: type[Family]
    parse: Callable[[str], Observations]
    truth: Numbers  # what a simulation starts out with
    has_tosses: bool  # a row is a trial of several tosses, and there are always two components
    views: tuple[str, ...]  # those that only this model has

    def parameters(self, numbers: Numbers) -> Any:
        fields = self.family.parameters
        return fields(*np.reshape(numbers, (len(fields._fields), -1)))

    def components(self, numbers: Numbers) -> int:
        return 2 if self.has_tosses else len(numbers) // len(self.family.parameters._fields)

    def theta(self, numbers: Numbers) -> Floats:
        return self.family.pack(self.parameters(numbers))[..., 0]

    def numbers(self, theta: Floats) -> Numbers:
        return tuple(np.ravel(self.family.unpack(theta)).tolist())


COINS = Model("coins", CoinFamily, parse_tosses, (0.4, 0.8, 0.3), True, ("ridge", "tosses"))
GAUSSIANS = Model("gaussians", GaussianFamily, parse_values, (0.4, 0.6, 0.0, 4.0, 1.0, 2.0), False, ("k",))

# A story is a way of telling a model: the same engine and numbers in other words and pictures.
STORIES = {"coins": COINS, "bags": COINS, "gaussians": GAUSSIANS}
