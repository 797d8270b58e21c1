"""Latent classes: a mixture of independent answers (Bishop, Pattern Recognition, 9.3.3, for yes/no).

Here theta is [π, μ₁, μ₂, …]: each class's weight, and its chances of the answers; see categoricals.py.
A row has a column y for each answer to each question, which is 1 if it gave that answer. A blank is 0
in all of its question's columns, so it is skipped.
"""

from functools import cached_property
from typing import Any, Self

import numpy as np

from threecoin.model.condense.base import SHORT, weighted_sample
from threecoin.model.condense.responses import condense_responses
from threecoin.model.engine.blocks import Block
from threecoin.model.engine.logs import log, log_one_minus
from threecoin.model.engine.sums import Sums
from threecoin.model.errors import InputError
from threecoin.model.families.base import Family, along_main_axis
from threecoin.model.families.categoricals import CHANCES, CLASSES, answer_form
from threecoin.model.families.latent_identifiability import classes_determined
from threecoin.model.families.parameters import WEIGHT, Form
from threecoin.model.observations import BLANK, Floats, Integers, Responses

_FEWEST_SEEDS, _MOST_SEED_CHANCES = 60, 100_000


class LatentClassFamily(Family):
    def log_joint(self, theta: Floats, rows: Block) -> Floats:
        """log of π·∏ μʸ for each class, where a no has the chance 1 − μ: the terms of (9.47), with (9.48)."""
        pi, mu = theta[WEIGHT], theta[CHANCES]
        terms = rows.combined(np.concatenate([log(mu), log_one_minus(self.answer_form.yeses(mu))]))
        terms += rows.for_each_row(log(pi))
        return terms

    def m_step(self, sums: Sums, theta: Floats) -> Floats:
        given = sums.totals[: self.answer_form.size]  # Σγy
        answered = self.answer_form.answered(sums.totals)  # Σγ over the rows that answered the question
        pi = sums.size / sums.n  # (9.60)
        mu = np.where(answered > 0, given / answered, theta[CHANCES])  # (9.59)
        return np.concatenate([pi[None], mu])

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
    forms = (CLASSES,)
    data: Responses
    count: Floats

    @classmethod
    def forms_for(cls, data: Any) -> tuple[Form, ...]:
        return (*cls.forms * (max(data.sizes) == 2), answer_form(data.sizes))

    def bind(self) -> None:
        self._patterns, self.count = self.data.tally
        self.answer_form = answer_form(self.data.sizes)
        self.rows, self.breadth = len(self.count), 2 * len(self.answer_form.question)
        self.location_slot = self.slot_along(0)
        answered = self._patterns != BLANK
        if not (asked := answered.any(axis=1)).all():
            raise InputError("unanswered", column=self.data.column_name(int(asked.argmin())))
        estimated = (name not in self.hold for name in self.form.names)
        self.underdetermined = not classes_determined(
            answered, self.data.answers_given, self.components, *estimated
        )

    @property
    def free_parameters(self) -> int:
        """Each question's chances add up to 1, as the weights do."""
        chances = self.components * int((self.data.answers_given - 1).sum())
        return (self.components - 1) * ("weights" not in self.hold) + chances * ("chances" not in self.hold)

    def columns(self, rows: slice) -> Floats:
        return self.answer_form.indicators(self._patterns[:, rows])

    def input_columns(self, rows: slice) -> Floats:
        return self.answer_form.indicators(self.data.codes(rows))

    def condensed(self) -> Self:
        return self.on_condensed(condense_responses(self.data))

    # Starts, and the parameter space.

    @cached_property
    def _seeds(self) -> tuple[Floats, Floats]:
        """Chances that lean towards one row's answers, and differ even where the rows do not."""
        rows, count = np.arange(self.rows), self.count
        if self.rows > (most := min(SHORT, _MOST_SEED_CHANCES // self.answer_form.size)):
            rows, count = weighted_sample(count, count, most)
        copies = -(-_FEWEST_SEEDS // len(rows))
        form, share = self.answer_form, np.tile(count / count.sum() / copies, copies)
        question, answer = form.question[: form.size], form.answer[: form.size]
        codes, totals = self._patterns[:, np.tile(rows, copies)][question].T, self.data.totals
        overall = totals[question, answer] / totals.sum(axis=1)[question]
        anywhere = form.normalised(np.random.default_rng(0).uniform(0.1, 0.9, codes.shape).T).T
        chances = (2 * np.where(codes == BLANK, overall, codes == answer) + overall + anywhere) / 4
        order = along_main_axis(chances, share)
        return chances[order], share[order]

    def seeds(self) -> tuple[Floats, Floats]:
        return self._seeds

    def start_at(self, seeds: Floats, random: np.random.Generator | None) -> Floats:
        chances = np.moveaxis(seeds, -1, 0)
        if random is None:
            return chances
        anywhere = self.answer_form.normalised(random.uniform(0.1, 0.9, chances.shape))
        return np.where(random.random(chances.shape[-1]) < 0.5, anywhere, chances)

    def slot_along(self, column: int) -> int:
        """That of the question's last answer: yes, or the top rating."""
        return int(self.answer_form.first[1:][column])

    def rebalance(self, theta: Floats, kept: int | None = None) -> None:
        self.answer_form.rebalance(theta, kept)

    def location_grid(self) -> Floats:
        # EM can never leave exactly 0 or 1, so the outermost cells start just inside.
        return (np.arange(101) / 100).clip(0.001, 0.999)

    def edges(self, theta: Floats) -> Floats:
        return np.concatenate([theta.reshape(-1, *theta.shape[2:]), *(1 - theta[CHANCES])])
