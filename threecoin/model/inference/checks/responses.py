"""Judging classes of answers. Their rival is one population with a smooth spread of ability."""

from itertools import combinations

import numpy as np

from threecoin.model.families.categoricals import answer_chances, answer_form
from threecoin.model.families.latent_classes import LatentClassFamily
from threecoin.model.families.parameters import WEIGHT
from threecoin.model.inference.checks.ability import ability_log_likelihood
from threecoin.model.inference.checks.base import Check, Rival, hidden_groups
from threecoin.model.inference.checks.known_groups import wilson
from threecoin.model.inference.checks.ordinal import ordinal_log_likelihood
from threecoin.model.inference.valleys import Normals
from threecoin.model.observations import BLANK, Floats, Integers, Responses

_QUESTIONS, _DIFFERENCE = 3, 1 / 3  # two classes differ on so many, by so much of their widest difference
_BEYOND_CHANCE = 7  # χ² for two answers: about one time in a hundred
_LEAST_VARIANCE = 0.05  # of a score, whose variance over all rows is 1
_TILTS = np.linspace(0, 1.5, 7)


class ResponsesCheck(Check):
    data: Responses
    has_strays = False  # no slip of the hand makes an answer far enough to bend a class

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
        y = self._drawn(theta, hidden_groups(theta, len(blank), random), random)
        return Responses(np.where(blank, np.nan, y), **self.data.description)

    def _drawn(self, theta: Floats, groups: Integers, random: np.random.Generator) -> Floats:
        draws = random.random((len(groups), self.data.width))
        y = np.zeros(draws.shape)
        # (answers, K, questions): the chance of that answer or a later one.
        for at_least in answer_chances(self.data, theta)[:, :0:-1].cumsum(axis=1).transpose(1, 2, 0):
            y += draws < at_least[groups]
        return y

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

    def discrepancies(self, theta: Floats) -> dict[tuple[int, ...], float]:
        distances = self.pair_distances(theta).tolist()
        return {(i, j): distances[i][j] for i, j in combinations(range(self.data.width), 2)} or {(): 0.0}

    def _scores(self, theta: Floats) -> Floats:
        """(questions, answers): a number for each answer, in the order that tells the classes apart best."""
        chances = answer_chances(self.data, theta)
        overall = (chances @ theta[WEIGHT])[..., None]
        root = np.sqrt(overall + 1e-3)
        return np.linalg.svd((chances - overall) * np.sqrt(theta[WEIGHT]) / root)[0][..., 0] / root[..., 0]

    def as_normals(self, theta: Floats) -> Normals:
        """Of the scores. What matters is their sum along a line, which is near enough normal."""
        scores, chances = self._scores(theta)[..., None], answer_chances(self.data, theta)
        means, squares = ((scores**power * chances).sum(axis=1).T for power in (1, 2))
        variances = squares - means**2 + _LEAST_VARIANCE
        return Normals(theta[WEIGHT], means, variances[..., None] * np.eye(self.data.width))

    def coordinates(
        self, theta: Floats, hidden: Integers, random: np.random.Generator
    ) -> tuple[Floats, Floats]:
        scores, y, given = self._scores(theta), self.data.y, self.data.totals > 0
        codes = np.where(np.isnan(y), self._drawn(theta, hidden, random), y).astype(np.int64)
        ranges = scores.max(axis=1, where=given, initial=0) - scores.min(axis=1, where=given, initial=0)
        return scores[np.arange(len(scores)), codes], (ranges / (self.data.answers_given - 1))[None]

    def _differences(self, theta: Floats) -> Floats:
        """(questions, K, K): how much of one class's answers would have to change to make another's.

        It is 0 where chance could have made so much.
        """
        chances, sizes = answer_chances(self.data, theta), np.maximum(theta[WEIGHT] * self.data.size, 1e-9)
        first, second, both = chances[..., None], chances[..., None, :], sizes[:, None] + sizes
        pooled = (first * sizes[:, None] + second * sizes) / both
        chi_square = ((first - second) ** 2 / (pooled + 1e-12)).sum(axis=1) * np.outer(sizes, sizes) / both
        beyond_chance = chi_square > _BEYOND_CHANCE + 2 * (self.data.answers_given - 2)[:, None, None]
        return np.abs(first - second).sum(axis=1) / 2 * beyond_chance

    def kinds(self, theta: Floats) -> Integers:
        """Any two questions that go together can be fitted as classes, so a real class shows in three."""
        labels = np.arange(theta.shape[1])
        while labels.any() and self.data.width >= _QUESTIONS:
            ranked = np.sort(self._differences(self.joined(theta, labels)), axis=0)
            third = ranked[-_QUESTIONS] / np.maximum(ranked[-1], 1e-9)
            np.fill_diagonal(third, np.inf)
            if third.min() >= _DIFFERENCE:
                break
            first, second = np.unravel_index(third.argmin(), third.shape)
            labels = np.unique(np.where(labels == second, first, labels), return_inverse=True)[1]
        return labels

    def redundant(self, theta: Floats, labels: Integers) -> tuple[int, ...]:
        """The two questions on which alone some classes of one group differ."""
        kinds = self.kinds(theta)
        alike = (kinds[:, None] == kinds) & (labels[:, None] == labels)
        apart = (self._differences(theta) * alike).max(axis=(1, 2))
        pair = np.sort(np.argsort(apart)[-2:])
        return tuple(pair.tolist()) if len(pair) == 2 and apart[pair].min() >= _DIFFERENCE else ()

    def tails(self, theta: Floats) -> Floats:
        """Chernoff's bound on the chance of a pattern of answers so unlikely."""
        sizes, seen = np.array(self.data.sizes)[:, None, None], theta[WEIGHT] * self.fitted.size
        chances = answer_chances(self.data, theta)
        offered = np.arange(chances.shape[1])[:, None] < sizes
        chances = (chances * seen + 0.5) / (seen + sizes / 2)  # not so far does not mean never
        tilted = np.log((offered[..., None] * chances[..., None] ** (1 - _TILTS)).sum(axis=1))
        bounds = np.zeros((len(self.data), theta.shape[1], len(_TILTS)))
        for codes, logs, totals in zip(self.data.codes(), np.log(chances), tilted, strict=True):
            bounds[codes != BLANK] += (logs[..., None] * _TILTS + totals)[codes[codes != BLANK]]
        return np.exp(bounds.min(axis=2).max(axis=1))

    def restricted(self, theta: Floats) -> tuple[float, int] | None:
        if max(self.data.sizes) == 2:
            return None
        free = int((self.data.answers_given - 1).sum()) + (theta.shape[1] - 1) * (self.data.width + 1)
        return ordinal_log_likelihood(self.data, theta), free

    def rival(self) -> Rival | None:
        if self.data.width < 3:
            return None
        # Each question has a slope, and a level for every answer but one. Ratings add the trait's shape.
        free = int(self.data.answers_given.sum()) + (max(self.data.sizes) > 2)
        return Rival(ability_log_likelihood(self.data), free, lambda rows: np.ones(len(rows)))
