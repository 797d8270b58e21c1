"""Marking the table of collected answers."""

from collections.abc import Callable
from functools import partial
from typing import Any

from markupsafe import Markup

from threecoin.report.homework import files
from threecoin.report.homework.marks import mark_class
from threecoin.report.style import number
from threecoin.scenes.homework.class_list import Student, read_class_list
from threecoin.scenes.homework.collected import MAX_TEXT
from threecoin.ui.actions import action, download
from threecoin.ui.markup import render
from threecoin.ui.notices import or_notice
from threecoin.ui.state import results
from threecoin.ui.state.visit import Visit
from threecoin.ui.views.homework.assignment import controls, current, students


def show(visit: Visit) -> Markup:
    listed, marks = students(visit), Markup()
    if listed is not None and visit.homework.collected.strip():
        marks = or_notice(visit, partial(_marks, visit, listed))
    return render(
        "homework/marking", visit, assignment=current(visit), controls=controls(visit, listed), marks=marks
    )


def _marks(visit: Visit, listed: list[Student]) -> Markup:
    given = current(visit), tuple(listed), visit.homework.collected
    marks = results.result(visit, "marking", given, partial(mark_class, *given))
    return render("homework/marked", visit, seed=given[0].seed, marks=marks, number=number)


@action("homework-collected")
def _collected(visit: Visit, text: str) -> None:
    visit.homework.collected = text[: MAX_TEXT + 1]


@download("marks")
def _file(visit: Visit, _: Any) -> Callable[[], bytes]:
    say, given = (
        visit.say,
        (current(visit), read_class_list(visit.homework.class_list), visit.homework.collected),
    )
    return lambda: files.marks(say, mark_class(*given))
