"""The binomial and Poisson distributions, in NumPy alone and for any number of tosses or events."""

from math import lgamma

import numpy as np
from numpy.typing import ArrayLike

from threecoin.model.engine.logs import log, quietly
from threecoin.model.observations import Floats

_LOG_FACTORIALS = np.array([lgamma(x + 1) for x in range(200)])
_ENDLESS = 1e30  # so many tosses of so rare a coin are a Poisson count, to the last digit
_FALL = 32  # a tail is followed until the log of its density has fallen by so much
_NODES, _NODE_WEIGHTS = np.polynomial.legendre.leggauss(20)
_AT_A_TIME = 2_000  # tails, whose nodes then fit the cache


def log_poisson_peak(x: Floats) -> Floats:
    """log of e⁻ˣ·xˣ / x!. For a large x its terms nearly cancel, so Stirling's series gives it."""
    least, most = np.maximum(x, 1), len(_LOG_FACTORIALS) - 1
    exact = x * np.log(least) - x - _LOG_FACTORIALS[np.minimum(x, most).astype(int)]
    series = -0.5 * np.log(2 * np.pi * least) - (1 - 1 / (30 * least**2)) / (12 * least)
    return np.where(x <= most, exact, series)


def poisson_cdf(events: ArrayLike, rate: ArrayLike) -> Floats:
    """The chance of no more than a whole number of `events`, which may be negative."""
    return binomial_cdf(events, _ENDLESS, np.minimum(np.divide(rate, _ENDLESS), 1))


@quietly
def binomial_cdf(heads: ArrayLike, tosses: ArrayLike, chance: ArrayLike) -> Floats:
    """The chance of no more than a whole number of `heads`, which may be negative or exceed the `tosses`."""
    h, m, p = np.broadcast_arrays(*(np.asarray(x, dtype=float) for x in (heads, tosses, chance)))
    cdf = np.array((h >= m) | (h >= 0) & (p == 0), dtype=float)
    uncertain = (h >= 0) & (h < m) & (p > 0) & (p < 1)
    h, m, p = h[uncertain], m[uncertain], p[uncertain]
    parts = (slice(first, first + _AT_A_TIME) for first in range(0, len(h) or 1, _AT_A_TIME))
    cdf[uncertain] = np.concatenate([_cdf(h[part], m[part], p[part]) for part in parts])
    return cdf


def _cdf(h: Floats, m: Floats, p: Floats) -> Floats:
    """P(no more than h heads) is the area beyond p under a beta density: m·P(h heads in m − 1 tosses | p).

    The area is taken on the side away from its mean, so that a small tail keeps its digits.
    """
    t, q = m - 1 - h, 1 - p
    rightwards = (h + 1) * q < (t + 1) * p
    room, other, a, b = np.where(rightwards, [q, p, t, h], [p, q, h, t])
    area = m * np.exp(_log_binomial(h, t, p)) * room * _falling_area(a, b, room / other)
    return np.where(rightwards, area, 1 - area)


def _log_binomial(h: Floats, t: Floats, p: Floats) -> Floats:
    """log P(h heads and t tails), from its peak at p = h / (h + t), as nothing large then cancels."""
    surplus = t * p - h * (1 - p)  # of the expected heads over h
    seen, expected = np.array([h, t]), (h + t) * np.array([p, 1 - p])
    ratios = np.where(2 * expected > seen, np.log1p([surplus, -surplus] / seen), log(expected / seen))
    return np.where(seen > 0, log_poisson_peak(seen) + seen * ratios, 0).sum(axis=0) - log_poisson_peak(h + t)


def _falling_area(a: Floats, b: Floats, r: Floats) -> Floats:
    """The integral of (1 − u)ᵃ(1 + r·u)ᵇ from 0 to 1, by Gauss–Legendre quadrature."""

    def log_density(u: Floats) -> Floats:
        return a * np.log1p(-u) + b * np.log1p(r * u)

    # A parabola guesses where it has fallen. As the log is concave, a Newton step then cannot stop short.
    slope, bend = np.maximum(a - b * r, 0), a + b * r * r
    guess = np.minimum(2 * _FALL / (slope + np.sqrt(slope**2 + 2 * _FALL * bend)), 0.99)
    steepness = a / (1 - guess) - b * r / (1 + r * guess)
    end = np.fmin(guess + (log_density(guess) + _FALL) / steepness.clip(0), 1)
    return end / 2 * (_NODE_WEIGHTS @ np.exp(log_density(end * (_NODES[:, None] + 1) / 2)))
