"""How to judge groups on one kind of data. The finding asks only this, and never which family it has."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from copy import copy
from typing import Any, NamedTuple, Self

import numpy as np

from threecoin.model.families.parameters import WEIGHT
from threecoin.model.observations import Flags, Floats, Integers, Observations


class Rival(NamedTuple):
    """One population with no groups in it, but with more spread or skew than a single component has."""

    log_likelihood: float  # without the constants that the family leaves out
    free_parameters: int
    tails: Callable[[Any], Floats]  # for each row of some data, the chance of a row so far out


class Pile(NamedTuple):
    """The rows that repeat one value."""

    rows: Integers
    size: int  # observations
    value: float
    column: int = 0


class Check(ABC):
    def __init__(self, data: Any) -> None:
        self.data = data

    def on(self, data: Observations) -> Self:
        """The same check for a part of the data, or for data like them. It keeps their resolution."""
        other = copy(self)
        other.data = data
        return other

    @staticmethod
    @abstractmethod
    def least_interval(family: Any, theta: Floats, z: float) -> tuple[Floats, Floats]:
        """Bounds on one theta that would be uncertain even with nothing hidden."""

    # The fit check.

    @abstractmethod
    def simulate(self, theta: Floats, random: np.random.Generator) -> Observations:
        """As many observations from `theta`, collected and recorded as the data were."""

    @abstractmethod
    def discrepancy(self, theta: Floats) -> float:
        """How far the data lie from what `theta` expects. Simulation says how far is too far."""

    def rival(self) -> Rival | None:
        return None

    def could_show_groups(self) -> bool:
        """Whether enough rows are long enough to show a second group, if there were one."""
        return True

    # What is set aside. By default, nothing.

    def tails(self, theta: Floats) -> Floats:
        """For each row, the chance of one so far out in the group nearest to it. 1 will do above 0.001."""
        return np.ones(len(self.data))

    def loners(self, most: int) -> Flags:
        """Up to `most` rows that lie so far from the rest that they would bend a first fit."""
        return np.zeros(len(self.data), dtype=bool)

    def piles(self) -> list[Pile]:
        """The values that are repeated far more often than their neighbours allow."""
        return []

    def uncapped(self, piles: list[Pile]) -> Observations | None:
        """If piles mark the limits of a scale: the data, with the piles spread beyond as one group would."""
        return None

    # Rounded data.

    def restrain(self, theta: Floats) -> None:  # noqa: B027 - whole numbers need no restraint
        """Keep many thetas from being narrower than the data's resolution, in place."""

    def rounding_bias(self, theta: Floats) -> float:
        """The log-likelihood that each observation gains merely as narrow groups peak on rounded values."""
        return 0.0


def hidden_groups(theta: Floats, size: int, random: np.random.Generator) -> Integers:
    return random.choice(theta.shape[1], size, p=theta[WEIGHT] / theta[WEIGHT].sum())
