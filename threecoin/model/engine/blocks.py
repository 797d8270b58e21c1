"""A slice of the data, laid out so that NumPy's inner loop is long and its arrays fit the cache.

With few rows the starts run along the last axis, (K, rows, starts); with many the rows do,
(K, starts, rows).
"""

from collections.abc import Callable
from functools import cached_property, reduce
from typing import Any, TypeVar

import numpy as np

from threecoin.model.observations import Floats

FEW_ROWS = 48
BLOCK_ROWS = 10_000  # OpenBLAS hands longer dot products to threads, which costs more than it saves
BLOCK_ELEMENTS = 40_000
_FEW_FACTORS = 4  # a product with so thin a matrix takes three times as long as its dot products
_FEW_COMPONENTS = 5  # and with so few of these, up to twice as long as one product for each
_UNTHREADED = 520_000  # multiplications. Beyond, OpenBLAS waits for threads that a busy server cannot spare
_ONES = np.ones(BLOCK_ROWS)

Derived = TypeVar("Derived")


def combinations_of(table: Floats, coefficients: Floats) -> Floats:
    """(n, rows), from a table of (columns, rows) and coefficients of (n, columns)."""
    if len(coefficients) <= _FEW_COMPONENTS:
        return np.vecmat(coefficients, table)
    result = np.empty((len(coefficients), table.shape[1]))
    for rows in _pieces(table, len(coefficients)):
        np.matmul(coefficients, table[:, rows], out=result[:, rows])
    return result


def sums_of(table: Floats, terms: Floats) -> Floats:
    """(columns, n), from a table of (columns, rows) and terms of (n, rows) to weigh its rows by."""
    if len(terms) <= _FEW_COMPONENTS:
        return np.matvec(table, terms).T
    return reduce(np.add, (table[:, rows] @ terms[:, rows].T for rows in _pieces(table, len(terms))))


def _pieces(table: Floats, n: int) -> list[slice]:
    length = max(_UNTHREADED // (n * len(table)), 1)
    return [slice(first, first + length) for first in range(0, table.shape[1], length)]


class Block:
    entropy: Floats | float = 0.0  # of each row's blank cells, under each component. See `Family.completed`

    def __init__(
        self,
        table: Floats,
        count: Floats | None = None,
        starts_last: bool = False,
        centre: Floats | None = None,
    ) -> None:
        """`table` is (columns, rows). `count` is (rows,), (starts, rows), or None for once each."""
        self.table, self.count, self.starts_last = table, count, starts_last
        self.centre = centre  # see `Family.middle`
        self.columns = table[..., None] if starts_last else table
        self._ones = _ONES[:length] if (length := table.shape[1]) <= BLOCK_ROWS else np.ones(length)
        # A count per row can go into the factors once. A count per start must multiply the terms.
        self._row_count = count if count is not None and count.ndim == 1 else None
        self._start_count = None
        self._derived: dict[Any, Any] = {}
        if count is not None and count.ndim == 2:
            self._start_count = np.ascontiguousarray(count.T) if starts_last else count

    def derived(self, work_out: Callable[["Block"], Derived]) -> Derived:
        """What a family works out from these rows alone, kept for every iteration that passes over them."""
        if work_out not in self._derived:
            self._derived[work_out] = work_out(self)
        return self._derived[work_out]

    def for_each_row(self, per_start: Floats) -> Floats:
        """Give an array whose last axis is the start an axis for the rows."""
        return per_start[..., None, :] if self.starts_last else per_start[..., None]

    def combined(self, coefficients: Floats) -> Floats:
        """For each row, the sum of its columns, each times its coefficient of (columns, K, starts)."""
        if self.starts_last:
            return self.table.T @ coefficients.swapaxes(0, 1)
        flat = coefficients.reshape(len(coefficients), -1)
        return combinations_of(self.table, flat.T.copy()).reshape(*coefficients.shape[1:], -1)

    def counted(self, factors: Floats) -> Floats:
        """(factors, rows), ready for `totals`."""
        return factors if self._row_count is None else factors * self._row_count

    def weighed(self, terms: Floats) -> Floats:
        """(K, starts, rows): the terms, each times how often its row was seen."""
        terms = terms.swapaxes(1, 2) if self.starts_last else terms
        return terms if self.count is None else terms * self.count

    def totals(self, terms: Floats, factors: Floats) -> Floats:
        """(factors, K, starts): the sums over the rows of terms × each factor."""
        if self._start_count is not None:
            terms = terms * self._start_count
        if self.starts_last:
            return (factors @ terms).swapaxes(0, 1)
        if len(factors) <= _FEW_FACTORS:
            return np.vecdot(terms, factors[:, None, None])
        return sums_of(factors, terms.reshape(-1, terms.shape[-1])).reshape(-1, *terms.shape[:-1])

    def total(self, terms: Floats) -> Floats:
        """The sum over the rows. The last axis of the result is the start."""
        if self._start_count is not None:
            terms = terms * self._start_count
        count = self._ones if self._row_count is None else self._row_count
        return count @ terms if self.starts_last else terms @ count

    @cached_property
    def plain(self) -> Floats:
        """The factors 1 and each column."""
        return self.counted(np.array([self._ones, *self.table]))
