"""Points: several measurements to a row."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from threecoin.model.errors import InputError
from threecoin.model.observations.base import (
    MAX_MAGNITUDE,
    Flags,
    Floats,
    Labels,
    Observations,
    as_table,
)

MAX_COLUMNS = 30
_AT_A_TIME = 5_000  # rows, which then stay in the cache


class Points(Observations):
    """A row per individual and a column per measurement. NaN is a blank cell."""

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
        self.x: Floats = as_table(x, "x", 2, MAX_COLUMNS).astype(float, order="F")  # EM reads it by column
        self.x.flags.writeable = False
        super().__init__(len(self.x), count, labels, rows)
        self._name_columns(self.x.shape[1], names)
        low, high = self.x.min(axis=0), self.x.max(axis=0)
        self.incomplete = bool(np.isnan(low).any())
        if not max(-low.min(), high.max()) <= MAX_MAGNITUDE:
            valid = ~(np.abs(self.x) > MAX_MAGNITUDE)
            if not valid.all():
                raise InputError("cell_not_finite", limit=MAX_MAGNITUDE, **self._first_bad(self.x, valid))
        if self.counted or self.incomplete:
            seen = (self.count[:, None] > 0) & ~self.blank
            low, high = self.x.min(0, where=seen, initial=np.inf), self.x.max(0, where=seen, initial=-np.inf)
            low, high = np.where(low <= high, [low, high], 0)
        self.low: Floats = low
        self.high: Floats = high

    @property
    def blank(self) -> Flags:
        """(rows, columns)."""
        return np.isnan(self.x)

    @cached_property
    def together(self) -> Floats:
        """(columns, columns): how many observations have both. The diagonal says how many have each."""
        total = (
            np.zeros((self.width, self.width)) if self.incomplete else np.full((self.width,) * 2, self.size)
        )
        for rows in self._parts() if self.incomplete else ():
            seen = 1.0 - np.isnan(self.x[rows])
            total += seen.T * self.count[rows] @ seen
        return total.astype(float)

    @cached_property
    def moments(self) -> tuple[Floats, Floats]:
        """The mean and the covariance. Blanks leave each column's own, and weaken the correlations."""
        seen = np.maximum(self.together.diagonal(), 1)
        shift = sum(self._deviations(rows, 0, 1).sum(axis=0) for rows in self._parts()) / seen
        parts = (self._deviations(rows, shift, 0.5) for rows in self._parts())
        return self.low + shift, sum(part.T @ part for part in parts) / np.sqrt(np.outer(seen, seen))

    def _parts(self) -> list[slice]:
        return [slice(first, first + _AT_A_TIME) for first in range(0, len(self), _AT_A_TIME)]

    def _deviations(self, rows: slice, shift: Floats | float, power: float) -> Floats:
        """From `low` + `shift`, times a power of the counts. A blank gives 0."""
        deviations = self.x[rows] - self.low
        deviations -= shift
        if self.counted:
            deviations *= self.count[rows, None] ** power
        return np.where(np.isnan(deviations), 0, deviations) if self.incomplete else deviations
