"""Bringing in a file or pasted cells. The readers are loaded only once there is something to read."""

from typing import Any

from markupsafe import Markup

from threecoin.model.errors import InputError
from threecoin.report.markup import joined, note
from threecoin.scenes.sources import Uploaded
from threecoin.ui.actions import action, upload
from threecoin.ui.markup import render
from threecoin.ui.state.tried_file import TriedFile
from threecoin.ui.state.visit import Visit

ENDINGS = (".csv", ".tsv", ".txt", ".dat", ".xlsx", ".xlsm", ".xls", ".ods")


def choose(visit: Visit) -> Markup:
    """In the sidebar."""
    source = visit.scene.source
    return render("upload", visit, endings=ENDINGS, source=source if isinstance(source, Uploaded) else None)


def _take(visit: Visit, name: str, content: bytes | str | InputError) -> None:
    tried = visit.drafts.file = TriedFile(name, visit.scene.model, visit.dataset, picks_model=True)
    if isinstance(content, InputError):
        tried.refusal = content
    else:
        tried.content, tried.pasted = content, content if isinstance(content, str) else None
        tried.try_with({})


upload("table", ENDINGS)(_take)


@action("paste")
def _paste(visit: Visit, text: str | None) -> None:
    drafts = visit.drafts
    drafts.pasted = drafts.pasted if text is None else text
    # Leaving the box has already sent what the button is about to.
    if drafts.pasted.strip() and not (drafts.file and drafts.file.pasted == drafts.pasted):
        _take(visit, visit.say("upload.pasted"), drafts.pasted)


@action("check-reading")
def _check(visit: Visit, _: Any) -> None:
    source, model = visit.scene.source, visit.scene.model
    if isinstance(source, Uploaded) and source.reading:
        from threecoin.scenes.attempts import Attempt

        attempt = Attempt.behind(model, source.reading, source.book)
        visit.drafts.file = TriedFile(source.name, model, visit.dataset, attempt=attempt)


@action("preview")
def _answer(visit: Visit, said: dict[str, Any]) -> None:
    if visit.drafts.file:
        from threecoin.ui import preview

        preview.hear(visit, visit.drafts.file, said["answer"], said["asked"])


def is_asking(visit: Visit) -> bool:
    """Whether a question about the file stands in place of the view."""
    return visit.drafts.file is not None and visit.drafts.file.is_asking


def stop_asking(visit: Visit) -> None:
    visit.drafts.file = None


def report(visit: Visit) -> Markup:
    """Above the view: the preview of a file, or else the rows left out of the data on show."""
    if visit.drafts.file:
        from threecoin.ui import preview

        preview.catch_up(visit, visit.drafts.file)
    return preview.show(visit, visit.drafts.file) if visit.drafts.file else left_out_notes(visit)


def left_out_notes(visit: Visit) -> Markup:
    source = visit.scene.source
    notes = source.notes if isinstance(source, Uploaded) else ()
    return joined([note(" ".join(entry.message(visit.say) for entry in notes), "warning")] if notes else [])
