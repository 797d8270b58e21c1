"""Students who work their sheets by the textbook's formulas, rightly or with one slip."""

import numpy as np

from tests import textbook
from threecoin.scenes.homework.exercises import QUESTIONS
from threecoin.scenes.homework.problems import problems_of

SEED = 4821
CLASS = [str(2027001 + n) for n in range(500)]


def four_digits(value):
    return np.vectorize(lambda x: float(f"{x:.4g}"))(value)


def _coins(problem, slip, keep):
    """The responsibilities of the listed rows, the next values, and the log-likelihood before and after."""
    f, (pi, p, q) = np.array(problem.frequencies), problem.start
    h, m = np.array(problem.heads), np.array(problem.tosses)
    b, c = map(keep, textbook.coin_terms(h, m, 0.5 if slip == "no_weight" else pi, p, q))
    mu = keep((c if slip == "swapped" else b) / (b + c))
    used = mu.round() if slip == "rounded" else mu
    rest = used if slip == "mu_for_rest" else 1 - used
    with np.errstate(invalid="ignore"):
        chances = [keep(f * w @ h) / (f.sum() if slip == "by_n" else keep(f * w @ m)) for w in (used, rest)]
    improved = keep([f @ used / f.sum(), *chances])
    log = np.log10 if slip == "base_10" else np.log
    with np.errstate(invalid="ignore", divide="ignore"):
        logs = [f @ log(sum(map(keep, textbook.coin_terms(h, m, *at)))) for at in (problem.start, improved)]
    return list(mu), list(improved), logs


def _gaussians(problem, slip, keep):
    y, (weights, means, variances) = np.array(problem.values), np.reshape(problem.start, (3, 2))
    terms = keep(textbook.gaussian_terms(y, weights, means, variances))
    first = keep(terms[:, 0] / terms.sum(axis=1))
    gamma = np.array([first, 1 - first])
    size = keep(gamma.sum(axis=1))
    improved = keep(gamma @ y / size)
    centres = means if slip == "old_mean" else improved
    return [*first, size[0] / len(y), *improved, *(gamma * (y - centres[:, None]) ** 2).sum(axis=1) / size]


def worked(student, slip=None, keep=np.asarray, seed=SEED):
    """By label. `keep` rounds each intermediate result."""
    problems = problems_of(seed, student)
    mu, improved, logs = _coins(problems.coins, slip, keep)
    values = [*mu, *improved, *logs]
    for start in problems.tie:
        mu, improved, logs = _coins(start, slip, keep)
        values += [*mu, *improved, logs[1]]
    values += _gaussians(problems.gaussians, slip, keep)
    return dict(zip(QUESTIONS, map(float, values), strict=True))


def typed(student, slip=None, **options):
    return {label: f"{value:.4f}" for label, value in worked(student, slip, **options).items()}


def table(rows, separator="\t"):
    """From (id, answers) pairs."""
    lines = [
        ["Student id", *QUESTIONS],
        *([who, *(cells.get(q, "") for q in QUESTIONS)] for who, cells in rows),
    ]
    return "\n".join(map(separator.join, lines))
