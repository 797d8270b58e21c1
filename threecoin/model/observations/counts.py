"""Counts of events, each over its own exposure if one is given."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from threecoin.model.errors import InputError
from threecoin.model.observations.base import (
    MAX_COUNT,
    Floats,
    Integers,
    Labels,
    Observations,
    as_column,
    as_whole,
    distinct_values,
)

MIN_EXPOSURE, MAX_EXPOSURE = 1e-9, 1e15


class Counts(Observations):
    """A row per period or place: how many events it had, and in what `exposure` of days, metres or people."""

    column_names: tuple[str, ...] = ("x",)

    def __init__(
        self,
        x: ArrayLike,
        count: ArrayLike | None = None,
        exposure: ArrayLike | None = None,
        *,
        labels: Labels | None = None,
        rows: ArrayLike | None = None,
    ) -> None:
        self.x: Integers = as_whole(as_column(x, "x"), "x", 0, MAX_COUNT)
        self.x.flags.writeable = False
        super().__init__(len(self.x), count, labels, rows)
        given = as_column(1 if exposure is None else exposure, "exposure", len(self)).astype(float)
        if not (valid := (given >= MIN_EXPOSURE) & (given <= MAX_EXPOSURE)).all():
            row = int(valid.argmin())
            limits = {"least": MIN_EXPOSURE, "most": MAX_EXPOSURE}
            raise InputError("bad_exposure", row=self.row_number(row), value=given[row], **limits)
        self.t: Floats = np.broadcast_to(given, len(self))  # each row's exposure, which is 1 if none is given
        self.exposure = None if exposure is None else self.t
        if exposure is not None:
            self.column_names = ("x", "exposure")

    @cached_property
    def tally(self) -> tuple[Integers, Floats]:
        """The distinct counts in rising order, whatever their exposure, and how often each was seen."""
        return distinct_values(self.x, self.count if self.counted else None)

    @cached_property
    def pairs(self) -> tuple[Integers, Floats, Floats]:
        """The distinct pairs of a count and its exposure, and how often each was seen."""
        if self.exposure is None:
            x, count = self.tally
            return x, np.ones(len(x)), count
        exposures, position = np.unique(self.t, return_inverse=True)
        keys, count = distinct_values(
            self.x * len(exposures) + position, self.count if self.counted else None
        )
        return keys // len(exposures), exposures[keys % len(exposures)], count

    @cached_property
    def moments(self) -> tuple[float, float]:
        """The mean and the variance of the counts."""
        x, count = self.tally
        mean = float(count @ x) / self.size
        return mean, float(count @ (x - mean) ** 2) / self.size

    @cached_property
    def mean_exposure(self) -> float:
        _, t, count = self.pairs
        return float(count @ t) / self.size

    @property
    def rate(self) -> float:
        """Events per unit of exposure, over all rows."""
        return self.moments[0] / self.mean_exposure
