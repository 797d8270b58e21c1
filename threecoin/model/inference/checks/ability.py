"""One population with a smooth spread of ability or attitude: the rival of classes of answers.

It is the generalised partial credit model (Muraki 1992), fitted by EM on a grid. For yes/no that is the
two-parameter logistic model. A question may run either way, and its answers may come in any order.
"""

from typing import NamedTuple

import numpy as np

from threecoin.model.families.categoricals import answer_form
from threecoin.model.observations import Floats, Responses

_ABILITIES = np.linspace(-4, 4, 33)
_PRIOR = np.exp(-(_ABILITIES**2) / 2) / np.exp(-(_ABILITIES**2) / 2).sum()
# Ratings also show the shape of the spread: it may be even, or lean either way. Each has variance near 1.
_SHAPES = (
    12**0.5 * (_PRIOR.cumsum() - _PRIOR / 2 - 0.5),
    *(np.expm1(s * _ABILITIES) / s for s in (-0.4, 0.4)),
)
_STEEPEST = 4  # any steeper, and a question would split the population in two
_ITERATIONS = 150
_REORDERINGS = 2


class _Fit(NamedTuple):
    log_likelihood: float
    abilities: Floats  # (questions, answers): the mean ability of those who gave each answer
    scores: Floats
    level: Floats
    slope: Floats


def ability_log_likelihood(data: Responses) -> float:
    """With the answers in their own order, or in the order of ability if that fits better."""
    given = data.totals > 0
    scores = (given.cumsum(axis=1) - 1.0) * given
    best = _fitted(data, scores)
    for _ in range(_REORDERINGS):
        ranks = np.where(given, best.abilities, np.inf).argsort(axis=1).argsort(axis=1) * given
        backwards = (scores.max(axis=1, keepdims=True) - scores) * given
        if ((ranks == scores).all(axis=1) | (ranks == backwards).all(axis=1)).all():
            break
        scores = ranks.astype(float)
        best = max(best, _fitted(data, scores), key=lambda fit: fit.log_likelihood)
    shaped = (_fitted(data, best.scores, shape, best) for shape in _SHAPES * (max(data.sizes) > 2))
    return max(fit.log_likelihood for fit in (best, *shaped))


def _fitted(
    data: Responses, scores: Floats, abilities: Floats = _ABILITIES, near: _Fit | None = None
) -> _Fit:
    """An answer's log-odds are its level, plus its question's slope × its score × the ability."""
    form, (patterns, count), totals = answer_form(data.sizes), data.tally, data.totals
    choices, made = (form.question, form.answer), form.indicators(patterns)
    level = near.level if near else np.where(totals > 0, np.log(totals + 0.5), -1e3)
    slope = near.slope if near else _directions(data, scores) / scores.max(axis=1).clip(1)
    log_likelihood, seen = -np.inf, np.zeros((*totals.shape, len(_ABILITIES)))
    for _ in range(_ITERATIONS):
        odds = level[..., None] + (slope[:, None] * scores)[..., None] * abilities
        log_chance = odds - np.logaddexp.reduce(odds, axis=1, keepdims=True)
        joint = log_chance[choices].T @ made
        peak = joint.max(axis=0)
        joint = np.exp(joint - peak) * _PRIOR[:, None]
        evidence = joint.sum(axis=0)
        before, log_likelihood = log_likelihood, float(count @ (np.log(evidence) + peak))
        seen[choices] = made @ (joint * (count / evidence)).T
        if abs(log_likelihood - before) < 1e-3:
            break
        level, slope = _newton_step(level, slope, scores, np.exp(log_chance), seen, abilities)
    return _Fit(log_likelihood, seen @ abilities / totals.clip(1e-9), scores, level, slope)


def _directions(data: Responses, scores: Floats) -> Floats:
    """1 for each question that rises along the main axis of the rows, and −1 for one that falls."""
    (patterns, count), totals = data.tally, data.totals
    centred = scores - (scores * totals).sum(axis=1, keepdims=True) / totals.sum(axis=1, keepdims=True).clip(
        1
    )
    blank = np.zeros((len(scores), 1))
    rows = np.take_along_axis(np.hstack([centred, blank]), np.minimum(patterns, scores.shape[1]), axis=1)
    rows /= np.sqrt(rows**2 @ count)[:, None].clip(1e-9)
    return np.where(np.linalg.eigh(rows * count @ rows.T)[1][:, -1] < 0, -1.0, 1.0)


def _newton_step(
    level: Floats, slope: Floats, scores: Floats, chance: Floats, seen: Floats, abilities: Floats
) -> tuple[Floats, Floats]:
    """For each question's regression on ability. `chance` and `seen` are (questions, answers, abilities)."""
    expected = seen.sum(axis=1, keepdims=True) * chance
    offset = (scores[..., None] - (scores[..., None] * chance).sum(axis=1, keepdims=True)) * abilities
    # The information about the levels, between them and the slope, and about the slope.
    levels = (expected.sum(axis=2) + 1e-6)[..., None] * np.eye(scores.shape[1]) - expected @ chance.mT
    between, own = (expected * offset).sum(axis=2), (expected * offset**2).sum(axis=(1, 2))
    missed = (seen - expected).sum(axis=2)
    rise, following = np.linalg.solve(levels, np.stack([missed, between], axis=-1)).transpose(2, 0, 1)
    pull = (seen * offset).sum(axis=(1, 2)) - np.vecdot(between, rise)
    turn = (pull / (own - np.vecdot(between, following) + 1e-9)).clip(-1, 1)
    turn = (slope + turn).clip(-_STEEPEST, _STEEPEST) - slope
    rise = rise - turn[:, None] * following
    damping = np.maximum(np.ptp(rise, axis=1), 1)
    return level + rise / damping[:, None], slope + turn / damping
