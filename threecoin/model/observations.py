"""What was seen: tosses, values, counts, answers or points. Each is checked once and then read-only."""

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
MAX_QUESTIONS = 100
MAX_COLUMNS = 10
MAX_MAGNITUDE = 1e100  # squares, and sums of them, must stay finite
_TALLY_ROWS = 32_768  # a block that stays in the cache
_QUESTIONS_PER_KEY = 24  # MAX_ROWS × 3²⁴ fits in 63 bits
NO, YES, BLANK = range(3)


def _numeric(values: ArrayLike, name: str, refusal: str) -> NDArray[Any]:
    try:
        array = np.asarray(values)
        if array.dtype.kind in "cmM" or np.ma.is_masked(values):
            raise TypeError
        return array if array.dtype.kind in "biuf" else array.astype(float)
    except (TypeError, ValueError, OverflowError):
        raise InputError(refusal, name=name) from None


def _column(values: ArrayLike, name: str, rows: int | None = None) -> NDArray[Any]:
    """`values` as a numeric column. Given `rows`, one number may stand for them all."""
    column = _numeric(values, name, "not_numbers")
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


def _table(values: ArrayLike, name: str, fewest: int, most: int) -> NDArray[Any]:
    """`values` as a numeric array of (rows, columns)."""
    table = _numeric(values, name, "not_rows_and_columns")
    if table.shape[:1] == (0,):
        raise InputError("no_rows")
    if table.ndim != 2:
        raise InputError("not_rows_and_columns", name=name)
    if not fewest <= table.shape[1] <= most:
        raise InputError("table_width", name=name, width=table.shape[1], least=fewest, most=most)
    if len(table) > MAX_ROWS:
        raise InputError("too_many_rows", limit=MAX_ROWS)
    return table


def _distinct(x: NDArray[Any], count: Integers | None) -> tuple[NDArray[Any], Floats]:
    """The distinct values in rising order, and how often each was seen."""
    if count is None:
        values, counts = np.unique(x, return_counts=True)
        return values, counts.astype(float)
    values, position = np.unique(x, return_inverse=True)
    totals = np.bincount(position, count).astype(float)
    return values[totals > 0], totals[totals > 0]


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
    names: tuple[str, ...] | None = None  # of those questions or measurements, if they were given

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

    def column_name(self, index: int) -> str:
        return str(index + 1) if self.names is None else self.names[index]

    def _name_columns(self, width: int, names: Labels | None) -> None:
        self.width, self.names = width, None if names is None else tuple(map(str, names))
        if self.names is not None and len(self.names) != width:
            raise InputError("names_differ", length=len(self.names), width=width)

    def _first_bad(self, table: NDArray[Any], valid: Flags) -> dict[str, Any]:
        """Where the first cell that is not `valid` lies, and what it holds."""
        row, column = divmod(int(valid.argmin()), self.width)
        return {"row": self.row_number(row), "column": self.column_name(column), "value": table[row, column]}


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
        return _distinct(self.x, self.count if self.counted else None)

    @cached_property
    def moments(self) -> tuple[float, float]:
        """The mean and the variance."""
        offset = self.x - self.low
        shift = np.average(offset, weights=self.count)
        return self.low + float(shift), float(np.average((offset - shift) ** 2, weights=self.count))


class Counts(Observations):
    """A row per period or place: how many events it had."""

    column_names = ("x",)

    def __init__(
        self,
        x: ArrayLike,
        count: ArrayLike | None = None,
        *,
        labels: Labels | None = None,
        rows: ArrayLike | None = None,
    ) -> None:
        self.x: Integers = _whole(_column(x, "x"), "x", 0, MAX_COUNT)
        self.x.flags.writeable = False
        super().__init__(len(self.x), count, labels, rows)

    @cached_property
    def tally(self) -> tuple[Integers, Floats]:
        return _distinct(self.x, self.count if self.counted else None)

    @cached_property
    def moments(self) -> tuple[float, float]:
        """The mean and the variance."""
        x, count = self.tally
        mean = float(count @ x) / self.size
        return mean, float(count @ (x - mean) ** 2) / self.size


class Responses(Observations):
    """A row per respondent and a column per question: 1 for yes, 0 for no and NaN for a blank."""

    column_names = ("y",)

    def __init__(
        self,
        y: ArrayLike,
        count: ArrayLike | None = None,
        *,
        names: Labels | None = None,
        labels: Labels | None = None,
        rows: ArrayLike | None = None,
    ) -> None:
        table = _table(y, "y", 1, MAX_QUESTIONS)
        super().__init__(len(table), count, labels, rows)
        self._name_columns(table.shape[1], names)
        valid = (table == 0) | (table == 1) | np.isnan(table)
        if not valid.all():
            raise InputError("not_an_answer", **self._first_bad(table, valid))
        self.y: NDArray[np.float32] = table.astype(np.float32)  # exact, in half the memory
        self.y.flags.writeable = False

    def codes(self, rows: slice = slice(None)) -> NDArray[np.int8]:
        """(questions, rows) of NO, YES and BLANK."""
        return np.fmin(self.y[rows], BLANK).T.astype(np.int8, order="C")

    @cached_property
    def tally(self) -> tuple[NDArray[np.int8], Floats]:
        """The distinct patterns, as `codes`, and how many rows gave each."""
        codes, keys = self.codes(), np.zeros(len(self), dtype=np.int64)
        for first in range(0, self.width, _QUESTIONS_PER_KEY):
            for answers in codes[first : first + _QUESTIONS_PER_KEY]:
                keys *= 3
                keys += answers
            keys = np.unique(keys, return_inverse=True)[1]
        counts = np.bincount(keys, self.count if self.counted else None).astype(float)
        example = np.empty(len(counts), dtype=np.int64)
        example[keys] = np.arange(len(self))
        return codes.take(example[counts > 0], axis=1), counts[counts > 0]

    @cached_property
    def totals(self) -> tuple[Floats, Floats]:
        """For each question, how many said yes and how many answered."""
        patterns, count = self.tally
        yes, no = np.array([np.bincount(answers, count, 3)[[YES, NO]] for answers in patterns]).T
        return yes, yes + no


class Points(Observations):
    """A row per individual and a column per measurement."""

    column_names = ("x",)

    def __init__(
        self,
        x: ArrayLike,
        count: ArrayLike | None = None,
        *,
        names: Labels | None = None,
        labels: Labels | None = None,
        rows: ArrayLike | None = None,
    ) -> None:
        self.x: Floats = _table(x, "x", 2, MAX_COLUMNS).astype(float, order="F")  # EM reads it by column
        self.x.flags.writeable = False
        super().__init__(len(self.x), count, labels, rows)
        self._name_columns(self.x.shape[1], names)
        low, high = self.x.min(axis=0), self.x.max(axis=0)
        if not (low.min() >= -MAX_MAGNITUDE and high.max() <= MAX_MAGNITUDE):
            place = self._first_bad(self.x, np.abs(self.x) <= MAX_MAGNITUDE)
            raise InputError("cell_not_finite", limit=MAX_MAGNITUDE, **place)
        if self.counted:
            seen = self.count[:, None] > 0
            low, high = self.x.min(0, where=seen, initial=np.inf), self.x.max(0, where=seen, initial=-np.inf)
        self.low: Floats = low
        self.high: Floats = high

    @cached_property
    def moments(self) -> tuple[Floats, Floats]:
        """The mean and the covariance."""
        offset = self.x - self.low
        shift = np.average(offset, axis=0, weights=self.count if self.counted else None)
        offset -= shift
        if self.counted:
            offset *= np.sqrt(self.count)[:, None]
        return self.low + shift, offset.T @ offset / self.size
