"""Moving through the lessons. For a clicker they are one line: the list, a lesson's steps, the list again."""

from dataclasses import replace
from typing import Any

from threecoin.report.sorting import Sorting
from threecoin.report.working.sheet import PAGE
from threecoin.scenes.lessons import LESSONS
from threecoin.scenes.links import from_fields
from threecoin.scenes.registry import COINS
from threecoin.scenes.scene import Scene
from threecoin.ui.state import working_position
from threecoin.ui.state.choices import Choices, LessonProgress
from threecoin.ui.state.visit import Visit

_THE_END = 10**9
_MOST_SORTS = 60


def _opening(visit: Visit, name: str, place: int) -> Scene:
    scene = from_fields({"lesson": f"{name}:{place}"}, visit.scene.language)
    return replace(scene, presenting=visit.scene.presenting)


def go(visit: Visit, name: str, place: int, finished: bool = False) -> None:
    """If `finished`, as the step is when the clicker has done all that it asks."""
    scene, step = _opening(visit, name, place), LESSONS[name][place - 1]
    if finished and scene.view in working_position.VIEWS:
        scene = replace(scene, line=scene.line + step.steps)
    elif finished:
        scene = replace(scene, iteration=_THE_END if step.play else scene.iteration + step.steps)
    visit.open(scene)
    visit.progress.step = 0
    prepare(visit)


def begin(visit: Visit, name: str) -> None:
    visit.progress = LessonProgress()
    go(visit, name, 1)


def prepare(visit: Visit) -> None:
    """Set all that a step's text relies on, once, however the step was reached."""
    lesson, step, progress = visit.scene.lesson, visit.scene.step, visit.progress
    if lesson and step and (progress.name, progress.step) != lesson:
        kept = progress if progress.name == lesson[0] else LessonProgress(lesson[0])
        visit.progress, visit.choices = replace(kept, step=lesson[1]), Choices()
        for name, value in step.picks.items():
            visit.choices.set(name, value)


def upcoming(visit: Visit) -> int:
    """The lesson that the list marks, counted from 0."""
    return min(max(visit.next_lesson, 0), len(LESSONS))


def turn(visit: Visit, by: int, finished: bool = False) -> None:
    """To the step before or after, which beyond either end of a lesson is the list."""
    names = list(LESSONS)
    if visit.scene.lesson is None:
        if by > 0 and upcoming(visit) < len(names):
            begin(visit, names[upcoming(visit)])
        elif by < 0 < upcoming(visit):
            name = names[upcoming(visit) - 1]
            go(visit, name, len(LESSONS[name]), finished)
        return
    name, place = visit.scene.lesson
    if 1 <= place + by <= len(LESSONS[name]):
        go(visit, name, place + by, finished)
    else:
        visit.come_back()
        visit.look(view="lessons")
        visit.next_lesson = names.index(name) + (by > 0)


def click(visit: Visit, by: int) -> None:
    """A clicker's press that the player had no use for."""
    scene, step = visit.scene, visit.scene.step
    if scene.lesson and is_sorting(visit):
        sorts, sorting = _sorts(visit, scene.lesson[1]), sorting_now(visit)
        if by < 0 and sorts:
            return _keep(visit, sorts[:-1])
        if by > 0 and sorting.helped() != sorting.piles:
            return sort(visit, sorting.helped())
    elif scene.lesson and step and scene.view in working_position.VIEWS:
        opening = _opening(visit, *scene.lesson)
        done = scene.line - opening.line
        if scene.view == opening.view and (done < step.steps if by > 0 else done > 0):
            return visit.look(line=scene.line + by)
    return turn(visit, by, finished=by < 0)


def clicker(visit: Visit) -> dict[str, Any] | None:
    """For keys.js: the iterations that a clicker takes the player through, before Python hears of a press."""
    scene, step = visit.scene, visit.scene.step
    if scene.lesson is None or step is None:
        return {} if scene.view == "lessons" else None
    opening = _opening(visit, *scene.lesson)
    plan = {
        "step": scene.lesson,
        "from": opening.iteration,
        "asking": scene.is_predicting and not guess(visit),
    }
    if (step.steps or step.play) and scene.view == opening.view and scene.view not in working_position.VIEWS:
        plan |= {"until": _THE_END if step.play else opening.iteration + step.steps, "play": step.play}
    return plan


def guess(visit: Visit, back: int = 0) -> int:
    """The prediction made at this step or an earlier one, counted from 1; 0 for none."""
    assert visit.scene.lesson is not None
    return visit.progress.guesses.get(visit.scene.lesson[1] - back, 0)


def is_sorting(visit: Visit) -> bool:
    scene, step = visit.scene, visit.scene.step
    two_coins = scene.model is COINS and visit.setup.components == 2 and len(visit.dataset.data) <= PAGE
    return bool(step and step.sorting) and scene.view == "lessons" and two_coins


def _sorts(visit: Visit, place: int) -> list[str]:
    """Each way in which the rows were sorted at a step, so that Page Up can take one back."""
    return visit.progress.sorts.get(place, [])


def _keep(visit: Visit, sorts: list[str]) -> None:
    assert visit.scene.lesson is not None
    place, progress = visit.scene.lesson[1], visit.progress
    progress.sorts = {step: kept for step, kept in progress.sorts.items() if step < place}
    progress.sorts[place] = sorts[-_MOST_SORTS:]


def sort(visit: Visit, piles: str) -> None:
    assert visit.scene.lesson is not None
    _keep(visit, [*_sorts(visit, visit.scene.lesson[1]), piles])


def sorting_now(visit: Visit) -> Sorting:
    lesson, step = visit.scene.lesson, visit.scene.step
    assert lesson is not None
    assert step is not None
    sorts = [piles for place in range(1, lesson[1] + 1) for piles in _sorts(visit, place)]
    return Sorting.of(visit.story(), step.sorting, sorts[-1] if sorts else "")
