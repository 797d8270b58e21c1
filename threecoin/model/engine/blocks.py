"""A slice of the data, laid out so that NumPy's inner loop is long and its arrays fit the cache.

With few rows the starts run along the last axis, (K, rows, starts); with many the rows do,
(K, starts, rows). The layout depends on the data alone and every sum runs in a fixed order, so a
start's arithmetic is the same to the last bit whether it runs alone or in a batch.
"""

from collections.abc import Iterable

import numpy as np

from threecoin.model.observations import Floats

FEW_ROWS = 48
BLOCK_ROWS = 10_000  # OpenBLAS hands longer dot products to threads, which costs more than it saves
BLOCK_ELEMENTS = 40_000

_ONES = np.ones(BLOCK_ROWS)


class Block:
    def __init__(self, columns: Iterable[Floats], count: Floats | None, starts_last: bool = False) -> None:
        """`columns` are (rows,). `count` is (rows,), (starts, rows), or None for once each."""
        self.starts_last = starts_last
        self.columns = [column[:, None] if starts_last else column for column in columns]
        self.count = count
        if starts_last and count is not None:
            self.count = np.ascontiguousarray(np.atleast_2d(count).T)

    def spread(self, per_start: Floats) -> Floats:
        """Give an array whose last axis is the start an axis for the rows."""
        return per_start[..., None, :] if self.starts_last else per_start[..., None]

    def total(self, terms: Floats, factor: Floats | None = None) -> Floats:
        """The sum of terms × factor over the rows. The last axis of the result is the start."""
        if not self.starts_last:
            if factor is None:
                factor = (
                    _ONES[: terms.shape[-1]] if terms.shape[-1] <= BLOCK_ROWS else np.ones(terms.shape[-1])
                )
            return np.vecdot(terms, factor)
        starts = terms.shape[-1]
        if starts == 1:
            terms = terms.repeat(2, -1)  # or NumPy would add a lone start's rows in another order
        sums = np.add.reduce(terms, -2) if factor is None else np.einsum("...rs,...rs->...s", terms, factor)
        return sums[..., :starts]
