"""The list of lessons, and the card that guides one through the live page."""

from typing import Any

from threecoin.report.markup import render, tag
from threecoin.scenes.lessons import LESSONS
from threecoin.ui.state import course
from threecoin.ui.state.visit import BEFORE_LESSONS, Visit
from threecoin.ui.web.components import panel
from threecoin.ui.web.wire import action


def show(visit: Visit) -> None:
    if course.is_sorting(visit):
        panel("sorting", tag("div", course.sorting_now(visit).markup(), css="sorting"))
    else:
        panel(
            "lessons", render("page/lessons", say=visit.say, names=LESSONS, upcoming=course.upcoming(visit))
        )


def guide(visit: Visit) -> None:
    say, lesson, step = visit.say, visit.scene.lesson, visit.scene.step
    if lesson is None or step is None:
        if (own := visit.parked.get(BEFORE_LESSONS)) and not own.is_example:
            panel("way-back", render("page/way_back", say=say))
        return
    course.prepare(visit)
    (name, place), steps = lesson, LESSONS[lesson[0]]
    key, outcome = f"lesson.{name}.{place}", ""
    if place > 1 and (asked := steps[place - 2]).choices:
        answer = say(f"lesson.{name}.{place - 1}.choice{asked.answer}", **asked.numbers)
        guessed = course.guess(visit, back=1)
        verdict = "right" if guessed == asked.answer else "wrong" if guessed else "answer"
        outcome = say(f"lessons.{verdict}", answer=answer)
    card = render(
        "page/lesson",
        say=say,
        lesson=lesson,
        steps=len(steps),
        outcome=outcome,
        text=say(f"{key}.text", **step.numbers),
        choices=[say(f"{key}.choice{c + 1}", **step.numbers) for c in range(step.choices)],
        guess=course.guess(visit),
        then=step.choices and say(f"{key}.try"),
    )
    panel("lesson", card)


@action("lesson")
def _begin(visit: Visit, name: str) -> None:
    if name in LESSONS:
        course.begin(visit, name)


@action("lesson-turn")
def _turn(visit: Visit, said: list[Any]) -> None:
    """It names the step that it was pressed on, so that a double click turns one page."""
    if tuple(said[0]) == visit.scene.lesson:
        course.turn(visit, 1 if said[1] > 0 else -1)


@action("clicker")
def _click(visit: Visit, by: int) -> None:
    if course.clicker(visit) is not None:
        course.click(visit, 1 if by > 0 else -1)


@action("guess")
def _guess(visit: Visit, said: list[Any]) -> None:
    if tuple(said[0]) == visit.scene.lesson:
        visit.drafts.picks[f"lesson.guess.{said[0][1]}"] = int(said[1])


@action("sort")
def _sort(visit: Visit, said: list[int]) -> None:
    if course.is_sorting(visit):
        course.sort(visit, course.sorting_now(visit).moved(*said))


@action("come-back")
def _come_back(visit: Visit, _: Any) -> None:
    if visit.scene.lesson or BEFORE_LESSONS in visit.parked:
        visit.come_back()


@action("stay")
def _stay(visit: Visit, _: Any) -> None:
    visit.parked.pop(BEFORE_LESSONS, None)
