"""One iteration as a student works it: each number from the earlier ones, rightly and with the usual slips.

The engine cannot do this, as the earlier numbers may be the student's own, and wrong. `problems` picks
numbers on which certain slips show, so changing one of those slips would change students' numbers.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from math import comb, exp, isfinite, log, nan, pi, sqrt
from typing import NamedTuple

_LARGEST = 1e6  # of a student's mean that is worth carrying on with


class CoinProblem(NamedTuple):
    heads: tuple[int, ...]
    tosses: tuple[int, ...]
    frequencies: tuple[int, ...]  # how often each observation was seen
    start: tuple[float, ...]  # π, p, q


class GaussianProblem(NamedTuple):
    values: tuple[float, ...]
    start: tuple[float, ...]  # two weights, two means, two variances


class Step(NamedTuple):
    value: float  # NaN if the earlier numbers lead nowhere
    slips: dict[str, tuple[float, ...]]  # what each slip gives in its place, the likelier slips first


@dataclass
class Working:
    """Collects the steps. Each goes on from the student's `own` number, or else from what `slip` gives."""

    labels: Iterator[str]
    own: Mapping[str, float]
    slip: str = ""
    steps: dict[str, Step] = field(default_factory=dict)

    def number(self, value: float, **slips: float | tuple[float, ...]) -> float:
        return self._record(value, slips, -_LARGEST, _LARGEST)

    def probability(self, value: float, **slips: float | tuple[float, ...]) -> float:
        return self._record(value, slips, 0, 1)

    def _record(
        self, value: float, slips: Mapping[str, float | tuple[float, ...]], low: float, high: float
    ) -> float:
        label = next(self.labels)
        ways = {name: way if isinstance(way, tuple) else (way,) for name, way in slips.items()}
        self.steps[label] = Step(value, ways)
        candidates = self.own.get(label, nan), ways.get(self.slip, (nan,))[0]
        return next((number for number in candidates if low <= number <= high), value)


def _over(above: float, below: float) -> float:
    return above / below if below else nan


def _dot(weights: Sequence[float], values: Sequence[float]) -> float:
    return sum(weight * value for weight, value in zip(weights, values, strict=True))


def _rounded(responsibilities: Sequence[float]) -> list[float]:
    return [float(responsibility > 0.5) for responsibility in responsibilities]


def _responsibility(working: Working, weight: float, first: float, second: float) -> float:
    """`first` and `second` are the observation's probabilities under the two components."""
    right = weight * first / (weight * first + (1 - weight) * second)
    crossed = weight * second / (weight * second + (1 - weight) * first)
    return working.probability(
        right,
        no_weight=first / (first + second),
        swapped=(1 - right, crossed),
        rounded=float(right > 0.5),
    )


def _weight(working: Working, responsibilities: Sequence[float], count: Sequence[int], old: float) -> float:
    right = _dot(responsibilities, count) / sum(count)
    rounded = _dot(_rounded(responsibilities), count) / sum(count)
    return working.probability(right, swapped=1 - right, rounded=rounded, unchanged=old)


def _chance(problem: CoinProblem, chance: float) -> list[float]:
    """Of each observation, from a coin with this chance of heads."""
    return [chance**h * (1 - chance) ** (m - h) for h, m in zip(problem.heads, problem.tosses, strict=True)]


def coin_iteration(working: Working, problem: CoinProblem) -> tuple[float, ...]:
    """Each μ, and then the next π, p and q."""
    (weight, p, q), count = problem.start, problem.frequencies
    chances = zip(_chance(problem, p), _chance(problem, q), strict=True)
    mu = [_responsibility(working, weight, from_b, from_c) for from_b, from_c in chances]
    rest = [1 - each for each in mu]
    heads, tosses = ([f * x for f, x in zip(count, row, strict=True)] for row in problem[:2])

    def estimate(shares: list[float]) -> float:
        return _over(_dot(shares, heads), _dot(shares, tosses))

    improved = [_weight(working, mu, count, weight)]
    for mine, other, old in (mu, rest, p), (rest, mu, q):
        slips = {"mu_for_rest": estimate(mu)} if mine is rest else {}
        improved.append(
            working.probability(
                estimate(mine),
                **slips,
                swapped=estimate(other),
                by_n=(_dot(mine, heads) / sum(count), _dot(mine, heads) / sum(tosses)),
                rounded=estimate(_rounded(mine)),
                unchanged=old,
            )
        )
    return tuple(improved)


def log_likelihood(working: Working, problem: CoinProblem, theta: Sequence[float]) -> None:
    weight, p, q = theta

    def total(first: float, second: float) -> float:
        chances = zip(_chance(problem, p), _chance(problem, q), strict=True)
        sums = [first * from_b + second * from_c for from_b, from_c in chances]
        return _dot(problem.frequencies, [log(each) if each > 0 else nan for each in sums])

    right = total(weight, 1 - weight)
    orders = _dot(
        problem.frequencies, [log(comb(m, h)) for h, m in zip(problem.heads, problem.tosses, strict=True)]
    )
    working.number(
        right,
        base_10=right / log(10),
        no_weight=(total(1, 1), total(0.5, 0.5)),
        swapped=total(1 - weight, weight),
        by_n=right / sum(problem.frequencies),
        binomial=right + orders,
        sign=-right,
    )


def gaussian_iteration(working: Working, problem: GaussianProblem) -> None:
    """Each γ of the first component, and then its next weight, both means and both variances."""
    y, n = problem.values, len(problem.values)
    weight, old_means, old_variances = problem.start[0], problem.start[2:4], problem.start[4:]

    def densities(value: float) -> list[float]:
        pairs = zip(old_means, old_variances, strict=True)
        return [exp(-((value - mean) ** 2) / (2 * v)) / sqrt(2 * pi * v) for mean, v in pairs]

    def average(shares: Sequence[float], values: Sequence[float] = y) -> float:
        return _over(_dot(shares, values), sum(shares))

    def squares(mean: float) -> list[float]:
        return [(value - mean) ** 2 for value in y]

    first = [_responsibility(working, weight, *densities(value)) for value in y]
    gamma = first, [1 - each for each in first]
    _weight(working, first, [1] * n, weight)
    means = [
        working.number(
            average(gamma[k]),
            **({"mu_for_rest": average(first)} if k else {}),
            swapped=average(gamma[1 - k]),
            by_n=_dot(gamma[k], y) / n,
            rounded=average(_rounded(gamma[k])),
            unchanged=old_means[k],
        )
        for k in (0, 1)
    ]
    for k, mean in enumerate(means):
        right = average(gamma[k], squares(mean))
        working.number(
            right,
            old_mean=average(gamma[k], squares(old_means[k])),
            **({"mu_for_rest": average(first, squares(mean))} if k else {}),
            swapped=(average(gamma[1 - k], squares(mean)), average(gamma[1 - k], squares(means[1 - k]))),
            by_n=_dot(gamma[k], squares(mean)) / n,
            rounded=average(_rounded(gamma[k]), squares(mean)),
            deviation=sqrt(right) if isfinite(right) else nan,
            unchanged=old_variances[k],
        )
