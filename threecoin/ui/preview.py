"""A file's preview on the page: each answer or correction is tried at once, and used if it reads."""

from dataclasses import replace
from typing import Any

from markupsafe import Markup

from threecoin.model.errors import InputError
from threecoin.report.tables.preview import preview
from threecoin.scenes.attempts import Attempt
from threecoin.scenes.registry import STORIES
from threecoin.scenes.row_search import RowSearch
from threecoin.scenes.sources import Uploaded
from threecoin.text import Words
from threecoin.ui.state.tried_file import Request, TriedFile
from threecoin.ui.state.visit import Visit


def reopened(visit: Visit, source: Uploaded) -> TriedFile:
    """The preview of the data on show."""
    assert source.reading
    attempt = Attempt.behind(visit.scene.model, source.reading, source.book)
    return TriedFile(source.name, visit.dataset, visit.scene.model, book=attempt.book, attempt=attempt)


def hear(tried: TriedFile, answer: list[Any]) -> None:
    if (attempt := tried.attempt) is None:
        return
    if pending := tried.request:  # an earlier answer is still being tried
        choices = attempt.choices | pending.answers if pending.model is attempt.model else pending.answers
        attempt = replace(attempt, model=pending.model, answers=pending.answers, choices=choices)
    answers = attempt.after(answer)
    if answer[0] == "layout":
        tried.is_model_chosen = True
        tried.try_with(Request(STORIES[answer[1]], answers))
    elif replace(attempt, answers=answers).about_the_sheet == answers and (
        attempt.problem or answer[1] == "sheet"
    ):
        tried.try_with(Request(tried.model_on_show, answers, picks_model=True))
    else:
        tried.try_with(Request(attempt.model, answers))
    if answer[:2] in (["set", "sheet"], ["set", "encoding"], ["set", "header"]):
        tried.search = None


def find_rows(tried: TriedFile, text: str) -> None:
    tried.search = RowSearch.of(tried.attempt, text) if tried.attempt else None


def open_rows(tried: TriedFile, first: int) -> None:
    tried.search = RowSearch(opened=first)


def show(visit: Visit, tried: TriedFile, attempt: Attempt) -> Markup:
    """In the words of the model that the file is being read for."""
    say = visit.say if attempt.model is visit.scene.model else Words(visit.scene.language, attempt.model.name)
    try:
        summary = visit.story().summary() if attempt.reading else ""
    except InputError:  # the view says why these data do not suit this many components
        summary = ""
    return preview(say, tried.name, attempt, summary, tried.search or RowSearch(), tried.serial)
