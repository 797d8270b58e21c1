"""Counts of events."""

from functools import cached_property

from numpy.typing import ArrayLike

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
        self.x: Integers = as_whole(as_column(x, "x"), "x", 0, MAX_COUNT)
        self.x.flags.writeable = False
        super().__init__(len(self.x), count, labels, rows)

    @cached_property
    def tally(self) -> tuple[Integers, Floats]:
        return distinct_values(self.x, self.count if self.counted else None)

    @cached_property
    def moments(self) -> tuple[float, float]:
        """The mean and the variance."""
        x, count = self.tally
        mean = float(count @ x) / self.size
        return mean, float(count @ (x - mean) ** 2) / self.size
