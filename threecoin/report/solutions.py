"""The solutions that starts lead to, in plain words, and the answer to whether the start matters."""

from math import ceil, log
from typing import NamedTuple

from threecoin.model.starts.atlas import MOST_LISTED, Atlas, plane_says_all
from threecoin.model.starts.optima import Kind, Solution
from threecoin.report.stories.base import Story
from threecoin.report.style import GREY, OTHER_COLOURS, number, percent

UNLISTED = OTHER_COLOURS[MOST_LISTED]
_GREYS = {Kind.EQUAL: "#464b55", Kind.SADDLE: "#686d77", Kind.COLLAPSED: "#b4b8bf", Kind.SPIKE: "#9a7b5c"}
_NEARLY_ALL = 0.98  # the starts with two equal components are a hundredth of a map
_VISIBLE = 0.005  # of the plane


class Card(NamedTuple):
    place: int | None  # among the survey's solutions; None for those that are not listed singly
    badge: str
    colour: str
    title: str
    lines: list[str]


class Answer(NamedTuple):
    headline: str
    advice: str = ""
    harmless: bool = False  # whether any start will do


def colours(atlas: Atlas) -> list[str]:
    """Of each solution and, last, of any end that is none of them."""
    return [
        OTHER_COLOURS[min(place, MOST_LISTED)]
        if s.kind in (Kind.MAXIMUM, Kind.RIDGE)
        else _GREYS.get(s.kind, GREY)
        for place, s in enumerate(atlas.survey.solutions)
    ] + [UNLISTED]


def cards(story: Story, atlas: Atlas) -> list[Card]:
    say, solutions = story.say, atlas.survey.solutions
    top = max((s.log_likelihood for s in solutions if s.best), default=None)
    listed, others = list[Card](), [s for s in atlas.survey.maxima if solutions.index(s) >= MOST_LISTED]
    for place, (solution, colour) in enumerate(zip(solutions, colours(atlas), strict=False)):
        if solution.kind != Kind.MAXIMUM or place < MOST_LISTED:
            title = say("solution.title", name=_name(story, atlas, solution), share=percent(solution.share))
            listed.append(Card(place, str(len(listed) + 1), colour, title, _lines(story, solution, top)))
        elif solution is others[0]:
            name, share = say("solution.others", n=len(others)), percent(sum(s.share for s in others))
            listed.append(Card(None, "…", UNLISTED, say("solution.title", name=name, share=share), []))
    if elsewhere := _elsewhere(story, atlas):
        title = say("solution.elsewhere", share=percent(elsewhere))
        listed.append(Card(None, "…", UNLISTED, title, [say("solution.not_at_random")]))
    return listed


def _elsewhere(story: Story, atlas: Atlas) -> float:
    """The share of the plane that ends where none of the random starts did, if that can be seen."""
    if plane_says_all(story.family) or is_ridge(atlas):
        return 0
    ends = atlas.cells.ends
    share = float((atlas.solutions_of(ends.log_likelihood, ends.stop_code) < 0).mean())
    return share if share > _VISIBLE else 0


def _name(story: Story, atlas: Atlas, solution: Solution) -> str:
    if solution.kind == Kind.MAXIMUM:
        return story.say(
            "kind.lower" if not solution.best else "kind.best" if atlas.checked else "kind.highest"
        )
    enough = solution.best and atlas.checked and not story.family.hold
    return story.say(
        f"kind.{solution.kind}" + "_best" * (enough and solution.kind in (Kind.EQUAL, Kind.UNUSED))
    )


def _lines(story: Story, solution: Solution, top: float | None) -> list[str]:
    if solution.kind not in (Kind.MAXIMUM, Kind.RIDGE):
        return [story.say(f"solution.{solution.kind}")]
    height = story.say("solution.height", L=number(solution.log_likelihood))
    if top is not None and not solution.best:
        height = story.say(
            "solution.lower", height=height, gap=number(top - solution.log_likelihood, places=2)
        )
    return [*(story.lines(solution.theta) if solution.kind == Kind.MAXIMUM else []), height]


def is_ridge(atlas: Atlas) -> bool:
    return atlas.survey.solutions[0].kind == Kind.RIDGE


def answer(story: Story, atlas: Atlas | None) -> Answer:
    """Whether the start matters, and how many random starts it takes to find the best fit."""
    say = story.say
    if atlas is None or not atlas.checked:
        return Answer(say("matters.looking"))
    success, best = atlas.survey.success, next((s for s in atlas.survey.solutions if s.best), None)
    if is_ridge(atlas) and success > 0.5:
        return Answer(say("matters.ridge"))
    if best is None:
        return Answer(say("matters.no_fit"))
    if success == 0:
        return Answer(say("matters.none"), say("matters.change_the_rest"))
    if success >= _NEARLY_ALL:
        key = "rarely" if _elsewhere(story, atlas) else "no" if best.kind == Kind.MAXIMUM else "flat"
        return Answer(say(f"matters.{key}"), say("matters.one_will_do"), harmless=True)
    needed = say("matters.needed", n=ceil(log(0.01) / log(1 - success)))
    of = 10 if 0.1 <= success <= 0.9 else 100
    lower = all(s.kind == Kind.MAXIMUM or s.share < 0.03 for s in atlas.survey.solutions)
    n = min(round((1 - success) * of), of - 1)
    return Answer(say("matters.lower" if lower else "matters.missed", n=n, of=of), needed)
