"""Every model's log-likelihood, from its density, with NumPy alone. It shares no code with the product."""

from math import lgamma

import numpy as np


def _times_log(n, x):
    return np.where(n > 0, n * np.log(x), 0)


def _coin(data, p):
    return _times_log(data.heads, p) + _times_log(data.tosses - data.heads, 1 - p)


def _gaussian(data, mean, variance):
    return -((data.x - mean) ** 2 / variance + np.log(2 * np.pi * variance)) / 2


def _poisson(data, rate):
    return _times_log(data.x, rate * data.t) - rate * data.t - [lgamma(x + 1) for x in data.x]


def _answers(data, chances):
    """A chance for each question and answer, or of yes alone."""
    chances = chances if chances.ndim == 2 else np.column_stack([1 - chances, chances])
    given = chances[np.arange(data.width), np.nan_to_num(data.y).astype(int)]
    return np.where(np.isnan(data.y), 0, np.log(given)).sum(axis=1)


def _point(data, mean, covariance):
    logs = np.zeros(len(data))
    for blank in np.unique(data.blank, axis=0):
        rows, block = (data.blank == blank).all(axis=1), covariance[np.ix_(~blank, ~blank)]
        off = (data.x[rows] - mean)[:, ~blank]
        distances = (off.T * np.linalg.solve(block, off.T)).sum(axis=0)
        logs[rows] = -(distances + np.linalg.slogdet(2 * np.pi * block)[1]) / 2
    return logs


_DENSITIES = {
    "Tosses": _coin,
    "Values": _gaussian,
    "Counts": _poisson,
    "Responses": _answers,
    "Points": _point,
}


def log_likelihood(data, parameters, hard=False):
    """With `hard`, the classification log-likelihood: each row counts under its likeliest component alone."""
    if hasattr(parameters, "pi"):
        parameters = [parameters.pi, 1 - parameters.pi], [parameters.p, parameters.q]
    density, seen = _DENSITIES[type(data).__name__], data.count > 0
    with np.errstate(all="ignore"):  # an impossible row has a log of −∞
        components = zip(*map(np.asarray, parameters), strict=True)
        joint = np.array([np.log(weight) + density(data, *own) for weight, *own in components])[:, seen]
    return (joint.max(axis=0) if hard else np.logaddexp.reduce(joint, axis=0)) @ data.count[seen]
