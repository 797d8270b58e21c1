"""Answers to several questions: yes or no, or one of up to ten, such as a rating."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from threecoin.model.errors import InputError
from threecoin.model.observations.base import Floats, Integers, Labels, Observations, as_table

MAX_QUESTIONS, MAX_ANSWERS = 100, 10
NO, YES, BLANK = 0, 1, MAX_ANSWERS
YES_NO = ("0", "1")  # the answers to a question that has no words of its own
_KEY_ROOM = 2**40  # times MAX_ROWS, it fits in 63 bits
_CELLS_AT_A_TIME = 1_000_000

Answers = tuple[str, ...]  # what the codes 0, 1, 2, … of one question stand for


class Responses(Observations):
    """A row per respondent and a column per question, with answers coded 0, 1, 2, … and NaN for a blank.

    1 is yes and 0 is no. `answers` gives each question's words for its codes, or None to go by the codes.
    """

    column_names = ("y",)

    def __init__(
        self,
        y: ArrayLike,
        count: ArrayLike | None = None,
        *,
        names: Labels | None = None,
        answers: Sequence[Labels | None] | None = None,
        labels: Labels | None = None,
        rows: ArrayLike | None = None,
    ) -> None:
        table = as_table(y, "y", 1, MAX_QUESTIONS)
        super().__init__(len(table), count, labels, rows)
        self._name_columns(table.shape[1], names)
        if answers is not None and len(answers) != self.width:
            raise InputError("answers_differ", length=len(answers), width=self.width)
        given = [self._words(d, None if answers is None else answers[d]) for d in range(self.width)]
        several = self._check_codes(table, np.array([len(words) or MAX_ANSWERS for words in given]))
        self.y: NDArray[np.float32] = table.astype(np.float32)  # exact, in half the memory
        self.y.flags.writeable = False
        highest = np.fmax.reduce(self.y, axis=0, initial=YES) if several else None
        self.answers: tuple[Answers, ...] = tuple(
            words or (YES_NO if highest is None else tuple(map(str, range(int(highest[d]) + 1))))
            for d, words in enumerate(given)
        )
        self.sizes = tuple(map(len, self.answers))
        self.yes_no = all(words == YES_NO for words in self.answers)

    def _words(self, question: int, given: Labels | None) -> Answers:
        if given is None:
            return ()
        words = tuple(map(str, given)) if np.ndim(given) == 1 else ()
        if not 2 <= len(set(words)) == len(words) <= MAX_ANSWERS:
            raise InputError("bad_answers", column=self.column_name(question), limit=MAX_ANSWERS)
        return words

    def _check_codes(self, table: NDArray[Any], sizes: NDArray[Any]) -> bool:
        """Says whether any code is beyond yes and no."""
        several = False
        for first in range(0, len(table), length := _CELLS_AT_A_TIME // self.width):
            part = table[first : first + length]
            valid = (part == NO) | (part == YES) | np.isnan(part)
            if not valid.all():
                several = True
                valid |= (part > 0) & (part < sizes) & (part == np.floor(part))
            if not valid.all():
                row, column = divmod(int(valid.argmin()), self.width)
                place = {"row": self.row_number(first + row), "column": self.column_name(column)}
                raise InputError("not_a_code", value=part[row, column], most=sizes[column] - 1, **place)
        return several

    @property
    def vector_size(self) -> int:
        """Of two answers, one chance says both."""
        return sum(size if size > 2 else 1 for size in self.sizes)

    @property
    def description(self) -> dict[str, Any]:
        return super().description | ({} if self.yes_no else {"answers": self.answers})

    def codes(self, rows: slice = slice(None)) -> NDArray[np.int8]:
        """(questions, rows) of the answers' codes, or BLANK."""
        return np.fmin(self.y[rows], BLANK).astype(np.int8).T.copy()

    @cached_property
    def tally(self) -> tuple[NDArray[np.int8], Floats]:
        """The distinct patterns, as `codes`, and how many rows gave each."""
        codes, keys, room = self.codes(), np.zeros(len(self), dtype=np.int64), _KEY_ROOM
        for answers, size in zip(codes, self.sizes, strict=True):
            if room <= size:
                keys, room = np.unique(keys, return_inverse=True)[1].astype(np.int64), _KEY_ROOM
            keys *= size + 1
            keys += np.minimum(answers, size)  # a blank comes after the last answer
            room //= size + 1
        keys = np.unique(keys, return_inverse=True)[1]
        counts = np.bincount(keys, self.count if self.counted else None).astype(float)
        example = np.empty(len(counts), dtype=np.int64)
        example[keys] = np.arange(len(self))
        return codes.take(example[counts > 0], axis=1), counts[counts > 0]

    @cached_property
    def totals(self) -> Floats:
        """(questions, most answers): how often each answer was given."""
        patterns, count = self.tally
        return np.array(
            [np.bincount(answers, count, BLANK)[: max(self.sizes)] for answers in patterns], float
        )

    @property
    def answers_given(self) -> Integers:
        """How many answers each question has in effect. Beyond two, one that nobody gave does not count."""
        return (self.totals > 0).sum(axis=1).clip(2)

    def recoded_as(self, other: "Responses") -> "Responses":
        """These rows in the codes of `other`, which has the same questions. Answers are matched by name."""
        y = self.y.copy()
        for d, (ours, theirs) in enumerate(zip(self.answers, other.answers, strict=True)):
            known = {word.casefold(): code for code, word in enumerate(theirs)}
            # Bare codes, which no word of theirs is, mean what their codes mean.
            coded = ours == tuple(map(str, range(len(ours)))) and not any(map(str.isdecimal, theirs))
            for code, word in enumerate(ours):
                new = code if coded and code < len(theirs) else known.get(word.casefold())
                if (rows := self.y[:, d] == code).any() and new is None:
                    place = {"row": self.row_number(int(rows.argmax())), "column": other.column_name(d)}
                    raise InputError("unknown_answer", answer=word, answers=theirs, **place)
                y[rows, d] = new
        return Responses(y, self.count, labels=self.labels, rows=self.rows, **other.description)
