"""Whether the answers can fix the parameters of K latent classes at all.

Counting parameters is not enough: three classes on four yes/no questions have 14 for 15 free frequencies,
and still form a ridge. Blanks matter too, since only questions that were answered together show a class.
"""

import numpy as np

from threecoin.model.observations import Flags, Floats, Integers

_SETS_PER_QUESTION = 30
_MOST_CHANCES = 1_000
_SINGULAR = 1e-13


def classes_determined(answered: Flags, sizes: Integers, k: int, weights: bool, chances: bool) -> bool:
    """`answered` is (questions, rows), and `sizes` counts each question's answers.

    `weights` and `chances` say which of the two are to be estimated.
    """
    sizes = np.minimum(sizes, max(k, 2))  # K classes cannot differ in more ways
    ample = _ample(answered, sizes, k)
    fixed = np.asarray((answered & ample).any(axis=1))
    weights, open_questions = weights and not fixed.any(), ~fixed & chances
    if not (weights or open_questions.any()):
        return True
    # Merging answers can only hide a class, so past this size the verdict errs on the side of doubt.
    free = np.minimum(sizes - 1, max(_MOST_CHANCES // (k * max(open_questions.sum(), 1)), 1))
    # The rest are fixed if, at a theta with nothing special about it, every change to them shows in the data.
    random = np.random.default_rng(0)
    theta = [random.normal(size=(n, k)) for n in free]
    owner = np.repeat(np.arange(-1, len(free)), k * np.append(weights, free * open_questions))
    information = np.zeros((len(owner), len(owner)))
    for questions in _fullest_sets(answered[:, ~ample], ~fixed):
        asked = np.flatnonzero(questions)
        slopes = _slopes([theta[d] for d in asked], random)
        wanted = np.repeat(np.append(weights, open_questions[asked]), k * np.append(1, free[asked]))
        places = np.flatnonzero(np.append(questions, True)[owner])
        information[np.ix_(places, places)] += slopes[wanted] @ slopes[wanted].T
    strengths = np.linalg.eigvalsh(information)
    return bool(strengths[0] > _SINGULAR * strengths[-1])


def _ample(answered: Flags, sizes: Integers, k: int) -> Flags:
    """The rows whose questions are always enough (Allman, Matias and Rhodes 2009).

    They fall into three sets, two of which have K patterns or more.
    """
    needed, bits = (k - 1).bit_length(), np.log2(sizes).astype(np.int8)
    ample = answered.sum(axis=0, dtype=np.int8) > 2 * needed
    if bits.max() > 1:  # a set that is filled question by question may get more than it needs
        ample |= (answered * bits[:, None]).sum(axis=0, dtype=np.int16) > 2 * (needed + int(bits.max()) - 1)
    return ample


def _fullest_sets(answered: Flags, wanted: Flags) -> Flags:
    """(sets, questions): for each `wanted` question, the largest sets that it was answered in."""
    sets = np.unpackbits(np.unique(np.packbits(answered.T, axis=1), axis=0), axis=1, count=len(answered)) > 0
    sets = sets[np.argsort(-sets.sum(axis=1), kind="stable")]
    chosen = [np.flatnonzero(among)[:_SETS_PER_QUESTION] for among in sets.T[wanted]]
    sets = sets[np.unique(np.concatenate(chosen))]
    within = sets.astype(np.float32) @ ~sets.T == 0  # a part of another set adds nothing to it
    return sets[within.sum(axis=1) == 1]


def _slopes(questions: list[Floats], random: np.random.Generator) -> Floats:
    """(parameters, averages): how each parameter moves random averages over the patterns of answers.

    There may be millions of patterns, but as many averages as parameters show all that they can.
    """
    k = questions[0].shape[1]
    n = 2 * k * (1 + sum(map(len, questions)))
    scores = [random.normal(size=(1 + len(chances), n)) for chances in questions]
    factors = [score[0] + chances.T @ score[1:] for chances, score in zip(questions, scores, strict=True)]
    within = np.prod(factors, axis=0)  # (K, averages)
    each = [
        (score[1:, None] * within / factor).reshape(-1, n)
        for score, factor in zip(scores, factors, strict=True)
    ]
    slopes = np.concatenate([within, *each])
    return slopes / np.linalg.norm(slopes, axis=0)
