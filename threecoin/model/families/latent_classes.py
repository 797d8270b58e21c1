"""Latent classes: a mixture of independent yes/no answers (Bishop, Pattern Recognition, 9.3.3).

Here theta is [π, μ₁, …, μ_D]: each class's weight, and its chance of a yes to each of D questions.
A row's columns are y for each question and then 1 − y for each. A blank is 0 in both, so it is skipped.
"""

from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from threecoin.model.condense.base import SHORT, weighted_sample
from threecoin.model.condense.responses import condense_responses
from threecoin.model.engine.blocks import Block
from threecoin.model.engine.logs import log, log_one_minus
from threecoin.model.engine.sums import Sums
from threecoin.model.errors import InputError
from threecoin.model.families.base import Family, Single, along_main_axis
from threecoin.model.families.latent_identifiability import classes_determined
from threecoin.model.families.parameters import WEIGHT, WEIGHTS, Form, Parameter, Role
from threecoin.model.observations import BLANK, NO, YES, Floats, Integers, Responses

CHANCES = slice(1, None)
_FEWEST_SEEDS = 60


class LatentClasses(NamedTuple):
    """A weight per class, and chances of (K, questions). For many starts, the first axis is the start."""

    weights: Any
    chances: Any


class LatentClassFamily(Family):
    def log_joint(self, theta: Floats, rows: Block) -> Floats:
        """log of π·∏ μʸ·(1 − μ)¹⁻ʸ for each class: the terms of (9.47), with (9.48)."""
        pi, mu = theta[WEIGHT], theta[CHANCES]
        terms = rows.combined(np.concatenate([log(mu), log_one_minus(mu)]))  # Σ y·log μ + (1 − y)·log(1 − μ)
        terms += rows.spread(log(pi))
        return terms

    def m_step(self, sums: Sums, theta: Floats) -> Floats:
        yes, no = sums.totals.reshape(2, *theta[CHANCES].shape)  # Σγy and Σγ(1 − y)
        pi = sums.size / sums.n  # (9.60)
        mu = np.where(yes + no > 0, yes / (yes + no), theta[CHANCES])  # (9.59), over the rows that answered
        return np.concatenate([pi[None], mu])

    def single(self) -> Single:
        yes, answered = self.data.totals
        seen = np.array([yes, answered - yes])
        return Single(float((seen * np.log(np.maximum(seen, 1) / answered)).sum()), self.data.width)

    @classmethod
    def draw(cls, theta: Floats, hidden: Integers, length: int, random: np.random.RandomState) -> Responses:
        answers = [random.random_sample(len(hidden)) < chances[hidden] for chances in theta[CHANCES]]
        return Responses(np.array(answers).T)

    @classmethod
    def spaced(cls, components: int, width: int | None = None) -> Floats:
        """Each class answers the binary digits of its number over and over, and then their opposites."""
        digits = max(int(components - 1).bit_length(), 1)
        question = np.arange(width or max(6, 4 * digits))[:, None]
        likely = (np.arange(components) >> question % digits & 1) ^ (2 * question >= len(question))
        return np.concatenate([np.full((1, components), 1 / components), np.where(likely, 0.85, 0.15)])

    # The description, and the data.

    observations = Responses
    forms = (Form(LatentClasses, WEIGHTS, Parameter("chances", Role.CHANCE, 0, 1, rank=1)),)
    data: Responses
    count: Floats

    def bind(self) -> None:
        self._patterns, self.count = self.data.tally
        self.rows, self.breadth = len(self.count), 4 * self.data.width
        answered = self._patterns != BLANK
        if not (asked := answered.any(axis=1)).all():
            raise InputError("unanswered", column=self.data.column_name(int(asked.argmin())))
        self.underdetermined = not classes_determined(answered, self.held)

    def columns(self, rows: slice) -> Floats:
        return _yes_and_no(self._patterns[:, rows])

    def input_columns(self, rows: slice) -> Floats:
        return _yes_and_no(self.data.codes(rows))

    def condensed(self) -> Self:
        return self.on_condensed(condense_responses(self.data))

    # Starts, and the parameter space.

    @cached_property
    def _seeds(self) -> tuple[Floats, Floats]:
        """Chances that lean towards one row's answers, and differ even where the rows do not."""
        rows, count = np.arange(self.rows), self.count
        if self.rows > SHORT:
            rows, count = weighted_sample(count, count, SHORT)
        copies = -(-_FEWEST_SEEDS // len(rows))
        codes, share = (
            self._patterns[:, np.tile(rows, copies)].T,
            np.tile(count / count.sum() / copies, copies),
        )
        overall, anywhere = (
            np.divide(*self.data.totals),
            np.random.default_rng(0).uniform(0.1, 0.9, codes.shape),
        )
        chances = (2 * np.where(codes == BLANK, overall, codes) + overall + anywhere) / 4
        order = along_main_axis(chances, share)
        return chances[order], share[order]

    def seeds(self) -> tuple[Floats, Floats]:
        return self._seeds

    def start_at(self, seeds: Floats, random: np.random.Generator | None) -> Floats:
        chances = np.moveaxis(seeds, -1, 0)
        if random is None:
            return chances
        anywhere = random.uniform(0.1, 0.9, chances.shape)
        return np.where(random.random(chances.shape[-1]) < 0.5, anywhere, chances)

    def locations(self) -> Floats:
        # EM can never leave exactly 0 or 1, so the outermost cells start just inside.
        return (np.arange(101) / 100).clip(0.001, 0.999)

    def edges(self, theta: Floats) -> Floats:
        return np.concatenate([theta.reshape(-1, *theta.shape[2:]), *(1 - theta[CHANCES])])


def _yes_and_no(codes: NDArray[np.int8]) -> Floats:
    return np.concatenate([codes == YES, codes == NO], dtype=float)
