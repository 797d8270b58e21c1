"""A student's worked key, from the engine and the formulas that The working shows."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from threecoin.model.engine.sweep import next_theta
from threecoin.model.explain.counting import log_joints
from threecoin.model.explain.updates import update_of
from threecoin.model.families.base import Family
from threecoin.model.fitting import prepare
from threecoin.model.observations import Floats, Observations, Tosses, Values
from threecoin.report.stories.base import Formula, Story, latex, latex_from_log
from threecoin.report.stories.choose import tell
from threecoin.report.style import number
from threecoin.report.working.notation import Notation
from threecoin.report.working.sums import Fraction, updated
from threecoin.scenes.homework.by_hand import CoinProblem, GaussianProblem
from threecoin.scenes.homework.exercises import Exercise
from threecoin.scenes.homework.problems import Problems
from threecoin.scenes.registry import STORIES
from threecoin.scenes.sources import Dataset
from threecoin.text import Words


class Block(NamedTuple):
    """Lines of formulas in LaTeX, with the formulas of a line side by side."""

    kind: str  # "rows" for an observation to a line, under the general formulas; otherwise "results"
    lines: list[list[str]]


@dataclass(frozen=True)
class _Iteration:
    name: str  # of the story
    family: Family
    theta: Floats

    @classmethod
    def of(cls, problem: CoinProblem | GaussianProblem) -> "_Iteration":
        data: Observations
        if isinstance(problem, GaussianProblem):
            name, data = "gaussians", Values(problem.values)
        else:
            repeated = problem.frequencies if max(problem.frequencies) > 1 else None
            name, data = "coins", Tosses(problem.heads, problem.tosses, repeated)
        family, theta = prepare(data, STORIES[name].parameters(problem.start, 1))
        return cls(name, family, theta[..., 0])

    @cached_property
    def story(self) -> Story:
        """Only its formulas are used, and those are the same in every language."""
        return tell(Words("en", self.name), Dataset(self.family.data), self.family)

    @cached_property
    def improved(self) -> Floats:
        return next_theta(self.family, self.theta)

    def e_step(self) -> Block:
        return _rows([self._e_formulas(row) for row in range(len(self.family.data))])

    def terms(self, iteration: int) -> Block:
        """Each coin's term in the probability of each observation."""
        theta = self.improved if iteration else self.theta
        return _rows([self.story.e_formulas(theta, row, 0)[:-1] for row in range(len(self.family.data))])

    def _e_formulas(self, row: int) -> list[Formula]:
        """Each component's term, and the first one's responsibility."""
        *terms, responsibility = self.story.e_formulas(self.theta, row, 0)
        if self.story.grouped:
            terms += self.story.e_formulas(self.theta, row, 1)[:-1]
            terms = [term._replace(general=rf"{term.general},\ k = {k}") for k, term in enumerate(terms, 1)]
        return [*terms, responsibility]

    def m_step(self) -> Block:
        lines = []
        for quantity in updated(self.story):
            update = update_of(self.family, self.improved, quantity.slot, quantity.component)
            worked = Fraction(self.story, quantity, update, update.sums(self.theta), self.improved).formula()
            lines.append(f"{worked.general} {worked.worked}")
        return Block("results", [lines])

    def log_likelihood(self, iteration: int) -> Block:
        data, theta = self.family.data, self.improved if iteration else self.theta
        logs = np.logaddexp.reduce(log_joints(self.family, theta, slice(None)), axis=1)
        terms = (
            (rf"{times:.0f}\," if data.counted else "") + rf"\ln({latex_from_log(log)})"
            for times, log in zip(data.count, logs, strict=True)
        )
        general = rf"L^{{({iteration})}} = {Notation(self.story).each_row}\,\ln(t_{{j1}} + t_{{j2}})"
        result = rf"\mathbf{{{latex(number(float(data.count @ logs)))}}}"
        return Block("results", [[f"{general} = {' + '.join(terms)} = {result}"]])


def _rows(rows: list[list[Formula]]) -> Block:
    return Block(
        "rows", [[each.general for each in rows[0]], *([each.worked for each in row] for row in rows)]
    )


def worked(problems: Problems, exercise: Exercise, part: int, after_e_step: bool = True) -> list[Block]:
    """The E-step's working has the terms of the first log-likelihood."""
    if exercise.problem == "tie":
        tie = _Iteration.of(problems.tie[part])
        return [tie.e_step(), tie.m_step(), tie.log_likelihood(1)]
    if exercise.problem == "gaussians":
        gaussians = _Iteration.of(problems.gaussians)
        return [gaussians.m_step() if part else gaussians.e_step()]
    coins = _Iteration.of(problems.coins)
    if exercise.name == "likelihood":
        before = [] if after_e_step else [coins.terms(0)]
        return [*before, coins.log_likelihood(0), coins.terms(1), coins.log_likelihood(1)]
    return [coins.e_step() if exercise.name == "e-step" else coins.m_step()]
