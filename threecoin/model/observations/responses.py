"""Answers to several questions."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from threecoin.model.errors import InputError
from threecoin.model.observations.base import (
    Floats,
    Labels,
    Observations,
    as_table,
)

MAX_QUESTIONS = 100
_QUESTIONS_PER_KEY = 24  # MAX_ROWS × 3²⁴ fits in 63 bits
NO, YES, BLANK = range(3)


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
        table = as_table(y, "y", 1, MAX_QUESTIONS)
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
