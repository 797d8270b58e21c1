"""Classes that differ only in how high they rate each question, as in a log-linear row effects model.

An answer's log-odds are its level, plus the class's shift on that question × the answer's place. That
is one parameter for a class and a question, which makes a fair contest with a single trait.
"""

import numpy as np

from threecoin.model.families.categoricals import answer_chances, answer_form
from threecoin.model.families.parameters import WEIGHT
from threecoin.model.observations import Floats, Responses

_ITERATIONS, _ROUNDS = 60, 4


def ordinal_log_likelihood(data: Responses, theta: Floats) -> float:
    """By EM, from the free classes of `theta`."""
    form, (patterns, count), given = answer_form(data.sizes), data.tally, data.totals[..., None] > 0
    choices, made = (form.question, form.answer), form.indicators(patterns)
    place = given.cumsum(axis=1) - 1.0
    weights, chances = theta[WEIGHT], answer_chances(data, theta)
    odds, seen = np.broadcast_to(data.totals[..., None], chances.shape), np.zeros(chances.shape)
    log_likelihood = -np.inf
    for iteration in range(_ITERATIONS):
        joint = np.log(chances[choices].clip(1e-300)).T @ made + np.log(weights.clip(1e-300))[:, None]
        evidence = np.logaddexp.reduce(joint)
        before, log_likelihood = log_likelihood, float(count @ evidence) if iteration else -np.inf
        if iteration > 1 and abs(log_likelihood - before) < 1e-2:
            break
        claims = np.exp(joint - evidence) * count
        seen[choices], weights = made @ claims.T, claims.sum(axis=1) / data.size
        for _ in range(_ROUNDS * (1 if iteration else 5)):
            odds = _improved(odds, seen, place)
        chances = odds / odds.sum(axis=1, keepdims=True)
    return log_likelihood


def _improved(odds: Floats, seen: Floats, place: Floats) -> Floats:
    """(questions, answers, K). A Newton step for each shift, and then proportional fitting for the levels."""
    asked, chances = seen.sum(axis=1, keepdims=True), odds / odds.sum(axis=1, keepdims=True)
    offset = place - (place * chances).sum(axis=1, keepdims=True)
    information = asked * (offset**2 * chances).sum(axis=1, keepdims=True) + 1e-9
    chances = chances * np.exp(
        ((seen * offset).sum(axis=1, keepdims=True) / information).clip(-1, 1) * offset
    )
    chances /= chances.sum(axis=1, keepdims=True)
    return (
        chances * seen.sum(axis=2, keepdims=True) / (asked * chances).sum(axis=2, keepdims=True).clip(1e-300)
    )
