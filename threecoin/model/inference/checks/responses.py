"""Judging classes of answers. Their rival is one population with a smooth spread of ability."""

import numpy as np

from threecoin.model.families.categoricals import answer_chances, answer_form
from threecoin.model.families.latent_classes import LatentClassFamily
from threecoin.model.families.parameters import WEIGHT
from threecoin.model.inference.checks.ability import ability_log_likelihood
from threecoin.model.inference.checks.base import Check, Rival, hidden_groups
from threecoin.model.inference.checks.known_groups import wilson
from threecoin.model.observations import Floats, Responses


class ResponsesCheck(Check):
    data: Responses

    @staticmethod
    def least_interval(family: LatentClassFamily, theta: Floats, z: float) -> tuple[Floats, Floats]:
        form = family.answer_form
        answered = np.outer(family.data.totals.sum(axis=1)[form.question[: form.size]], theta[WEIGHT])
        seen = np.concatenate([np.full((1, family.components), family.data.size), np.maximum(answered, 1)])
        low, high = wilson(theta, seen, z)
        if family.components == 1:
            low[WEIGHT] = high[WEIGHT] = 1
        return low, high

    def simulate(self, theta: Floats, random: np.random.Generator) -> Responses:
        blank = np.repeat(np.isnan(self.data.y), self.data.count, axis=0)
        groups, draws, y = hidden_groups(theta, len(blank), random), random.random(blank.shape), 0
        # (answers, K, questions): the chance of that answer or a later one.
        for at_least in answer_chances(self.data, theta)[:, :0:-1].cumsum(axis=1).transpose(1, 2, 0):
            y = y + (draws < at_least[groups])
        return Responses(np.where(blank, np.nan, y), **self.data.description)

    def pair_distances(self, theta: Floats) -> Floats:
        """(questions, questions): Freeman and Tukey's distance over each pair's table of answers."""
        form, (patterns, count) = answer_form(self.data.sizes), self.data.tally
        made, chances = form.indicators(patterns), form.of_choices(theta).clip(0)
        belongs = (form.question == np.arange(self.data.width)[:, None]).astype(float)
        observed = made * count @ made.T
        both_asked = (belongs @ observed @ belongs.T)[np.ix_(form.question, form.question)]
        expected = both_asked * (chances * theta[WEIGHT] @ chances.T)
        distances = belongs @ (np.sqrt(observed) - np.sqrt(expected)) ** 2 @ belongs.T
        np.fill_diagonal(distances, 0)
        return distances

    def discrepancy(self, theta: Floats) -> float:
        return float(self.pair_distances(theta).sum())

    def rival(self) -> Rival | None:
        if self.data.width < 3:
            return None
        # Each question has a slope, and a level for every answer but one.
        free = int(self.data.answers_given.sum())
        return Rival(ability_log_likelihood(self.data), free, lambda rows: np.ones(len(rows)))
