"""The three-coin model (Li Hang, Statistical Learning Methods, 9.1), for K coins and m tosses each.

Here theta is [π, p]: each coin's chance of being picked, and its chance of heads. The book's two coins
B and C have π and 1 − π, p and q. An observation has h heads and t tails.
"""

from functools import cached_property, lru_cache
from typing import Any, NamedTuple, Self
from weakref import WeakKeyDictionary

import numpy as np

from threecoin.model.condense.tosses import condense_tosses
from threecoin.model.engine.blocks import Block
from threecoin.model.engine.logs import log, log_one_minus
from threecoin.model.engine.sums import Sums
from threecoin.model.families.base import Family, rounded
from threecoin.model.families.parameters import WEIGHTS, Form, Parameter, Role
from threecoin.model.families.two_coins import TWO_COINS
from threecoin.model.observations import Floats, Integers, Observations, Tosses

CHANCE = 1
_FEWEST_SEEDS, _MOST_SEEDS = 60, 1_000
_RARE = 0.05

# Each update of a drag makes several families on the same data, and each draws an axis.
_highest_chances: WeakKeyDictionary[Observations, float] = WeakKeyDictionary()


@lru_cache(maxsize=32)
def _grid_up_to(highest: float) -> Floats:
    # EM can never leave exactly 0 or 1, so the outermost cells start just inside.
    return rounded(highest * (np.arange(101) / 100).clip(0.001, 0.999), highest / 100)


class Binomials(NamedTuple):
    """A weight and a chance of heads per coin. For many starts, the first axis is the start."""

    weights: Any
    chances: Any


class CoinFamily(Family):
    def log_joint(self, theta: Floats, rows: Block) -> Floats:
        """log of π·pʰ·(1 − p)ᵗ for each coin: the terms of (9.1)."""
        pi, p = rows.for_each_row(theta)
        h, t = rows.columns
        return log(pi) + h * log(p) + t * log_one_minus(p)

    def m_step(self, sums: Sums, theta: Floats) -> Floats:
        heads, tails = sums.totals  # Σμh and Σμt
        pi = sums.size / sums.n  # (9.6)
        p = heads / (heads + tails)  # (9.7), and (9.8) for the other coin
        return np.array([pi, p])

    @classmethod
    def draw(cls, theta: Floats, hidden: Integers, length: int, random: np.random.RandomState) -> Tosses:
        return Tosses(random.binomial(length, theta[CHANCE, hidden]), length)

    @classmethod
    def spaced(cls, components: int, width: int | None = None) -> Floats:
        return np.array(
            [np.full(components, 1 / components), ((np.arange(components) + 0.5) / components).round(2)]
        )

    # The description, and the data.

    observations = Tosses
    forms = (Form(Binomials, WEIGHTS, Parameter("chances", Role.CHANCE, 0, 1)), TWO_COINS)
    scale_free = True
    data: Tosses
    count: Floats

    @classmethod
    def form_for(cls, components: int, data: Observations | None = None) -> Form:
        return TWO_COINS if components == 2 else cls.forms[0]

    def bind(self) -> None:
        heads, tosses, self.count = self.data.tally
        self._table = np.array([heads, tosses - heads], dtype=float)
        self.rows = len(heads)
        self._longest = int(tosses.max())
        self.underdetermined = self.free_parameters > self._longest

    def columns(self, rows: slice) -> Floats:
        return self._table[:, rows]

    def input_columns(self, rows: slice) -> Floats:
        heads = self.data.heads[rows]
        return np.array([heads, self.data.tosses[rows] - heads], dtype=float)

    def condensed(self) -> Self:
        return self.on_condensed(condense_tosses(self.data))

    # Starts, and the parameter space.

    @cached_property
    def _seeds(self) -> tuple[Floats, Floats]:
        """Chances that the observations make likely. Long ones count for more, as their rates are surer."""
        random, size = np.random.default_rng(0), np.clip(self.rows, _FEWEST_SEEDS, _MOST_SEEDS)
        share = self.count * self._table.sum(axis=0)
        if self.rows > size:
            observations, share = random.choice(self.rows, size, p=share / share.sum()), np.ones(size)
        else:
            observations = np.tile(np.arange(self.rows), -(-size // self.rows))
            share = share[observations]
        chances = random.beta(*(self._table[:, observations] + 0.5))
        order = np.argsort(chances)
        return chances[order, None], share[order] / share.sum()

    def seeds(self) -> tuple[Floats, Floats]:
        return self._seeds

    def start_at(self, seeds: Floats, random: np.random.Generator | None) -> Floats:
        chances = seeds[..., 0]
        if (
            random is not None
        ):  # with long observations a coin far from all of them gets none, so only half go anywhere
            anywhere = self.highest_chance * random.uniform(0.02, 0.98, chances.shape)
            chances = np.where(random.random(chances.shape[-1]) < 0.5, anywhere, chances)
        return chances[None]

    @cached_property
    def highest_chance(self) -> float:
        """The highest chance worth showing: 1, unless heads are rare."""
        if self.data not in _highest_chances:
            chances, share = self._seeds
            highest = float(chances[np.searchsorted(share.cumsum(), 0.99), 0])
            _highest_chances[self.data] = 1.0 if highest > _RARE else float(f"{1.5 * highest:.0e}")
        return _highest_chances[self.data]

    def location_grid(self) -> Floats:
        return _grid_up_to(self.highest_chance).copy()

    def suits(self, theta: Floats) -> bool:
        return bool(theta[CHANCE].max() <= self.highest_chance)

    def units(self, theta: Floats) -> Floats:
        """A rare chance is measured against itself, as far as the longest observation can tell it from 0."""
        units = np.ones(theta.shape)
        if self._longest > 10:
            p = theta[CHANCE]
            units[CHANCE] = np.minimum(4 * np.minimum(p, 1 - p) + 10 / self._longest, 1)
        return units

    def edges(self, theta: Floats) -> Floats:
        return np.concatenate([*theta, 1 - theta[CHANCE]])
