"""A file's preview on the page: each answer or correction is tried at once, and used if it reads."""

from dataclasses import replace
from typing import Any

from markupsafe import Markup

from threecoin.data.files import Book
from threecoin.model.errors import InputError
from threecoin.report.markup import note
from threecoin.report.tables.preview import preview
from threecoin.scenes.attempts import Attempt
from threecoin.scenes.pick_model import suited_attempt
from threecoin.scenes.sources import Uploaded
from threecoin.ui.state.tried_file import TriedFile
from threecoin.ui.state.visit import Visit

_ABOUT_THE_SHEET = {"encoding", "sheet", "header", "decimal", "skip", "keep"}  # answers that suit any model


def catch_up(visit: Visit, tried: TriedFile) -> None:
    """A file that has not been read follows the user to another model. Any other change of data closes it."""
    attempt, model = tried.attempt, visit.scene.model
    if tried.beside is not visit.dataset:
        unread = tried.answers is not None or (attempt is not None and attempt.problem is not None)
        if tried.model is model or not unread:
            visit.drafts.file = None
            return
        tried.model, tried.beside, visit.choices.way_in = model, visit.dataset, "file"
        tried.picks_model = False
        if attempt and tried.answers is None:
            tried.try_with(attempt.for_another_model())
    if tried.answers is not None:
        _read(visit, tried, tried.answers)


def _read(visit: Visit, tried: TriedFile, answers: dict[str, Any]) -> None:
    """A file that cannot be read leaves the scene as it was."""
    content, tried.content, tried.answers, tried.refusal = tried.content, None, None, None
    try:
        book = tried.attempt.book if tried.attempt else Book(content or "")
        tried.picks_model &= answers.keys() <= _ABOUT_THE_SHEET
        tried.attempt = (suited_attempt if tried.picks_model else Attempt.make)(tried.model, book, answers)
        if reading := tried.attempt.reading:
            if tried.attempt.picked:
                visit.retell(tried.attempt.model.name)
            tried.model, tried.picks_model, passed = tried.attempt.model, False, visit.scene
            heads_name = reading.heads_name * (reading.heads_name.casefold() != visit.say("term.heads"))
            visit.use(Uploaded(reading.data, tried.name, heads_name, tuple(reading.notes), reading, book))
            tried.beside = visit.dataset
            if tried.attempt.picked and passed.is_example:  # Undo leads straight back to what was seen
                visit.history.scenes = [scene for scene in visit.history.scenes if scene is not passed]
            _forget_older_readings(visit, book)
    except InputError as error:
        if tried.attempt and tried.attempt.reading:  # unfit for the model: the table stays, to be corrected
            tried.attempt = replace(tried.attempt, reading=None, problem=error.with_traceback(None))
            tried.beside = visit.dataset
        else:
            tried.refusal = error.with_traceback(None)


def _forget_older_readings(visit: Visit, book: Book) -> None:
    """Undo keeps few data sets, and corrections to one file must not push the others out."""
    scenes = visit.history.scenes
    own = [
        scene.source for scene in scenes if isinstance(scene.source, Uploaded) and scene.source.book is book
    ]
    visit.history.scenes = [scene for scene in scenes if scene.source not in own or scene.source is own[-1]]


def hear(visit: Visit, tried: TriedFile, answer: list[Any], asked: int | None) -> None:
    catch_up(visit, tried)  # an earlier answer may have come in the same breath
    attempt = tried.attempt
    if attempt is None or visit.drafts.file is not tried or asked not in (None, tried.serial):
        return
    if answer == ["close"]:
        visit.drafts.file = None
    elif answer == ["all_rows"]:
        tried.all_rows = True
    else:
        tried.try_with(attempt.after(answer))
        if answer[0] == "layout" and answer[1] != tried.model.name:
            visit.retell(answer[1])


def show(visit: Visit, tried: TriedFile) -> Markup:
    say, attempt = visit.say, tried.attempt
    if tried.refusal:
        refused = say("upload.not_loaded", name=tried.name) + say("sentence_separator")
        return note(refused + tried.refusal.message(say), "error")
    if attempt is None:
        return Markup()

    try:
        summary = visit.story().summary() if attempt.reading else ""
    except InputError:  # the view says why these data do not suit this many components
        summary = ""
    return preview(say, tried.name, attempt, summary, tried.all_rows, tried.serial)
