"""Whether yes/no answers can fix the parameters of K latent classes at all.

Counting parameters is not enough: three classes on four questions have 14 for 15 free frequencies, and
still form a ridge. Blanks matter too, since only questions that were answered together show a class.
"""

import numpy as np

from threecoin.model.observations import Flags, Floats

_SETS_PER_QUESTION = 30
_SINGULAR = 1e-13


def classes_determined(answered: Flags, held: Flags) -> bool:
    """`answered` is (questions, rows), and `held` is (1 + questions, K)."""
    # This many questions are always enough (Allman, Matias and Rhodes 2009).
    enough = 2 * (held.shape[1] - 1).bit_length() + 1
    lengths = answered.sum(axis=0, dtype=np.int8)
    fixed = (answered & (lengths >= enough)).any(axis=1)
    unknown = ~held & ~np.append(fixed.any(), fixed)[:, None]
    if not unknown.any():
        return True
    # The rest are fixed if, at a theta with nothing special about it, every change to them shows in the data.
    theta = np.random.default_rng(0).uniform(0.05, 0.95, held.shape)
    information, places = np.zeros((held.size, held.size)), np.arange(held.size).reshape(held.shape)
    for questions in _fullest_sets(answered[:, lengths < enough], ~fixed):
        slots = np.append(True, questions)
        information[np.ix_(*[places[slots].ravel()] * 2)] += _information(theta[slots])
    strengths = np.linalg.eigvalsh(information[np.ix_(*[places[unknown]] * 2)])
    return bool(strengths[0] > _SINGULAR * strengths[-1])


def _fullest_sets(answered: Flags, wanted: Flags) -> Flags:
    """(sets, questions): for each `wanted` question, the largest sets that it was answered in."""
    sets = np.unpackbits(np.unique(np.packbits(answered.T, axis=1), axis=0), axis=1, count=len(answered)) > 0
    sets = sets[np.argsort(-sets.sum(axis=1), kind="stable")]
    chosen = [np.flatnonzero(among)[:_SETS_PER_QUESTION] for among in sets.T[wanted]]
    return sets[np.unique(np.concatenate(chosen))]


def _information(theta: Floats) -> Floats:
    """Fisher's information in one row that answers every question of `theta`."""
    weights, chances = theta[0], theta[1:]
    yes = (np.arange(2 ** len(chances))[:, None] >> np.arange(len(chances)) & 1)[..., None]
    factors = np.where(yes, chances, 1 - chances)  # (patterns, questions, K)
    within = factors.prod(axis=1, keepdims=True)
    slopes = np.concatenate([within, weights * within * (2 * yes - 1) / factors], axis=1).reshape(
        len(yes), -1
    )
    return slopes.T @ (slopes / (within @ weights))
