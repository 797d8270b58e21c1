"""The three-coin model's log-likelihood, Q and lower bound as curves in p, with π and q kept still."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from threecoin.model.engine.blocks import Block
from threecoin.model.explain.updates import update_of
from threecoin.model.families.base import Family
from threecoin.model.families.coins import CHANCE
from threecoin.model.observations import Floats


@dataclass(frozen=True)
class AlongP:
    """For a few observations, and values of p strictly between 0 and 1: one, or an array of them."""

    family: Family
    theta: Floats

    def log_joints(self, p: ArrayLike) -> Floats:
        """(..., rows, 2): log P(observation, coin)."""
        thetas = np.repeat(self.theta[..., None], np.size(p), axis=-1)
        thetas[CHANCE, 0] = p
        logs = self.family.log_joint(thetas, Block(self.family.input_columns(slice(None))))
        return np.moveaxis(logs, 0, -1).reshape(*np.shape(p), -1, 2)

    def log_likelihood(self, p: ArrayLike) -> Floats:
        return np.logaddexp.reduce(self.log_joints(p), axis=-1).sum(axis=-1)

    def responsibilities(self, p: float) -> Floats:
        logs = self.log_joints(p)
        return np.exp(logs - np.logaddexp.reduce(logs, axis=-1, keepdims=True))

    def q(self, p: ArrayLike, mu: Floats) -> Floats:
        """With responsibilities of 0 and 1, it is the log-likelihood of the complete data."""
        return (mu * self.log_joints(p)).sum(axis=(-2, -1))

    def bound(self, p: ArrayLike, mu: Floats) -> Floats:
        return self.q(p, mu) - (mu * np.log(mu)).sum()

    def expected(self, mu: Floats) -> tuple[float, float]:
        """Coin B's expected heads and tosses."""
        heads, tosses = update_of(self.family, self.theta, CHANCE, 0).terms(slice(None), mu).sum(axis=1)
        return heads, tosses

    def top(self, mu: Floats) -> float:
        """Where Q and the bound are highest: the M-step's p."""
        heads, tosses = self.expected(mu)
        return heads / tosses
