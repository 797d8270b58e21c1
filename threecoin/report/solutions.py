"""The solutions that starts lead to, in plain words, and the answer to whether the start matters."""

from math import ceil, log
from typing import NamedTuple

import numpy as np

from threecoin.model.inference.checks.known_groups import wilson
from threecoin.model.starts.optima import EndKind, Solution
from threecoin.model.starts.overview import MOST_LISTED, Overview
from threecoin.model.starts.spikes import can_collapse
from threecoin.report.stories.base import Story
from threecoin.report.style import GREY, OTHER_COLOURS, number, percent

UNLISTED = OTHER_COLOURS[MOST_LISTED]
_GREYS = {
    EndKind.EQUAL: "#464b55",
    EndKind.UNUSED: "#5f7d9c",
    EndKind.SADDLE: "#686d77",
    EndKind.COLLAPSED: "#b4b8bf",
    EndKind.SPIKE: "#9a7b5c",
}
_NUMERALS = ("I", "II", "III", "IV", "V", "VI")  # runs have the digits, and coins the letters
_NEARLY_ALL = 0.98  # the starts with two equal components are a hundredth of a map
_SURE = 1.645  # standard errors: advice holds for 19 in 20 draws of the random starts
_RARE, _FEW_UNFINISHED = 0.03, 0.05


class Card(NamedTuple):
    solution: int | None  # among the survey's solutions; None for those that are not listed singly
    badge: str
    colour: str
    name: str
    lines: list[str]
    of_random: str  # the share of the random starts that end there, once it is known
    of_plane: str
    title: str  # the name and the first of these shares
    solutions: tuple[int, ...] = ()  # all that it stands for
    member_name: str = ""  # what any one of them is called


NO_CARD = Card(None, "", GREY, "", [], "", "", "")


class Answer(NamedTuple):
    headline: str
    advice: str = ""
    harmless: bool = False  # whether any start will do


def colours(overview: Overview) -> list[str]:
    """Of each solution and, last, of any end that is none of them."""
    own = dict(zip(overview.listed, OTHER_COLOURS, strict=False))
    shared = {EndKind.MAXIMUM: UNLISTED, EndKind.UNIDENTIFIABLE: OTHER_COLOURS[0], **_GREYS}
    if is_unidentifiable(overview):
        own = dict(zip(overview.listed, (*OTHER_COLOURS[1:MOST_LISTED], OTHER_COLOURS[-1]), strict=False))
    return [own.get(n, shared.get(s.kind, GREY)) for n, s in enumerate(overview.survey.solutions)] + [GREY]


def cards(story: Story, overview: Overview) -> list[Card]:
    say, solutions, shades = story.say, overview.survey.solutions, colours(overview)
    top = max((s.log_likelihood for s in solutions if s.best), default=None)
    numerals = dict(zip(overview.listed, _NUMERALS, strict=False))
    others = [n for n, s in enumerate(solutions) if s.kind == EndKind.MAXIMUM and n not in numerals]

    def card(members: list[int], solution: int | None, name: str, lines: list[str]) -> Card:
        of_random = percent(sum(solutions[n].share for n in members)) if overview.checked else ""
        of_plane = percent(float(np.isin(overview.reached_by_cells, members).mean()))
        title = say("solution.title", name=name, share=of_random) if of_random else name
        badge, colour = numerals.get(members[0], ""), shades[members[0]]
        member_name = say("kind.lower") if solution is None else name
        return Card(
            solution, badge, colour, name, lines, of_random, of_plane, title, tuple(members), member_name
        )

    singly = [
        card([n], n, _name(story, overview, solution), _lines(story, overview, solution, top))
        for n, solution in enumerate(solutions)
        if solution.kind != EndKind.MAXIMUM or n in numerals
    ]
    after = len(numerals) + is_unidentifiable(overview)
    rest = [card(others, None, say("solution.others", n=len(others)), [])] if others else []
    every = singly[:after] + rest + singly[after:]
    return sorted(every, key=lambda one: not solutions[one.solutions[0]].best)


def _name(story: Story, overview: Overview, solution: Solution) -> str:
    if solution.kind != EndKind.MAXIMUM:
        enough = solution.best and overview.checked and not story.family.hold
        return story.say(
            f"kind.{solution.kind}" + "_best" * (enough and solution.kind in (EndKind.EQUAL, EndKind.UNUSED))
        )
    if not solution.best:
        return story.say("kind.lower")
    if not overview.checked:
        return story.say("kind.highest")
    # A likelihood without bound has no global maximum.
    return story.say("kind.best" if can_collapse(story.family) else "kind.global")


def _lines(story: Story, overview: Overview, solution: Solution, top: float | None) -> list[str]:
    if solution.kind not in (EndKind.MAXIMUM, EndKind.UNIDENTIFIABLE):
        return [story.say(f"solution.{solution.kind}")]
    values = story.lines(solution.theta) if solution.kind == EndKind.MAXIMUM else []
    if not overview.on_all_rows:
        return [*values, story.say("solution.from_a_summary")]
    level = story.say("solution.log_likelihood", L=number(solution.log_likelihood))
    if top is not None and not solution.best:
        gap = top - solution.log_likelihood
        level = story.say("solution.lower", level=level, gap=number(gap, places=2 if gap > 0.005 else 4))
    return [*values, level]


def is_unidentifiable(overview: Overview) -> bool:
    return overview.survey.solutions[0].kind == EndKind.UNIDENTIFIABLE


def starts_needed(success: float, tried: int) -> int:
    """How many random starts hold a success 99 times in 100, allowing for the luck of the `tried` ones."""
    least = float(wilson(np.array(success), tried, _SURE)[0])
    return ceil(log(0.01) / log(1 - least))


def answer(story: Story, overview: Overview | None, cancelled: bool = False) -> Answer:
    """Whether the start matters, going by the random starts. What holds only for the plane is said apart."""
    say = story.say
    if overview is None or not overview.checked:
        return Answer(say("matters.cancelled" if cancelled else "matters.looking"))
    survey, on_plane = overview.survey, float(overview.successful_cells.mean())
    success, best = survey.success, next((s for s in survey.solutions if s.best), None)
    if is_unidentifiable(overview) and success > 0.5:
        return Answer(say("matters.ridge"), story.explain_ridge())
    missed = survey.reached[: overview.random][~survey.as_good_as_best[: overview.random]]
    kinds = [survey.solutions[n].kind for n in missed.tolist()]
    unfinished = kinds.count(EndKind.LIMIT) / overview.random
    astray = 1 - success - unfinished  # nobody knows where the unfinished would end
    if unfinished > max(astray, _FEW_UNFINISHED):
        return Answer(say("matters.slow"), say("matters.slow_advice", share=percent(unfinished)))
    if best is None:
        return Answer(say("matters.no_fit"), say("matters.no_fit_advice"))
    if success == 0:
        return Answer(say("matters.none", n=overview.random), say("matters.go_there"))
    needed = starts_needed(success, overview.random)
    advice = [say("matters.one_will_do" if needed == 1 else "matters.needed", n=needed)]
    if overview.cells.unfinished < 0.5 and abs(on_plane - success) > (0.1 if success < _NEARLY_ALL else 0.02):
        advice.append(say("matters.plane" if on_plane else "matters.plane_never", share=percent(on_plane)))
    joined = say("sentence_separator").join(advice)
    if astray <= 1 - _NEARLY_ALL:
        one_end = best.kind == EndKind.MAXIMUM and best.share > _NEARLY_ALL * success - _FEW_UNFINISHED
        return Answer(say("matters.no" if one_end else "matters.flat"), joined, True)
    of = 10 if 0.1 <= astray <= 0.9 else 100
    only_lower = astray - kinds.count(EndKind.MAXIMUM) / overview.random < _RARE
    n = min(round(astray * of), of - 1)
    return Answer(say("matters.lower" if only_lower else "matters.missed", n=n, of=of), joined)
