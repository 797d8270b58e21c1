"""The list of lessons, and the card that guides one through the live page."""

from typing import Any

from markupsafe import Markup

from threecoin.report.markup import tag
from threecoin.scenes.lessons import LESSONS
from threecoin.ui.actions import action
from threecoin.ui.markup import render
from threecoin.ui.state import lesson_flow
from threecoin.ui.state.visit import BEFORE_LESSONS, Visit


def show(visit: Visit) -> Markup:
    if lesson_flow.is_sorting(visit):
        return tag("div", lesson_flow.sorting_now(visit).markup(), css="sorting")
    return render("lessons", visit, names=LESSONS, upcoming=lesson_flow.upcoming(visit))


def guide(visit: Visit) -> Markup:
    say, lesson, step = visit.say, visit.scene.lesson, visit.scene.step
    if lesson is None or step is None:
        own = visit.parked.get(BEFORE_LESSONS)
        return render("way_back", visit) if own and not own.is_example else Markup()
    (name, place), steps = lesson, LESSONS[lesson[0]]
    key, outcome = f"lesson.{name}.{place}", ""
    if place > 1 and (asked := steps[place - 2]).choices:
        answer = say(f"lesson.{name}.{place - 1}.choice{asked.answer}", **asked.numbers)
        guessed = lesson_flow.guess(visit, back=1)
        verdict = "right" if guessed == asked.answer else "wrong" if guessed else "answer"
        outcome = say(f"lessons.{verdict}", answer=answer)
    return render(
        "lesson",
        visit,
        lesson=lesson,
        steps=len(steps),
        outcome=outcome,
        text=say(f"{key}.text", **step.numbers),
        choices=[say(f"{key}.choice{c + 1}", **step.numbers) for c in range(step.choices)],
        guess=lesson_flow.guess(visit),
        then=step.choices and say(f"{key}.try"),
    )


@action("lesson")
def _begin(visit: Visit, name: str) -> None:
    if name in LESSONS:
        lesson_flow.begin(visit, name)


@action("lesson-turn")
def _turn(visit: Visit, said: list[Any]) -> None:
    """It names the step that it was pressed on, so that a double click turns one page."""
    if tuple(said[0]) == visit.scene.lesson:
        lesson_flow.turn(visit, 1 if said[1] > 0 else -1)


@action("clicker")
def _click(visit: Visit, by: int) -> None:
    if lesson_flow.clicker(visit) is not None:
        lesson_flow.click(visit, 1 if by > 0 else -1)


@action("guess")
def _guess(visit: Visit, said: list[Any]) -> None:
    if tuple(said[0]) == visit.scene.lesson:
        visit.progress.guesses[said[0][1]] = int(said[1])


@action("sort")
def _sort(visit: Visit, said: list[int]) -> None:
    if lesson_flow.is_sorting(visit):
        lesson_flow.sort(visit, lesson_flow.sorting_now(visit).moved(*said))


@action("come-back")
def _come_back(visit: Visit, _: Any) -> None:
    if visit.scene.lesson or BEFORE_LESSONS in visit.parked:
        visit.come_back()


@action("stay")
def _stay(visit: Visit, _: Any) -> None:
    visit.parked.pop(BEFORE_LESSONS, None)
