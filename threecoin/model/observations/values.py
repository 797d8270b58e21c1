"""Measured values, one to a row."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from threecoin.model.errors import InputError
from threecoin.model.observations.base import (
    MAX_MAGNITUDE,
    Floats,
    Labels,
    Observations,
    as_column,
    distinct_values,
)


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
        self.x: Floats = as_column(x, "x").astype(float)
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
        return distinct_values(self.x, self.count if self.counted else None)

    @cached_property
    def moments(self) -> tuple[float, float]:
        """The mean and the variance."""
        offset = self.x - self.low
        shift = np.average(offset, weights=self.count)
        return self.low + float(shift), float(np.average((offset - shift) ** 2, weights=self.count))
