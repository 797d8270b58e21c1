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
    if finished:
        visit.progress.knobs = _goals(visit)


def begin(visit: Visit, name: str) -> None:
    visit.progress = LessonProgress()
    go(visit, name, 1)


def prepare(visit: Visit) -> None:
    """Set all that a step's text relies on, once, however the step was reached."""
    lesson, step, progress = visit.scene.lesson, visit.scene.step, visit.progress
    if lesson is None or step is None:
        return
    if (progress.name, progress.step) != lesson:
        kept = progress if progress.name == lesson[0] else LessonProgress(lesson[0])
        visit.progress, visit.choices = replace(kept, step=lesson[1], knobs={}), Choices()
        for name, value in step.picks.items():
            visit.choices.set(name, value)
    _close_predictions(visit, *lesson)


def _close_predictions(visit: Visit, name: str, place: int) -> None:
    """It is too late to predict once the answer is given, or the viewer has tried it out."""
    guesses, scene = visit.progress.guesses, visit.scene
    guesses.setdefault(place - 1, 0)
    if is_asking(visit):
        opening = _opening(visit, name, place)
        moved = (scene.iteration, scene.line) != (opening.iteration, opening.line)
        if moved or visit.progress.knobs or visit.choices.shown_question:
            guesses[place] = 0


def is_asking(visit: Visit) -> bool:
    """Whether a prediction is awaited. Making one uncovers the answer, so it is made once."""
    lesson = visit.scene.lesson
    return lesson is not None and visit.scene.is_predicting and lesson[1] not in visit.progress.guesses


def predict(visit: Visit, choice: int) -> None:
    prepare(visit)
    if visit.scene.lesson and is_asking(visit):
        visit.progress.guesses[visit.scene.lesson[1]] = choice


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
    elif has_own_picture(visit):
        wanted, turned = _goals(visit) if by > 0 else {}, visit.progress.knobs
        if (wanted or by < 0) and wanted != turned:
            visit.progress.knobs = wanted
            return None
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
        "asking": is_asking(visit),
    }
    if (step.steps or step.play) and scene.view == opening.view and scene.view not in working_position.VIEWS:
        plan |= {"until": _THE_END if step.play else opening.iteration + step.steps, "play": step.play}
    return plan


def guess(visit: Visit, back: int = 0) -> int:
    """The prediction made at this step or an earlier one, counted from 1; 0 for none."""
    assert visit.scene.lesson is not None
    return visit.progress.guesses.get(visit.scene.lesson[1] - back, 0)


def has_own_picture(visit: Visit) -> bool:
    """Whether the step shows something of its own, in which the sidebar plays no part."""
    step = visit.scene.step
    return is_sorting(visit) or bool(step and step.picture and visit.scene.view == "lessons")


def turn_knob(visit: Visit, name: str, value: float) -> None:
    if visit.scene.step and name in visit.scene.step.knobs:
        visit.progress.knobs[name] = visit.scene.step.knobs[name].clamped(value)


def _goals(visit: Visit) -> dict[str, float]:
    assert visit.scene.step is not None
    return {name: knob.goal for name, knob in visit.scene.step.knobs.items() if knob.goal is not None}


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
