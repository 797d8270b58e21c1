"""Bringing in a file or pasted cells. The readers are loaded only once there is something to read."""

from typing import Any

from markupsafe import Markup

from threecoin.data.limits import room_for
from threecoin.model.errors import InputError
from threecoin.report.markup import joined, note
from threecoin.scenes import dataset_cache
from threecoin.scenes.sources import Example, Uploaded
from threecoin.ui.actions import action, number_in, upload
from threecoin.ui.markup import render
from threecoin.ui.state.tried_file import Request, TriedFile
from threecoin.ui.state.visit import Visit

ENDINGS = (".csv", ".tsv", ".txt", ".dat", ".xlsx", ".xlsm", ".xls", ".ods")


def choose(visit: Visit) -> Markup:
    """In the sidebar."""
    source = visit.scene.source
    return render("upload", visit, endings=ENDINGS, source=source if isinstance(source, Uploaded) else None)


def _take(visit: Visit, name: str, content: bytes | str | InputError) -> None:
    _close(visit, None)
    tried = visit.drafts.file = TriedFile(name, visit.dataset, visit.scene.model)
    try:
        if isinstance(content, InputError):
            raise content
        dataset_cache.claim(tried, room_for(content))
    except InputError as refusal:
        tried.refuse(refusal)
    else:
        tried.content = content
        tried.try_with(Request(visit.scene.model, picks_model=True))


upload("table", ENDINGS)(_take)


@action("paste")
def _paste(visit: Visit, text: str | None) -> None:
    drafts = visit.drafts
    drafts.pasted = drafts.pasted if text is None else text
    # Leaving the box has already sent what the button is about to.
    if drafts.file and drafts.file.content == drafts.pasted:
        drafts.file.is_set_aside = False
    elif drafts.pasted.strip():
        _take(visit, visit.say("upload.pasted"), drafts.pasted)


@action("check-reading")
def _check(visit: Visit, _: Any) -> None:
    source = visit.scene.source
    if isinstance(source, Uploaded) and source.reading:
        from threecoin.ui import preview

        _close(visit, None)
        visit.drafts.file = preview.reopened(visit, source)


@action("preview")
def _answer(visit: Visit, said: dict[str, Any]) -> None:
    if (tried := _current(visit)) and said["asked"] in (None, tried.serial):
        from threecoin.ui import preview

        preview.hear(tried, said["answer"])


@action("same-tosses")
def _same_tosses(visit: Visit, text: str) -> None:
    tosses = int(number_in(visit, "same-tosses", text, whole=True)) if text.strip() else ""
    _answer(visit, {"answer": ["set", "tosses", tosses], "asked": None})


@action("find-rows")
def _find_rows(visit: Visit, text: str) -> None:
    if visit.drafts.file:
        from threecoin.ui import preview

        preview.find_rows(visit.drafts.file, text)


@action("open-rows")
def _open_rows(visit: Visit, first: int) -> None:
    if visit.drafts.file:
        from threecoin.ui import preview

        preview.open_rows(visit.drafts.file, int(first))


@action("close-file")
def _close(visit: Visit, _: Any) -> None:
    if visit.drafts.file:
        visit.drafts.file.let_go()
    visit.drafts.file = None
    visit.jobs.forget("reading")


@action("back-to-file")
def _back(visit: Visit, _: Any) -> None:
    if visit.drafts.file:
        visit.drafts.file.is_set_aside = False


def set_aside(visit: Visit) -> None:
    """The user turns to a tab. A file that is still unread waits, and any other preview is done with."""
    if (tried := visit.drafts.file) and tried.is_unread:
        tried.is_set_aside = True
    else:
        _close(visit, None)


def _current(visit: Visit) -> TriedFile | None:
    """An unread file follows the user to another model. Any other change of data closes the preview."""
    tried, model = visit.drafts.file, visit.scene.model
    if tried and tried.beside is not visit.dataset:
        if tried.model_on_show is model or not tried.is_unread or visit.scene.lesson:
            _close(visit, None)
            return None
        tried.beside, tried.model_on_show, visit.choices.way_in = visit.dataset, model, "file"
        tried.try_with(Request(model, tried.attempt.about_the_sheet if tried.attempt else {}))
    if tried and tried.request:
        from threecoin.ui import file_reading

        file_reading.catch_up(visit, tried)
    return tried


def hides_view(visit: Visit) -> bool:
    """While a file is in question or being read, the old data's results would pass for its own."""
    tried = visit.drafts.file
    return tried is not None and not tried.is_set_aside and (tried.is_asking or tried.request is not None)


def report(visit: Visit) -> Markup:
    """Above the view: how far a file has got, or else the rows left out of the data on show."""
    if (tried := _current(visit)) is None:
        return left_out_notes(visit)
    table = Markup()
    if tried.attempt and not tried.is_set_aside:
        from threecoin.ui import preview

        table = preview.show(visit, tried, tried.attempt)
    is_other_data = (tried.is_unread or tried.refusal) and not hides_view(visit)
    return render(
        "tried_file", visit, tried=tried, preview=table, on_show=_on_show(visit) if is_other_data else ""
    )


def _on_show(visit: Visit) -> str:
    say, source = visit.say, visit.scene.source
    if isinstance(source, Uploaded):
        is_earlier_reading = (
            visit.drafts.file and visit.drafts.file.book and visit.drafts.file.book is source.book
        )
        return say("upload.still_reading" if is_earlier_reading else "upload.still_file", name=source.name)
    if isinstance(source, Example) and not visit.scene.lesson:
        return say("upload.still_example", name=say(f"example.{source.name}.title"))
    return say("upload.still_earlier")


def left_out_notes(visit: Visit) -> Markup:
    source = visit.scene.source
    notes = source.notes if isinstance(source, Uploaded) else ()
    return joined([note(" ".join(entry.message(visit.say) for entry in notes), "warning")] if notes else [])
