"""Setting homework: what to print, what to collect it in, and the link for the class."""

from collections.abc import Callable
from functools import partial
from urllib.parse import urlencode

from markupsafe import Markup

from threecoin.report.homework import files
from threecoin.report.homework.paper import Paper
from threecoin.scenes.homework.assignment import Assignment
from threecoin.scenes.homework.class_list import Student, read_class_list
from threecoin.scenes.links import VERSION
from threecoin.text import LANGUAGES
from threecoin.ui.actions import download
from threecoin.ui.addresses import is_private, page_url, qr_code
from threecoin.ui.markup import render
from threecoin.ui.state.visit import Visit
from threecoin.ui.views.homework.assignment import controls, current, students


def show(visit: Visit) -> Markup:
    assignment, listed = current(visit), students(visit)
    link = f"{page_url(visit)}?{_practice_query(assignment)}"
    languages = {language: visit.say(f"homework.in.{language}") for language in LANGUAGES}
    first = listed[0] if listed else Student(visit.say("homework.sample_id"))
    return render(
        "homework/setting",
        visit,
        assignment=assignment,
        controls=controls(visit, listed),
        languages=languages | {",".join(LANGUAGES): visit.say("homework.in.both")},
        students=listed,
        link=link,
        code=not is_private(link) and qr_code(link),
        paper=Paper(assignment, first, assignment.languages),
    )


def _practice_query(assignment: Assignment) -> str:
    """With both languages ticked, each student's browser picks one."""
    fields = {"v": str(VERSION), "view": "practice"} | assignment.to_fields()
    languages = fields.pop("sheets")
    return urlencode(fields | ({"lang": languages} if languages in LANGUAGES else {}), safe=",")


@download("homework")
def _file(visit: Visit, kind: str) -> Callable[[], bytes]:
    assignment, listed = current(visit), read_class_list(visit.homework.class_list)
    if kind in ("sheets", "keys"):
        return partial(files.sheets if kind == "sheets" else files.keys, assignment, listed)
    return partial(files.answers if kind == "answers" else files.empty_table, visit.say, assignment, listed)
