"""The controls that setting and marking share: the exercises, the seed and the class."""

from typing import Any

from markupsafe import Markup

from threecoin.model.errors import InputError
from threecoin.scenes.homework.assignment import MAX_SEED, Assignment
from threecoin.scenes.homework.class_list import MAX_TEXT, Student, read_class_list
from threecoin.scenes.homework.exercises import EXERCISES
from threecoin.text import LANGUAGES
from threecoin.ui.actions import action, number_in
from threecoin.ui.markup import error_at, render
from threecoin.ui.state.visit import Visit


def current(visit: Visit) -> Assignment:
    return visit.homework.assignment(visit.scene.view, visit.scene.language)


def students(visit: Visit) -> list[Student] | None:
    """None if the list is refused. `controls` then says why."""
    with visit.reporting("class"):
        return read_class_list(visit.homework.class_list)
    return None


def controls(visit: Visit, listed: list[Student] | None) -> Markup:
    return render(
        "homework/assignment",
        visit,
        assignment=current(visit),
        exercises=EXERCISES,
        students=listed,
        refusals={place: error_at(visit, place) for place in ("exercises", "seed", "class")},
    )


def _change(visit: Visit, **changes: Any) -> None:
    visit.homework.own = visit.homework.assignment("homework", visit.scene.language)._replace(**changes)


@action("homework-exercise")
def _tick(visit: Visit, said: list[Any]) -> None:
    ticked = {name: name in current(visit).names for name in EXERCISES} | {said[0]: said[1]}
    with visit.reporting("exercises"):
        if not (names := tuple(name for name in EXERCISES if ticked[name])):
            raise InputError("homework_no_exercise")
        _change(visit, names=names)


@action("homework-seed")
def _seed(visit: Visit, text: str) -> None:
    with visit.reporting("seed"):
        if not 0 <= (seed := number_in(visit, "homework-seed", text, whole=True)) <= MAX_SEED:
            visit.drafts.unread["homework-seed"] = text[:100]
            raise InputError("homework_seed", most=MAX_SEED)
        _change(visit, seed=int(seed))


@action("homework-languages")
def _languages(visit: Visit, listed: str) -> None:
    _change(visit, languages=tuple(each for each in LANGUAGES if each in listed.split(",")) or LANGUAGES)


@action("homework-class")
def _class(visit: Visit, text: str) -> None:
    visit.homework.class_list = text[: MAX_TEXT + 1]
