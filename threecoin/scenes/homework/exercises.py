"""The exercises, and the numbers that each asks for. Labels such as M2 head the collected answers."""

from collections.abc import Iterable
from typing import NamedTuple

PROBABILITY, MEASURE = 1.0, 10.0  # the scales at which answers are marked
_SUBSCRIPTS = "₁₂₃₄₅"


class Question(NamedTuple):
    label: str
    symbol: str
    scale: float


class Exercise(NamedTuple):
    name: str
    problem: str  # the field of `Problems` that it is about
    parts: tuple[tuple[Question, ...], ...]  # a line of boxes each

    @property
    def questions(self) -> list[Question]:
        return [question for part in self.parts for question in part]


def _exercise(name: str, problem: str, letter: str, *parts: list[tuple[str, float]]) -> Exercise:
    labels = (f"{letter}{n}" for n in range(1, 100))
    return Exercise(
        name, problem, tuple(tuple(Question(next(labels), *asked) for asked in part) for part in parts)
    )


def _asked(symbols: Iterable[str], scale: float = PROBABILITY) -> list[tuple[str, float]]:
    return [(symbol, scale) for symbol in symbols]


_MU = _asked(f"μ{j}" for j in _SUBSCRIPTS[:4])
_NEXT = _asked(["π⁽¹⁾", "p⁽¹⁾", "q⁽¹⁾"])
_L = _asked(["L⁽⁰⁾", "L⁽¹⁾"], MEASURE)
_FROM_ONE_START = [*_MU[:2], *_NEXT, _L[1]]

EXERCISES = {
    exercise.name: exercise
    for exercise in (
        _exercise("e-step", "coins", "E", _MU),
        _exercise("m-step", "coins", "M", _NEXT),
        _exercise("likelihood", "coins", "L", _L),
        _exercise("tie", "tie", "T", _FROM_ONE_START, _FROM_ONE_START),
        _exercise(
            "gaussians",
            "gaussians",
            "G",
            _asked(f"γ{j}₁" for j in _SUBSCRIPTS),
            _asked(["α₁"]) + _asked(["μ₁", "μ₂", "σ₁²", "σ₂²"], MEASURE),
        ),
    )
}
QUESTIONS = {question.label: question for exercise in EXERCISES.values() for question in exercise.questions}
