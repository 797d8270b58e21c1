"""One skewed or long-tailed population: the best of a few smooth shapes with a single peak."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from threecoin.model.engine.logs import quietly
from threecoin.model.observations import Floats

_FINE = 100  # steps across the data, from which a density will do for the chance of a step
_HANDICAP = 1  # in log-likelihood: a plateau is made to mimic two groups, so to beat it at all is enough
_HALF_BELL = np.sqrt(np.pi / 2)  # the area under half a bell curve whose peak and width are 1
_LOG_ROOT_2PI = 0.5 * np.log(2 * np.pi)


class Shape(NamedTuple):
    log_likelihood: float
    free_parameters: int
    cumulative: Callable[[Floats], Floats]  # or 1 minus it, for a shape that is mirrored


@quietly
def best_shape(x: Floats, count: Floats, step: float) -> Shape:
    """By BIC, among sinh-arcsinh, Student's t, a plateau, and lognormal and gamma leaning either way."""
    coarse = step if step * _FINE > np.ptp(x) else 0.0
    shapes = [_sinh_arcsinh(x, count, coarse), *_leaning(x, count, step, 1), *_leaning(x, count, step, -1)]
    shapes += [_student(x, count, step), _plateau(x, count, step)]
    if coarse:
        shapes = [s._replace(log_likelihood=float(count @ _log_cells(s.cumulative, x, step))) for s in shapes]
    charge = np.log(count.sum()) / 2
    return max(
        shapes, key=lambda s: np.nan_to_num(s.log_likelihood, nan=-np.inf) - charge * s.free_parameters
    )


def _log_cells(cumulative: Callable[[Floats], Floats], x: Floats, step: float) -> Floats:
    """The log of the mean density over all that rounds to each value. A peak on a tie gains nothing by it."""
    return np.log(np.maximum(np.abs(cumulative(x + step / 2) - cumulative(x - step / 2)), 1e-17) / step)


def _student(x: Floats, count: Floats, step: float) -> Shape:
    """By EM, for each of a few degrees of freedom."""
    from scipy.special import betaln, stdtr

    freedom, share, y = np.array([1.5, 2, 2.5, 3, 4, 5, 7, 10])[:, None], count / count.sum(), x - x[0]
    centre = np.full(freedom.shape, y @ share)
    variance = (y - centre) ** 2 @ share[:, None]
    for _ in range(25):
        trust = share / (freedom + (y - centre) ** 2 / variance)
        trust /= trust.sum(axis=1, keepdims=True)
        centre = trust @ y[:, None]
        variance = np.maximum((trust * (y - centre) ** 2).sum(axis=1, keepdims=True), step**2 / 12)
    peak = -betaln(freedom / 2, 0.5) - np.log(freedom * variance) / 2
    log_likelihoods = (peak - (freedom + 1) / 2 * np.log1p((y - centre) ** 2 / variance / freedom)) @ count
    i = int(log_likelihoods.argmax())
    return Shape(
        float(log_likelihoods[i]),
        3,
        lambda at: stdtr(freedom[i], (at - x[0] - centre[i]) / variance[i] ** 0.5),
    )


def _plateau(x: Floats, count: Floats, step: float) -> Shape:
    """A flat top between two halves of bell curves: what two groups would be with their valley filled in."""
    from scipy.optimize import minimize
    from scipy.special import ndtr

    n, span = count.sum(), np.ptp(x)
    y, share = (x - x[0]) / span, count / n
    sharpest = max(step / span / 4, 1 / n)

    def sides(low: float, high: float) -> tuple[Floats, Floats]:
        """How far the values lie beyond each end of the top, and the best widths of the halves there."""
        beyond = np.array([low - y, y - high]).clip(0)
        squares, widths = beyond**2 @ share, np.full(2, 0.1)
        for _ in range(12):
            widths = np.cbrt(squares * ((high - low) / _HALF_BELL + widths.sum())).clip(sharpest)
        return beyond, widths

    def negative_log_likelihood(point: Floats) -> tuple[float, Floats]:
        beyond, widths = sides(point[0], point.sum())
        area, pulls = point[1] + _HALF_BELL * widths.sum(), beyond @ share / widths**2
        value = np.log(area) + beyond**2 @ share @ widths**-2 / 2
        return float(value), np.array([pulls[0] - pulls[1], 1 / area - pulls[1]])

    low, high = np.quantile(y, [0.15, 0.85], weights=share, method="inverted_cdf")
    best = minimize(negative_log_likelihood, [low, high - low], jac=True, method="SLSQP", bounds=[(0, 1)] * 2)
    low, high = best.x.cumsum()
    left, right = sides(low, high)[1]

    def cumulative(at: Floats) -> Floats:
        at = (at - x[0]) / span
        halves = left * ndtr(np.minimum(at - low, 0) / left) + right * (
            ndtr((at - high).clip(0) / right) - 0.5
        )
        return (2 * _HALF_BELL * halves + at.clip(low, high) - low) / (
            high - low + _HALF_BELL * (left + right)
        )

    return Shape(float(-n * (best.fun + np.log(span)) - _HANDICAP), 4, cumulative)


def _leaning(x: Floats, count: Floats, step: float, side: int) -> list[Shape]:
    """Lognormal and gamma, each at the best of many distances between its beginning and the first value."""
    from scipy.special import gammainc, gammaln, ndtr

    first, n, share = (side * x).min(), count.sum(), count / count.sum()
    beyond = side * x - first
    # The likelihood is unbounded at the first value, so it stays as far off as the next values lie.
    nearest = max(step / 2, float(np.sort(beyond)[min(3, len(x) - 1)]) / 30)
    leads = np.geomspace(nearest, 30 * beyond.max(), 60)
    logs = np.log(beyond + leads[:, None])
    mean_log, mean = logs @ share, beyond @ share + leads
    sd = np.sqrt((logs - mean_log[:, None]) ** 2 @ share)
    lognormal = -n * (mean_log + np.log(sd) + _LOG_ROOT_2PI + 0.5)
    gap = np.log(mean) - mean_log
    k = (3 - gap + np.sqrt((gap - 3) ** 2 + 24 * gap)) / (12 * gap)  # within 1.5% of the best (Minka 2002)
    gamma = n * ((k - 1) * mean_log - k - k * np.log(mean / k) - gammaln(k))
    i, j = (
        int(np.nan_to_num(log_likelihoods, nan=-np.inf).argmax()) for log_likelihoods in (lognormal, gamma)
    )

    def since(at: Floats, lead: float) -> Floats:
        return np.maximum(side * at - first + lead, 1e-300)

    return [
        Shape(float(lognormal[i]), 3, lambda at: ndtr((np.log(since(at, leads[i])) - mean_log[i]) / sd[i])),
        Shape(float(gamma[j]), 3, lambda at: gammainc(k[j], since(at, leads[j]) * k[j] / mean[j])),
    ]


def _sinh_arcsinh(x: Floats, count: Floats, step: float) -> Shape:
    """Jones and Pewsey 2009: a normal curve with any skew and any weight of tails."""
    from scipy.optimize import minimize
    from scipy.special import ndtr

    n, share = count.sum(), count / count.sum()
    centre = x[0] + (x - x[0]) @ share
    scale = np.abs(x - centre) @ share

    def inner(point: Floats, at: Floats) -> tuple[Floats, Floats]:
        z = ((at - centre) / scale - point[0]) / np.exp(point[1])
        return z, np.exp(point[3]) * np.arcsinh(z) - point[2]

    def cumulative(point: Floats) -> Callable[[Floats], Floats]:
        return lambda at: ndtr(np.sinh(inner(point, at)[1].clip(-50, 50)))

    def negative_log_likelihood(point: Floats) -> float:
        if step:
            return float(-_log_cells(cumulative(point), x, step) @ share - np.log(scale) - _LOG_ROOT_2PI)
        z, u = inner(point, x)
        each = np.log1p(z**2) / 2 + np.sinh(u) ** 2 / 2 - np.log(np.cosh(u))
        return float(np.nan_to_num(each @ share + point[1] - point[3], nan=1e100, posinf=1e100))

    best = minimize(
        negative_log_likelihood, np.zeros(4), method="L-BFGS-B", bounds=[(-9, 9), (-4, 4), (-4, 4), (-1.5, 1)]
    )
    log_likelihood = -n * (best.fun + np.log(scale) + _LOG_ROOT_2PI)
    return Shape(float(log_likelihood), 4, cumulative(best.x))
