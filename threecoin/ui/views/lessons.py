"""The list of lessons, and the card that guides one through the live page."""

from itertools import pairwise
from typing import Any

from markupsafe import Markup

from threecoin.report.glossary import WORKED_OUT, glossed
from threecoin.report.lessons.board import Board
from threecoin.report.markup import tag
from threecoin.scenes.lessons import BEGINNERS_PATH, CHAPTERS, COURSE, LESSONS
from threecoin.ui.actions import action
from threecoin.ui.markup import render
from threecoin.ui.state import lesson_flow
from threecoin.ui.state.visit import BEFORE_LESSONS, Visit


def show(visit: Visit) -> Markup:
    if lesson_flow.is_sorting(visit):
        return tag("div", lesson_flow.sorting_now(visit).markup(), css="sorting")
    if (lesson := visit.scene.lesson) and lesson_flow.has_own_picture(visit):
        board = Board.at(*lesson, visit.scene.language, visit.progress.knobs, lesson_flow.is_asking(visit))
        return tag("div", board.markup(), id="tc-board-{}-{}".format(*lesson))
    return render(
        "lessons",
        visit,
        chapters=CHAPTERS,
        course=COURSE,
        path=BEGINNERS_PATH,
        upcoming=lesson_flow.upcoming(visit),
        entries=WORKED_OUT,
    )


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
        text=glossed(say, f"{key}.text", **step.numbers),
        choices=[say(f"{key}.choice{c + 1}", **step.numbers) for c in range(step.choices)],
        guess=lesson_flow.guess(visit),
        asking=lesson_flow.is_asking(visit),
        onward=dict(pairwise(BEGINNERS_PATH)).get(name) if place == len(steps) else None,
        then=step.choices and say(f"{key}.try"),
    )


@action("lesson")
def _begin(visit: Visit, name: str) -> None:
    if name in LESSONS:
        lesson_flow.begin(visit, name)


@action("first-lesson")
def _begin_the_path(visit: Visit, _: Any) -> None:
    lesson_flow.begin(visit, BEGINNERS_PATH[0])


@action("worked-out")
def _look_up(visit: Visit, entry: str) -> None:
    lesson_flow.go(visit, *WORKED_OUT[entry])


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
        lesson_flow.predict(visit, int(said[1]))


@action("knob")
def _turn_knob(visit: Visit, said: list[Any]) -> None:
    lesson_flow.turn_knob(visit, said[0], float(said[1]))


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
