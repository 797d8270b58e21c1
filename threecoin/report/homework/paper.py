"""One student's exercises as they are put, on paper and on the page, in one language or both."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from markupsafe import Markup

from threecoin.report.markup import joined, tag
from threecoin.report.style import brief, number
from threecoin.report.working.marking import written_tolerance
from threecoin.scenes.homework.assignment import Assignment
from threecoin.scenes.homework.class_list import Student
from threecoin.scenes.homework.exercises import Exercise, Question
from threecoin.scenes.homework.problems import Problems, problems_of
from threecoin.text import Words

_COIN_SYMBOLS = ("π⁽⁰⁾", "p⁽⁰⁾", "q⁽⁰⁾")
_GAUSSIAN_SYMBOLS = ("α₁", "α₂", "μ₁", "μ₂", "σ₁²", "σ₂²")


@dataclass(frozen=True)
class Paper:
    assignment: Assignment
    student: Student
    languages: Sequence[str]

    @cached_property
    def problems(self) -> Problems:
        return problems_of(self.assignment.seed, self.student.id)

    @cached_property
    def answers(self) -> dict[str, float]:
        return {label: step.value for label, step in self.problems.steps().items()}

    def in_each_language(self, texts: Sequence[str]) -> Markup:
        tags = (Words(language)("html_language") for language in self.languages)
        return joined(tag("span", text, lang=language) for text, language in zip(texts, tags, strict=True))

    def say(self, key: str, /, **values: object) -> Markup:
        return self.in_each_language([Words(language)(key, **values) for language in self.languages])

    def opens_problem(self, exercise: Exercise) -> bool:
        """Whether it is the first of the exercises on its data."""
        return exercise is next(
            each for each in self.assignment.exercises if each.problem == exercise.problem
        )

    def starts(self, exercise: Exercise) -> list[list[str]]:
        """The equations of each set of initial values."""
        if exercise.problem == "gaussians":
            return [_equations(_GAUSSIAN_SYMBOLS, self.problems.gaussians.start)]
        problems = self.problems.tie if exercise.problem == "tie" else [self.problems.coins]
        return [_equations(_COIN_SYMBOLS, problem.start) for problem in problems]

    def given(self, exercise: Exercise) -> list[str]:
        return [f"{q.symbol} = {self.answer(q)}" for q in self.assignment.given(exercise)]

    def answer(self, question: Question) -> str:
        return number(self.answers[question.label])

    def tolerance(self, question: Question) -> str:
        return "±" + written_tolerance(question.scale)


def _equations(symbols: Sequence[str], values: Sequence[float]) -> list[str]:
    return [f"{symbol} = {brief(value)}" for symbol, value in zip(symbols, values, strict=True)]
