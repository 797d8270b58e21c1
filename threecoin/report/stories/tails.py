"""The chance of at most so many heads or events, to about five decimals: enough for a picture's bars."""

from math import erfc

import numpy as np

from threecoin.model.engine.logs import log, log_one_minus, quietly
from threecoin.model.observations import Floats

_SUMMED = 300  # up to this mean the terms are added up. Beyond, a cube root is as good as normal
_normal = np.vectorize(lambda z: erfc(-z / 2**0.5) / 2, otypes=[float])


@quietly
def poisson_at_most(most: Floats, mean: Floats) -> Floats:
    """`most` is (edges, n) whole numbers and `mean` is (K, n). The result is (K, edges, n)."""
    x = _counts(mean)
    tail = _summed(-mean, log(mean[..., None] / x), most)
    if (large := mean > _SUMMED).any():  # Wilson and Hilferty (1931)
        above = most.clip(0).T[np.nonzero(large)[1]] + 1
        z = 3 * np.sqrt(above) * (1 - 1 / (9 * above) - np.cbrt(mean[large, None] / above))
        tail[large] = _normal(z)
    return tail.swapaxes(1, 2)


@quietly
def binomial_at_most(most: Floats, tosses: Floats, chance: Floats) -> Floats:
    """`most` is (edges, n) whole numbers, `tosses` is (n,) and `chance` is (K,). The result is as above."""
    rare = np.minimum(chance, 1 - chance)[:, None]  # the rarer side has the fewer terms
    tail = np.empty((len(chance), *most.shape))
    for tails_are_rarer in (False, True):
        if (coins := (chance > 0.5) == tails_are_rarer).any():
            if tails_are_rarer:
                tail[coins] = 1 - _rare_at_most(tosses - most - 1, tosses, rare[coins])
            else:
                tail[coins] = _rare_at_most(most, tosses, rare[coins])
    return tail


def _rare_at_most(most: Floats, tosses: Floats, p: Floats) -> Floats:
    x = _counts(tosses * p)
    steps = log((tosses[:, None] - x + 1).clip(0) / x * (p / (1 - p))[..., None])
    tail = _summed(tosses * log_one_minus(p), steps, most)
    if (large := tosses * p > _SUMMED).any():  # Camp (1951) and Paulson (1942)
        coin, length = np.nonzero(large)
        above, rest = most.clip(0).T[length] + 1, (tosses - most).T[length].clip(1e-9)
        root = np.cbrt(above * (1 - p[coin]) / (rest * p[coin]))
        a, b = 1 / (9 * rest), 1 / (9 * above)
        tail[large] = np.where(rest < 1, 1, _normal(((1 - b) * root - 1 + a) / np.sqrt(b * root**2 + a)))
    return tail.swapaxes(1, 2)


def _counts(mean: Floats) -> Floats:
    """1, 2, … as far as any term that is added up matters."""
    highest = min(float(mean.max()), _SUMMED)
    return np.arange(1, highest + 8 * highest**0.5 + 12)


def _summed(log_first: Floats, log_ratios: Floats, most: Floats) -> Floats:
    """(K, n, edges), from the chance of 0 and the ratio of each later term to the one before."""
    terms = np.exp(np.concatenate([log_first[..., None], log_ratios], axis=-1).cumsum(axis=-1))
    index = most.clip(0, terms.shape[-1] - 1).astype(np.int64).T[None]
    return np.take_along_axis(terms.cumsum(axis=-1), index, axis=-1) * (most.T >= 0)


def typical(lengths: Floats, count: Floats, most: int = 24) -> tuple[Floats, Floats]:
    """Up to `most` numbers of tosses or exposures that stand for all, and the rows that each stands for."""
    distinct, position = np.unique(lengths, return_inverse=True)
    rows = np.bincount(position, count).astype(float)
    if len(distinct) <= most:
        return distinct.astype(float), rows
    ranks = (np.arange(most) + 0.5) / most * rows.sum()
    return distinct[np.searchsorted(rows.cumsum(), ranks)].astype(float), np.full(most, rows.sum() / most)
