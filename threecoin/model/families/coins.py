"""The three-coin model (Li Hang, Statistical Learning Methods, chapter 9), for m tosses per trial.

Here theta is [[π, 1 − π], [p, q]]: a weight and a chance of heads for each of coins B and C.
"""

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np

from threecoin.model.engine.blocks import Block
from threecoin.model.errors import InputError
from threecoin.model.families.base import (
    LOCATION,
    LOG_ZERO,
    WEIGHT,
    Family,
    Single,
    as_floats,
    log,
    over_components,
    wilson,
)
from threecoin.model.observations import Floats, Integers, Tosses


class Coins(NamedTuple):
    """Coin A picks B with probability `pi`; B lands heads with `p`, C with `q`. Numbers or arrays."""

    pi: Any
    p: Any
    q: Any


class CoinFamily(Family):
    observations = Tosses
    parameters = Coins
    fields = 2
    fixed_components = 2
    holdable: ClassVar[dict[str, Any]] = {"pi": WEIGHT, "p": (LOCATION, 0), "q": (LOCATION, 1)}
    data: Tosses
    count: Floats

    def __init__(
        self, data: Tosses, components: int = 2, hold: Iterable[str] = (), shared_variance: bool = False
    ) -> None:
        if shared_variance:
            raise InputError("gaussian_option")
        super().__init__(data, components, hold, shared_variance)
        heads, tosses, self.count = data.tally
        self.heads, self.tails = heads.astype(float), (tosses - heads).astype(float)
        self.rows = len(heads)
        self.free_parameters = 2 * components - 1 - len(set(self.hold))
        self.underdetermined = self.free_parameters > tosses.max()

    def log_joint(self, theta: Floats, block: Block) -> Floats:
        """log of π·p^h·(1−p)^t for coin B, and of (1−π)·q^h·(1−q)^t for coin C."""
        weight, chance = block.spread(theta)
        heads, tails = block.columns
        log_joint = heads * log(chance)
        log_joint += tails * np.maximum(np.log1p(-chance), LOG_ZERO)
        log_joint += log(weight)
        return log_joint

    def summarise(self, responsibility: Floats, block: Block) -> Floats:
        """The trials, heads and tails credited to each coin: Σμ, Σμh and Σμt."""
        return np.array([block.total(responsibility, column) for column in (None, *block.columns)])

    def m_step(self, summaries: Sequence[Floats], theta: Floats) -> Floats:
        """π = Σμ / n, p = Σμh / Σμm, and q likewise with 1 − μ."""
        trials, heads, tails = sum(summaries[1:], summaries[0])
        tosses = heads + tails
        weight = trials / over_components(trials)
        chance = np.where(tosses > 0, heads / tosses, theta[LOCATION])  # an unused coin keeps its value
        return np.array([weight, chance])

    def columns(self, rows: slice) -> list[Floats]:
        return [self.heads[rows], self.tails[rows]]

    def input_columns(self, rows: slice) -> list[Floats]:
        heads = self.data.heads[rows].astype(float)
        return [heads, self.data.tosses[rows] - heads]

    def single(self) -> Single:
        heads, tosses = self.data.totals
        return Single(sum(n * float(np.log(n / tosses)) for n in (heads, tosses - heads) if n), 1)

    @classmethod
    def pack(cls, parameters: Coins) -> Floats:
        arrays = [as_floats(value, name) for name, value in parameters._asdict().items()]
        if len({array.shape for array in arrays if array.ndim}) > 1 or any(a.ndim > 1 for a in arrays):
            raise InputError("start_shapes")
        for name, array in zip(Coins._fields, arrays, strict=True):
            outside = array[~((array >= 0) & (array <= 1))]
            if outside.size:
                raise InputError("not_probability", name=name, value=outside[0])
        pi, p, q = np.broadcast_arrays(*map(np.atleast_1d, arrays))
        return np.array([[pi, 1 - pi], [p, q]])

    @classmethod
    def unpack(cls, theta: Floats) -> Coins:
        values = np.array([theta[WEIGHT, 0], *theta[LOCATION]])
        return Coins(*(values.tolist() if values.ndim == 1 else values))

    def random_starts(self, random: np.random.Generator, starts: int) -> Floats:
        pi, p, q = random.uniform(0.02, 0.98, (3, starts))
        # With long trials a coin far from every trial gets none, so half the starts begin among them.
        trial = random.integers(self.rows, size=(2, starts // 2))
        p[: starts // 2], q[: starts // 2] = random.beta(self.heads[trial] + 1, self.tails[trial] + 1)
        return self.pack(Coins(pi, p, q))

    @classmethod
    def draw(cls, theta: Floats, hidden: Integers, length: int, random: np.random.RandomState) -> Tosses:
        return Tosses(random.binomial(length, theta[LOCATION, hidden]), length)

    def locations(self) -> Floats:
        # EM can never leave exactly 0 or 1, so the outermost cells start just inside.
        return (np.arange(101) / 100).clip(0.001, 0.999)

    def edges(self, theta: Floats) -> Floats:
        return np.concatenate([*theta, 1 - theta[LOCATION]])

    def least_interval(self, theta: Floats, z: float) -> tuple[Floats, Floats]:
        return wilson(theta, np.array([[self.data.size] * 2, theta[WEIGHT] * self.data.totals[1]]), z)
