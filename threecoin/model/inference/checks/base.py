"""How to judge groups on one kind of data. The finding asks only this, and never which family it has."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from copy import copy
from typing import Any, NamedTuple, Self

import numpy as np

from threecoin.model.families.base import Family
from threecoin.model.families.parameters import WEIGHT
from threecoin.model.inference.covariances import Covariance
from threecoin.model.inference.valleys import Normals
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
    has_strays = True

    def __init__(self, data: Any) -> None:
        self.data = data
        self.fitted = data  # which says how sure a theta is, whatever rows are then held against it

    def on(self, data: Observations) -> Self:
        """The same check for a part of the data, or for data like them. It keeps their resolution."""
        other = copy(self)
        other.data = data
        return other

    @staticmethod
    @abstractmethod
    def least_interval(family: Any, theta: Floats, z: float) -> tuple[Floats, Floats]:
        """Bounds on one theta that would be uncertain even with nothing hidden."""

    # The search. By default the family's own starts will do.

    def covariances(self, family: Family) -> list[Covariance]:
        """The constraints that BIC chooses among. The first is the easiest to search."""
        return [Covariance()]

    def split_starts(self, family: Family, theta: Floats) -> Floats:
        """Starts with one more component than the fit `theta`."""
        return np.zeros((len(theta), family.components + 1, 0))

    def whitened_starts(self, family: Family, starts: int, random: np.random.Generator) -> Floats:
        return np.zeros((*family.held.shape, 0))

    # From components to groups.

    @abstractmethod
    def as_normals(self, theta: Floats) -> Normals:
        """The components, in coordinates in which they are about normal."""

    @abstractmethod
    def coordinates(
        self, theta: Floats, hidden: Integers, random: np.random.Generator
    ) -> tuple[Floats, Floats]:
        """The rows there, and the size of what rounds to each, as (rows, D).

        A blank is drawn from the row's `hidden` component.
        """

    def completed(self, theta: Floats, hidden: Integers, random: np.random.Generator) -> Self:
        """The check on data whose blanks are drawn likewise, if its rival needs whole rows."""
        return self

    def kinds(self, theta: Floats) -> Integers:
        """A label for each component, the same for any that are too alike to be groups."""
        return np.arange(theta.shape[1])

    def joined(self, theta: Floats, labels: Integers) -> Floats:
        """For one theta or many: the parameters of each group, whose components share a label."""
        members = np.eye(labels.max() + 1)[labels]
        weights = np.einsum("k...,kg->g...", theta[WEIGHT], members)
        shares = (theta[WEIGHT] + 1e-300) / (weights + 1e-300)[labels]
        return np.concatenate([weights[None], np.einsum("sk...,kg->sg...", theta[1:] * shares, members)])

    def redundant(self, theta: Floats, labels: Integers) -> tuple[int, ...]:
        """Two questions that repeat each other, or a column that follows from the others."""
        return ()

    # The fit check.

    @abstractmethod
    def simulate(self, theta: Floats, random: np.random.Generator) -> Observations:
        """As many observations from `theta`, collected and recorded as the data were."""

    @abstractmethod
    def discrepancy(self, theta: Floats) -> float:
        """How far the data lie from what `theta` expects. Simulation says how far is too far."""

    def discrepancies(self, theta: Floats) -> dict[tuple[int, ...], float]:
        """The same in parts, under the columns that each concerns."""
        return {(): self.discrepancy(theta)}

    def missing_zeros(self, theta: Floats) -> float:
        """If the data are counts with no zeros: how many `theta` expects."""
        return 0.0

    def restricted(self, theta: Floats) -> tuple[float, int] | None:
        """The log-likelihood and the free parameters of the same components in a simpler form, if any."""
        return None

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

    def side_of_scale(self, pile: Pile) -> int:
        """1 for a pile just above all these data, -1 for one just below, and otherwise 0."""
        return 0

    def uncapped(self, piles: list[Pile]) -> Observations | None:
        """If piles mark the limits of a scale: the data, with the piles spread beyond as one group would."""
        return None

    # Rounded data.

    def restrain(self, theta: Floats) -> None:  # noqa: B027 - whole numbers need no restraint
        """Keep many thetas from being narrower than the data's resolution, in place."""

    def too_narrow(self, theta: Floats) -> Integers:
        """The components that are narrower than that in some column."""
        return np.zeros(0, np.int64)

    def rounding_bias(self, theta: Floats) -> float:
        """The log-likelihood that each observation gains merely as narrow groups peak on rounded values."""
        return 0.0


def best_rival(observations: int, *rivals: Rival) -> Rival:
    """By BIC."""
    return max(rivals, key=lambda r: r.log_likelihood - np.log(observations) / 2 * r.free_parameters)


def hidden_groups(theta: Floats, size: int, random: np.random.Generator) -> Integers:
    return random.choice(theta.shape[1], size, p=theta[WEIGHT] / theta[WEIGHT].sum())
