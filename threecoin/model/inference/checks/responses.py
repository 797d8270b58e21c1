"""Judging classes of answers. Their rival is one population with a smooth spread of ability."""

import numpy as np

from threecoin.model.families.latent_classes import CHANCES, LatentClassFamily
from threecoin.model.families.parameters import WEIGHT
from threecoin.model.inference.checks.base import Check, Rival, hidden_groups
from threecoin.model.inference.checks.known_groups import wilson
from threecoin.model.observations import NO, YES, Floats, Responses

_ABILITIES = np.linspace(-4, 4, 33)
_STEEPEST = 4  # any steeper, and a question would split the population in two
_ITERATIONS = 150


class ResponsesCheck(Check):
    data: Responses

    def _answers(self) -> tuple[Floats, Floats, Floats]:
        """Yes and no, as (questions, patterns) of 0 and 1; and how often each pattern was seen."""
        patterns, count = self.data.tally
        return (patterns == YES).astype(float), (patterns == NO).astype(float), count

    @staticmethod
    def least_interval(family: LatentClassFamily, theta: Floats, z: float) -> tuple[Floats, Floats]:
        answered = np.outer(family.data.totals[1], theta[WEIGHT])
        seen = np.concatenate([np.full((1, family.components), family.data.size), np.maximum(answered, 1)])
        low, high = wilson(theta, seen, z)
        if family.components == 1:
            low[WEIGHT] = high[WEIGHT] = 1
        return low, high

    def simulate(self, theta: Floats, random: np.random.Generator) -> Responses:
        blank = np.repeat(np.isnan(self.data.y), self.data.count, axis=0)
        chances = theta[CHANCES].T[hidden_groups(theta, len(blank), random)]
        return Responses(np.where(blank, np.nan, random.random(blank.shape) < chances))

    def discrepancy(self, theta: Floats) -> float:
        """Freeman and Tukey's distance, over the two-by-two table of every pair of questions."""
        yes, no, count = self._answers()
        answers, chances = np.concatenate([yes, no]), np.concatenate([theta[CHANCES], 1 - theta[CHANCES]])
        both_asked = np.tile((yes + no) * count @ (yes + no).T, (2, 2))
        observed, expected = answers * count @ answers.T, both_asked * (chances * theta[WEIGHT] @ chances.T)
        different = ~np.tile(np.eye(len(yes), dtype=bool), (2, 2))
        return float(((np.sqrt(observed) - np.sqrt(expected)) ** 2)[different].sum())

    def rival(self) -> Rival | None:
        """The two-parameter logistic model, in which ability never lowers a chance, by EM on a grid."""
        from scipy.special import expit, log_expit, logit

        (yes, no, count), (said_yes, answered) = self._answers(), self.data.totals
        if len(yes) < 3:
            return None
        prior = np.exp(-(_ABILITIES**2) / 2)
        prior /= prior.sum()
        level, slope, height = logit((said_yes + 0.5) / (answered + 1)), np.ones(len(yes)), -np.inf
        for _ in range(_ITERATIONS):
            odds = level + _ABILITIES[:, None] * slope
            joint = log_expit(odds) @ yes + log_expit(-odds) @ no
            peak = joint.max(axis=0)
            joint = np.exp(joint - peak) * prior[:, None]
            evidence = joint.sum(axis=0)
            before, height = height, float(count @ (np.log(evidence) + peak))
            if abs(height - before) < 1e-3:
                break
            # One Newton step for each question's logistic regression on ability.
            joint *= count / evidence
            asked, chance = joint @ (yes + no).T, expit(odds)
            missed, sureness = joint @ yes.T - asked * chance, asked * chance * (1 - chance) + 1e-9
            centre = _ABILITIES @ sureness / sureness.sum(axis=0)
            offset = _ABILITIES[:, None] - centre
            turn = ((offset * missed).sum(axis=0) / (offset**2 * sureness).sum(axis=0)).clip(-1, 1)
            turn = (slope + turn).clip(0, _STEEPEST) - slope
            level = level + (missed.sum(axis=0) / sureness.sum(axis=0) - turn * centre).clip(-1, 1)
            slope = slope + turn
        return Rival(height, 2 * len(yes), lambda rows: np.ones(len(rows)))
