"""The responsibility-weighted sums that an M-step needs, taken block by block. Each is (K, starts)."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from threecoin.model.engine.blocks import Block
from threecoin.model.observations import Floats

TINY = 1e-300  # a component with no more of the data than this is unused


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
        return np.add.reduce(self.size)

    @property
    def totals(self) -> Floats:
        return self.table[1:]
