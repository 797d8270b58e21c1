"""Each student's numbers.

Sheets that are printed today may be marked by any later release. So nothing here may change what is drawn:
not a range, a condition or the order of the draws. That is also why they come from SHA-256 and from no
library's random stream. A new kind of problem takes a new name.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from hashlib import sha256
from itertools import count
from typing import NamedTuple, TypeVar

from threecoin.scenes.homework import by_hand
from threecoin.scenes.homework.by_hand import CoinProblem, GaussianProblem, Step, Working
from threecoin.scenes.homework.exercises import QUESTIONS

T = TypeVar("T")
Problem = CoinProblem | tuple[CoinProblem, CoinProblem] | GaussianProblem

_IGNORED = re.compile("[\\s,'\"‘’“”\u200b-\u200f\u202a-\u202e\u2060\ufeff]")
# None of these slips gives a number that could pass for the right one.
_TOLD_APART = ("no_weight", "mu_for_rest", "by_n", "swapped", "rounded", "base_10", "old_mean", "unchanged")


class Problems(NamedTuple):
    coins: CoinProblem
    tie: tuple[CoinProblem, CoinProblem]  # the same single tosses, from two starts
    gaussians: GaussianProblem

    def steps(self, own: Mapping[str, float] | None = None, slip: str = "") -> dict[str, Step]:
        """Of every question, by its label. See `Working`."""
        return {label: step for problem in self for label, step in _steps(problem, own or {}, slip).items()}


def id_key(student: str) -> str:
    """The same for one id however it is typed, and after a spreadsheet has dropped its leading zeros."""
    key = _IGNORED.sub("", unicodedata.normalize("NFKC", student).casefold())
    return re.sub(r"^0*([0-9]+)(\.0+)?$", r"\1", key)


@lru_cache(maxsize=1024)
def problems_of(seed: int, student: str) -> Problems:
    def first_sound(name: str, draw: Callable[["_Draws"], T], is_sound: Callable[[T], bool]) -> T:
        candidates = (draw(_Draws(f"{name}\n{seed}\n{id_key(student)}\n{attempt}")) for attempt in count())
        return next(filter(is_sound, candidates))

    return Problems(
        first_sound("coins", _coins, _are_sound_coins),
        first_sound("tie", _tie, _is_sound_tie),
        first_sound("gaussians", _gaussians, _are_sound_gaussians),
    )


def _labels(letters: str) -> Iterator[str]:
    return (label for label in QUESTIONS if label[0] in letters)


def _steps(problem: Problem, own: Mapping[str, float], slip: str = "") -> dict[str, Step]:
    if isinstance(problem, CoinProblem):
        working = Working(_labels("EML"), own, slip)
        for theta in problem.start, by_hand.coin_iteration(working, problem):
            by_hand.log_likelihood(working, problem, theta)
    elif isinstance(problem, GaussianProblem):
        working = Working(_labels("G"), own, slip)
        by_hand.gaussian_iteration(working, problem)
    else:
        working = Working(_labels("T"), own, slip)
        for each in problem:
            by_hand.log_likelihood(working, each, by_hand.coin_iteration(working, each))
    return working.steps


class _Draws:
    """Choices read off the digits of a hash."""

    def __init__(self, text: str) -> None:
        self._digits = int.from_bytes(sha256(text.encode("utf-8", "replace")).digest(), "big")

    def one(self, options: Sequence[T]) -> T:
        self._digits, place = divmod(self._digits, len(options))
        return options[place]

    def several(self, options: Sequence[T], n: int) -> list[T]:
        left = list(options)
        return [left.pop(self.one(range(len(left)))) for _ in range(n)]

    def hundredths(self) -> int:
        """Of a weight that is far enough from one half to matter."""
        return self.one([*range(25, 45), *range(56, 76)])

    def coin_start(self) -> tuple[float, ...]:
        weight, chances = self.hundredths(), [self.one(range(15, 46)), self.one(range(55, 86))]
        return tuple(number / 100 for number in (weight, *self.several(chances, 2)))


def _coins(draws: _Draws) -> CoinProblem:
    heads, tosses = zip(*draws.several([(h, m) for m in (3, 4, 5) for h in range(m + 1)], 4), strict=True)
    return CoinProblem(heads, tosses, (1, 1, 1, 1), draws.coin_start())


def _tie(draws: _Draws) -> tuple[CoinProblem, CoinProblem]:
    first = CoinProblem((1, 0), (1, 1), tuple(draws.several(range(5, 20), 2)), draws.coin_start())
    return first, first._replace(start=draws.coin_start())


def _gaussians(draws: _Draws) -> GaussianProblem:
    weight, low, gap = draws.hundredths(), draws.one(range(2, 7)), draws.one((2, 3))
    tenths = sorted(draws.several(range(10 * low - 19, 10 * (low + gap) + 20), 5))
    variances = [float(draw) for draw in draws.several((2, 3, 4, 5), 2)]
    start = (weight / 100, (100 - weight) / 100, float(low), float(low + gap), *variances)
    return GaussianProblem(tuple(tenth / 10 for tenth in tenths), start)


def _within(low: float, high: float, *values: float) -> bool:
    """Rounding keeps a value that is exactly on a limit from falling either way with its last bit."""
    return all(low <= round(value, 9) <= high for value in values)


def _apart(first: float, second: float, gap: float) -> bool:
    return not _within(0, gap, abs(first - second))


def _answers(problem: Problem) -> list[float] | None:
    """None if a slip would go unnoticed, or a responsibility is too near 0, one half or 1."""
    steps = _steps(problem, {})
    for label, (value, slips) in steps.items():
        margin = 0.003 * QUESTIONS[label].scale
        if not all(_apart(value, way, margin) for name in _TOLD_APART for way in slips.get(name, ())):
            return None
        if QUESTIONS[label].scale == 1 and not (_within(0.03, 0.97, value) and _apart(value, 0.5, 0.02)):
            return None
    return [step.value for step in steps.values()]


def _are_sound_coins(problem: CoinProblem) -> bool:
    if (answers := _answers(problem)) is None:
        return False
    *mu, _, p, q, before, after = answers
    return min(mu) < 0.5 < max(mu) and _apart(p, q, 0.1) and _apart(before, after, 0.05)


def _is_sound_tie(problem: tuple[CoinProblem, CoinProblem]) -> bool:
    """The two ends differ, and not just by the coins' names."""
    if (answers := _answers(problem)) is None:
        return False
    weights = answers[2], answers[8]
    return _apart(*weights, 0.05) and _apart(sum(weights), 1, 0.05)


def _are_sound_gaussians(problem: GaussianProblem) -> bool:
    if (answers := _answers(problem)) is None:
        return False
    return min(answers[:5]) < 0.5 < max(answers[:5]) and _within(0.5, 10, *answers[-2:])
