"""Bringing in a file or pasted cells. The readers are loaded only once there is something to read."""

from contextlib import nullcontext
from functools import partial
from typing import Any

import streamlit as st
from markupsafe import Markup

from threecoin.model.errors import InputError
from threecoin.report.markup import joined, note
from threecoin.scenes.sources import Uploaded
from threecoin.ui import widgets
from threecoin.ui.file_box import file_box
from threecoin.ui.state.tried_file import TriedFile
from threecoin.ui.state.visit import Visit
from threecoin.ui.web.wire import action

_TYPES = ("csv", "tsv", "txt", "dat", "xlsx", "xlsm", "xls", "ods")


def _take(visit: Visit, name: str, content: bytes | str | InputError) -> None:
    tried = visit.drafts.file = TriedFile(name, visit.scene.model, visit.dataset, picks_model=True)
    if isinstance(content, InputError):
        tried.refusal = content
    else:
        tried.content, tried.pasted = content, content if isinstance(content, str) else None
        tried.try_with({})


def _check(visit: Visit) -> None:
    from threecoin.scenes.attempts import Attempt

    source, model = visit.scene.source, visit.scene.model
    if isinstance(source, Uploaded) and source.reading:
        attempt = Attempt.behind(model, source.reading, source.book)
        visit.drafts.file = TriedFile(source.name, model, visit.dataset, attempt=attempt)


def choose(visit: Visit) -> None:
    """In the sidebar."""
    say, drafts, source = visit.say, visit.drafts, visit.scene.source

    def take_text(text: str | None = None) -> None:
        drafts.pasted = drafts.pasted if text is None else text
        # Leaving the box has already sent what the button is about to.
        if drafts.pasted.strip() and not (drafts.file and drafts.file.pasted == drafts.pasted):
            _take(visit, say("upload.pasted"), drafts.pasted)

    file_box(visit, "file", say("upload.label"), _TYPES, partial(_take, visit))
    widgets.text(visit, "pasted", say("upload.paste"), drafts.pasted, take_text, height=68)
    widgets.button(visit, say("upload.read_pasted"), take_text, width="stretch")
    if not isinstance(source, Uploaded):
        return
    widgets.hint(say("upload.on_show", name=source.name))
    if source.heads_name:
        widgets.hint(say("data.heads_means", name=source.heads_name))
    if source.reading and source.reading.columns:
        widgets.button(visit, say("upload.check"), partial(_check, visit), width="stretch")
    if visit.scene.view != "fit":
        widgets.button(
            visit, say("tab.answer"), partial(_find_groups, visit), type="primary", width="stretch"
        )


def _find_groups(visit: Visit) -> None:
    stop_asking(visit)
    visit.look(view="fit")


def is_asking(visit: Visit) -> bool:
    """Whether a question about the file stands in place of the view."""
    return visit.drafts.file is not None and visit.drafts.file.is_asking


def stop_asking(visit: Visit) -> None:
    visit.drafts.file = None


def read_if_asked(visit: Visit) -> None:
    if visit.drafts.file:
        from threecoin.ui import preview

        with (
            st.spinner(visit.say("busy.reading")) if visit.drafts.file.answers is not None else nullcontext()
        ):
            preview.catch_up(visit, visit.drafts.file)


@action("preview")
def _answer(visit: Visit, said: dict[str, Any]) -> None:
    if visit.drafts.file:
        from threecoin.ui import preview

        preview.hear(visit, visit.drafts.file, said["answer"], said["asked"])


def report(visit: Visit) -> None:
    """Above the view: the preview of a file, or else the rows left out of the data on show."""
    if visit.drafts.file:
        from threecoin.ui import preview

        preview.show(visit, visit.drafts.file)
    elif notes := left_out_notes(visit):
        st.html(notes)


def left_out_notes(visit: Visit) -> Markup:
    source = visit.scene.source
    notes = source.notes if isinstance(source, Uploaded) else ()
    return joined([note(" ".join(entry.message(visit.say) for entry in notes), "warning")] if notes else [])
