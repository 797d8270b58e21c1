"""Tosses of a coin, as heads out of so many."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from threecoin.model.errors import InputError
from threecoin.model.observations.base import (
    Floats,
    Integers,
    Labels,
    Observations,
    as_column,
    as_whole,
)

MAX_TOSSES = 10**9
_TALLY_ROWS = 32_768  # a block that stays in the cache


class Tosses(Observations):
    """A row per observation: `heads` out of `tosses`, which may be one number for all."""

    column_names = ("heads", "tosses")

    def __init__(
        self,
        heads: ArrayLike,
        tosses: ArrayLike,
        count: ArrayLike | None = None,
        *,
        labels: Labels | None = None,
        rows: ArrayLike | None = None,
    ) -> None:
        seen = as_column(heads, "heads")
        lengths = as_whole(as_column(tosses, "tosses", len(seen)), "tosses", 1, MAX_TOSSES)
        self.heads: Integers = np.broadcast_to(as_whole(seen, "heads", 0, MAX_TOSSES), len(seen))
        self.tosses: Integers = np.broadcast_to(lengths, len(seen))
        self.shortest, self.longest = int(lengths.min()), int(lengths.max())
        excess = self.heads > lengths
        if excess.any():
            row = int(excess.argmax())
            raise InputError("heads_exceed_tosses", row=row + 1, h=self.heads[row], m=self.tosses[row])
        super().__init__(len(seen), count, labels, rows)

    @cached_property
    def tally(self) -> tuple[Integers, Integers, Floats]:
        """The distinct (heads, tosses) pairs, and how many observations gave each."""
        width = self.longest + 1
        size = (self.longest - self.shortest + 1) * width
        weights = self.count if self.counted else None

        def keys_of(rows: slice) -> Integers:
            if self.shortest == self.longest:
                return self.heads[rows]
            return (self.tosses[rows] - self.shortest) * width + self.heads[rows]

        if size <= max(4 * len(self), 4096):
            step = max(size, _TALLY_ROWS)
            keys, counts = np.arange(size), np.zeros(size)
            for first in range(0, len(self), step):
                rows = slice(first, first + step)
                counts += np.bincount(keys_of(rows), None if weights is None else weights[rows], size)
        elif weights is None:  # twice as fast as finding each row's position
            keys, repeats = np.unique(keys_of(slice(None)), return_counts=True)
            counts = repeats.astype(float)
        else:
            keys, position = np.unique(keys_of(slice(None)), return_inverse=True)
            counts = np.bincount(position, weights).astype(float)
        seen = counts > 0
        return keys[seen] % width, keys[seen] // width + self.shortest, counts[seen]

    @cached_property
    def totals(self) -> tuple[int, int]:
        """Heads and tosses over all observations."""
        heads, tosses, count = self.tally
        return int(count @ heads), int(count @ tosses)
