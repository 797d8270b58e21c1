"""What was seen: trials of tosses, or measured values. Both are checked once and then read-only."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from threecoin.model.errors import InputError

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]
Labels = Sequence[str] | NDArray[Any]

MAX_ROWS = 5_000_000
MAX_TOSSES = 10**9
MAX_COUNT = 10**9
MAX_MAGNITUDE = 1e100  # squares, and sums of them, must stay finite
_TALLY_ROWS = 32_768  # a block that stays in the cache


def _column(values: ArrayLike, name: str, rows: int | None = None) -> NDArray[Any]:
    """`values` as a numeric column. Given `rows`, one number may stand for them all."""
    try:
        column = np.asarray(values)
        if column.dtype.kind in "cmM" or np.ma.is_masked(values):
            raise TypeError
        if column.dtype.kind not in "biuf":
            column = column.astype(float)
    except (TypeError, ValueError, OverflowError):
        raise InputError("not_numbers", name=name) from None
    if rows is not None and column.ndim == 0:
        return column.reshape(1)
    if column.ndim != 1:
        raise InputError("not_numbers", name=name)
    if rows is not None and len(column) != rows:
        raise InputError("lengths_differ", name=name, length=len(column), rows=rows)
    if len(column) == 0:
        raise InputError("no_rows")
    if len(column) > MAX_ROWS:
        raise InputError("too_many_rows", limit=MAX_ROWS)
    return column


def _whole(column: NDArray[Any], name: str, least: int, most: int) -> Integers:
    in_range = least <= column.min() and column.max() <= most
    if not in_range or (column.dtype.kind == "f" and (column != np.floor(column)).any()):
        row = int(np.argmin((column >= least) & (column <= most) & (column == np.floor(column))))
        raise InputError("not_whole", name=name, row=row + 1, value=column[row], least=least, most=most)
    return column.astype(np.int64)


class Observations:
    """A row per observation, in input order, each seen `count` times.

    `labels` name the rows, and `rows` are their row numbers in the file they came from.
    """

    column_names: tuple[str, ...]
    width = 1  # how many questions or measurements a row has

    def __init__(self, length: int, count: ArrayLike | None, labels: Labels | None, rows: ArrayLike | None):
        counts = _whole(_column(1 if count is None else count, "count", length), "count", 0, MAX_COUNT)
        self.count: Integers = np.broadcast_to(counts, length)
        self.counted = bool((counts != 1).any())
        self.size = int(self.count.sum()) if self.counted else length
        if self.size == 0:
            raise InputError("no_rows")
        if labels is not None and len(labels) != length:
            raise InputError("lengths_differ", name="labels", length=len(labels), rows=length)
        self.labels = labels
        self.rows = None if rows is None else _whole(_column(rows, "rows", length), "rows", 1, MAX_COUNT)

    def __len__(self) -> int:
        return len(self.count)

    def __repr__(self) -> str:
        names = (*self.column_names, "count") if self.counted else self.column_names
        return f"{type(self).__name__}({', '.join(f'{name}={getattr(self, name)}' for name in names)})"

    def row_number(self, index: int) -> int:
        return index + 1 if self.rows is None else int(self.rows[index])


class Tosses(Observations):
    """A row per trial: `heads` out of `tosses`, which may be one number for all."""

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
        seen = _column(heads, "heads")
        lengths = _whole(_column(tosses, "tosses", len(seen)), "tosses", 1, MAX_TOSSES)
        self.heads: Integers = np.broadcast_to(_whole(seen, "heads", 0, MAX_TOSSES), len(seen))
        self.tosses: Integers = np.broadcast_to(lengths, len(seen))
        self.shortest, self.longest = int(lengths.min()), int(lengths.max())
        excess = self.heads > lengths
        if excess.any():
            row = int(excess.argmax())
            raise InputError("heads_exceed_tosses", row=row + 1, h=self.heads[row], m=self.tosses[row])
        super().__init__(len(seen), count, labels, rows)

    @cached_property
    def tally(self) -> tuple[Integers, Integers, Floats]:
        """The distinct (heads, tosses) pairs, and how many trials gave each."""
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
        """Heads and tosses over all trials."""
        heads, tosses, count = self.tally
        return int(count @ heads), int(count @ tosses)


class Values(Observations):
    """A row per measurement."""

    column_names = ("x",)

    def __init__(
        self,
        x: ArrayLike,
        count: ArrayLike | None = None,
        *,
        labels: Labels | None = None,
        rows: ArrayLike | None = None,
    ) -> None:
        self.x: Floats = _column(x, "x").astype(float)
        self.x.flags.writeable = False
        if not (self.x.min() >= -MAX_MAGNITUDE and self.x.max() <= MAX_MAGNITUDE):
            row = int(np.argmin(np.abs(self.x) <= MAX_MAGNITUDE))
            raise InputError("not_finite", row=row + 1, value=self.x[row], limit=MAX_MAGNITUDE)
        super().__init__(len(self.x), count, labels, rows)
        seen = self.count > 0 if self.counted else True
        self.low = float(self.x.min(where=seen, initial=np.inf))
        self.high = float(self.x.max(where=seen, initial=-np.inf))

    @cached_property
    def tally(self) -> tuple[Floats, Floats]:
        """The distinct values in rising order, and how often each was seen."""
        if not self.counted:
            values, counts = np.unique(self.x, return_counts=True)
            return values, counts.astype(float)
        values, position = np.unique(self.x, return_inverse=True)
        totals = np.bincount(position, self.count).astype(float)
        return values[totals > 0], totals[totals > 0]

    @cached_property
    def moments(self) -> tuple[float, float]:
        """The mean and the variance."""
        offset = self.x - self.low
        shift = np.average(offset, weights=self.count)
        return self.low + float(shift), float(np.average((offset - shift) ** 2, weights=self.count))
