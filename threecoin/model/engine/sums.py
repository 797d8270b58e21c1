"""The responsibility-weighted sums that an M-step needs, taken block by block. Each is (K, starts)."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from threecoin.model.engine.blocks import Block
from threecoin.model.observations import Floats

TINY = 1e-300  # a component with no more of the data than this is unused
_MOST_CANCELLED = 0.999


class Sums:
    """Σμ, and Σμy for each column y of the data."""

    rounding: float = 8 * np.finfo(float).eps  # the relative error that they leave in a parameter

    def __init__(self, table: Floats) -> None:
        self.table, self.size = table, table[0]

    @classmethod
    def of(cls, mu: Floats, rows: Block) -> Self:
        return cls(rows.totals(mu, rows.plain))

    @classmethod
    def merged(cls, parts: Sequence[Self]) -> Self:
        return parts[0] if len(parts) == 1 else cls(np.sum([part.table for part in parts], axis=0))

    @property
    def n(self) -> Floats:
        """The number of observations."""
        return self.size.sum(axis=0)

    @property
    def totals(self) -> Floats:
        return self.table[1:]


class Moments(Sums):
    """For one column y: Σγ, Σγd and Σγd² for the distances d from an anchor, and the anchor.

    Sums of y and y² would cancel away the spread of a tight group far from zero.
    """

    rounding = 1e-12

    @classmethod
    def of(cls, gamma: Floats, rows: Block) -> Self:
        centre, powers = rows.powers
        table = np.empty((4, len(gamma), gamma.shape[-1 if rows.starts_last else 1]))
        table[:3], table[3] = rows.totals(gamma, powers), centre
        size, first, second, anchor = table
        if (first * (first / size) > _MOST_CANCELLED * second).any():
            # Some component is narrow for its distance from the centre, so each takes its own anchor.
            anchor[:] = rows.totals(gamma, rows.plain)[1] / np.maximum(size, TINY)
            distance = rows.columns[0] - rows.spread(anchor)
            moment = gamma * distance
            first[:], second[:] = rows.total(moment), rows.total(moment * distance)
        return cls(table)

    @classmethod
    def merged(cls, parts: Sequence[Self]) -> Self:
        if len(parts) == 1:
            return parts[0]
        size, first, second, anchor = np.stack([part.table for part in parts], axis=-1)
        common = (size * anchor + first).sum(-1) / np.maximum(size.sum(-1), TINY)
        shift = anchor - common[..., None]
        moved = first + size * shift
        return cls(
            np.array([size.sum(-1), moved.sum(-1), (second + shift * (first + moved)).sum(-1), common])
        )

    @property
    def mean(self) -> Floats:
        """Σγy / Σγ."""
        return self.table[3] + self.table[1] / np.maximum(self.size, TINY)

    def squares_about(self, mu: Floats) -> Floats:
        """Σγ(y − μ)²."""
        size, first, second, anchor = self.table
        shift = first / np.maximum(size, TINY)
        return second - first * shift + size * (anchor + shift - mu) ** 2
