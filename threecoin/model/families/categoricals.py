"""The chances of questions with several answers: how they are written down, and where theta keeps each.

In theta the questions follow one another. One of two answers has a single slot, for the chance of its
second answer, which is yes. One of more answers has a slot for each. So yes/no costs nothing extra.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from threecoin.model.errors import InputError
from threecoin.model.families.parameters import (
    WEIGHT,
    WEIGHTS,
    Entry,
    Form,
    Numbers,
    Parameter,
    Role,
    as_floats,
)
from threecoin.model.observations import MAX_ANSWERS, NO, YES, Floats, Responses

CHANCES = slice(1, None)
_DIGITS = 4


class LatentClasses(NamedTuple):
    """A weight per class, and chances of (K, questions). For many starts, the first axis is the start."""

    weights: Any
    chances: Any


class Categoricals(NamedTuple):
    """A weight per class, and chances of (K, questions, answers), with 0 for answers that a question lacks.

    For many starts, the first axis is the start.
    """

    weights: Any
    chances: Any


CHANCE = Parameter("chances", Role.CHANCE, 0, 1, rank=1)
CLASSES = Form(LatentClasses, WEIGHTS, CHANCE)


class AnswerForm(Form):
    """`Categoricals` for questions of given numbers of answers.

    The *choices* are every answer to every question: those that have a slot, and then the noes.
    """

    def __init__(self, sizes: tuple[int, ...]) -> None:
        super().__init__(Categoricals, WEIGHTS, CHANCE)
        self.sizes = sizes
        slots = [(d, a) for d, size in enumerate(sizes) for a in (range(size) if size > 2 else [YES])]
        noes = [(d, NO) for d, size in enumerate(sizes) if size == 2]
        self.question, self.answer = np.array(slots + noes).T  # of each choice
        self.size = len(slots)
        self.first = np.searchsorted(self.question[: self.size], np.arange(len(sizes) + 1))  # of a question
        self.several = [slice(*self.first[d : d + 2]) for d, size in enumerate(sizes) if size > 2]
        self._yeses = self.first[:-1][np.equal(sizes, 2)] if self.several else slice(None)

    def yeses(self, chances: Floats) -> Floats:
        """Those of theta's chances whose opposites have no slot."""
        return chances[self._yeses]

    def of_choices(self, theta: Floats) -> Floats:
        """(choices, K, …): the chance of each."""
        return np.concatenate([theta[CHANCES], 1 - self.yeses(theta[CHANCES])])

    def indicators(self, codes: NDArray[np.int8]) -> Floats:
        """(choices, rows): 1 where a row made that choice. A blank makes none."""
        if not self.several:
            return np.concatenate([codes == YES, codes == NO], dtype=float)
        return (codes[self.question] == self.answer.astype(np.int8)[:, None]).astype(float)

    def answered(self, totals: Floats) -> Floats:
        """From a total for each choice: for each slot, the sum over all answers to its question."""
        if not self.several:
            return totals[: self.size] + totals[self.size :]
        sums = np.add.reduceat(totals[: self.size], self.first[:-1])
        sums[self.question[self.size :]] += totals[self.size :]
        return sums[self.question[: self.size]]

    def table(self, theta: Floats) -> Floats:
        """(questions, most answers, K, …)."""
        table = np.zeros((len(self.sizes), max(self.sizes), *theta.shape[1:]))
        table[self.question, self.answer] = self.of_choices(theta)
        return table

    def normalised(self, chances: Floats) -> Floats:
        """Slots of chances, scaled in place so that each question's add up to 1."""
        for slots in self.several:
            chances[slots] /= chances[slots].sum(axis=0)
        return chances

    def rebalance(self, theta: Floats, kept: int | None) -> None:
        """See `Family.rebalance`. Chances are left round, and the largest takes up what rounding leaves."""
        for slots in self.several:
            chances = theta[CHANCES][slots]
            giving = np.arange(slots.start, slots.stop) + 1 != kept
            if not (astray := np.abs(chances.sum(axis=0) - 1) > 1e-12).any():
                continue
            rest, room = chances[giving][:, astray].clip(0), 1 - chances[~giving][:, astray].sum(axis=0)
            if not giving.all() or (np.abs(rest.sum(axis=0) - 1) > rest.max(axis=0) / 2).any():
                rest = np.where(rest.any(axis=0), rest, 1)
                rest *= room.clip(0, 1) / rest.sum(axis=0)
                scale = 10 ** (_DIGITS - 1 - np.floor(np.log10(rest.clip(1e-18))))
                rest = (rest * scale).round() / scale
            largest = rest.argmax(axis=0), np.arange(rest.shape[1])
            rest[largest] = (rest[largest] + room - rest.sum(axis=0)).round(13).clip(0, 1)
            whole = chances[:, astray]
            whole[giving] = rest
            chances[:, astray] = whole

    def slots(self, width: int) -> dict[str, Any]:
        return super().slots(self.size)

    def length(self, components: int, width: int = 1) -> int:
        return super().length(components, self.size)

    def entries(self, components: int, width: int = 1) -> list[Entry]:
        choices = list(zip(self.question.tolist(), self.answer.tolist(), strict=True))[: self.size]
        return [Entry(WEIGHTS, WEIGHT, k) for k in range(components)] + [
            Entry(CHANCE, slot, k, (question,), answer)
            for k in range(components)
            for slot, (question, answer) in enumerate(choices, 1)
        ]

    def pack(self, record: Categoricals) -> Floats:
        chances = as_floats(record.chances, "chances")
        if not 2 <= chances.ndim <= 4 or chances.shape[-2] != len(self.sizes):
            raise InputError("start_width", width=len(self.sizes))
        if chances.shape[-1] < max(self.sizes):
            raise InputError("start_answers", given=chances.shape[-1], needed=max(self.sizes))
        each = chances.reshape((1,) * (4 - chances.ndim) + chances.shape)  # (starts, K, questions, answers)
        CHANCE.check(each)
        totals = each.sum(axis=-1, where=np.arange(each.shape[-1]) < np.array(self.sizes)[:, None])
        if (astray := np.abs(totals - 1) > 1.001e-5).any():
            _, k, question = np.argwhere(astray)[0] + 1
            raise InputError("chances_sum", component=k, question=question, total=totals[astray][0])
        chances = chances / np.where(np.abs(totals - 1) > 1e-14, totals, 1).reshape(*chances.shape[:-1], 1)
        slots = chances[..., self.question[: self.size], self.answer[: self.size]]
        return CLASSES.pack(LatentClasses(record.weights, slots))

    def unpack(self, theta: Floats) -> Categoricals:
        return Categoricals(theta[WEIGHT].T.copy(), self.table(theta).swapaxes(0, 1).T.copy())

    def numbers(self, theta: Floats) -> Numbers:
        return CLASSES.numbers(theta)

    def from_numbers(self, numbers: Sequence[float], width: int = 1) -> Categoricals:
        weights, chances = CLASSES.from_numbers(numbers, self.size)
        return self.unpack(np.vstack([weights, chances.T]))

    def covering(self, data: Any, record: Categoricals) -> Responses:
        """A start may give a chance to answers that nobody gave. They are then added to the questions."""
        chances = as_floats(record.chances, "chances")
        if chances.shape[-2:-1] != (data.width,):
            return data
        offered = (chances.reshape(-1, *chances.shape[-2:]) != 0).any(axis=0)
        sizes = (offered * np.arange(1, offered.shape[1] + 1)).max(axis=1, initial=0).clip(max=MAX_ANSWERS)
        if (sizes <= self.sizes).all():
            return data
        answers = [
            (
                *words,
                *(str(code) if str(code) not in words else f"#{code}" for code in range(len(words), size)),
            )
            for words, size in zip(data.answers, sizes, strict=True)
        ]
        return Responses(
            data.y, data.count, names=data.names, answers=answers, labels=data.labels, rows=data.rows
        )


answer_form = lru_cache(maxsize=32)(AnswerForm)


def answer_chances(data: Responses, theta: Floats) -> Floats:
    """(questions, most answers, K): each class's chance of each answer."""
    return answer_form(data.sizes).table(theta)
