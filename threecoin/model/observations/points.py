"""Points: several measurements to a row."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from threecoin.model.errors import InputError
from threecoin.model.observations.base import (
    MAX_MAGNITUDE,
    Floats,
    Labels,
    Observations,
    as_table,
)

MAX_COLUMNS = 10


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
        self.x: Floats = as_table(x, "x", 2, MAX_COLUMNS).astype(float, order="F")  # EM reads it by column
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
