"""The user's own file or pasted cells: read once, and asked about where the layout is not clear."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import streamlit as st
from markupsafe import Markup

from threecoin.data import files
from threecoin.model.errors import InputError
from threecoin.report.markup import joined, note, table, tag
from threecoin.scenes.sources import Uploaded
from threecoin.ui import widgets
from threecoin.ui.state.visit import Visit

_READERS: dict[str, tuple[Callable[..., files.Reading[Any]], tuple[str, ...]]] = {
    "tosses": (files.tosses_from, files.TOSS_ROLES),
    "values": (files.values_from, files.VALUE_ROLES),
}
_TYPES = ["csv", "tsv", "txt", "dat", "xlsx", "xlsm", "xls"]
_MOST_COLUMNS_SHOWN = 12
_AUTOMATIC = ("automatic",)  # no column or sheet can be called this


@dataclass
class Upload:
    name: str
    content: bytes | str | None  # until it has been opened
    book: files.Book | None = None
    choices: dict[str, Any] = field(default_factory=dict)
    questions: dict[str, list[str]] = field(default_factory=dict)  # the options for each that was asked
    to_read: bool = True


def _upload(visit: Visit) -> Upload | None:
    return visit.drafts.uploads.get(visit.scene.model.name)


def _take(visit: Visit, upload: Upload) -> None:
    stop_asking(visit)
    visit.drafts.uploads[visit.scene.model.name] = upload


def is_asking(visit: Visit) -> bool:
    """Whether a question about the file's layout stands in place of the view."""
    return visit.drafts.asking


def _ask(visit: Visit) -> None:
    visit.drafts.asking = True


def stop_asking(visit: Visit) -> None:
    visit.errors.pop("upload", None)
    visit.drafts.asking = False


def choose(visit: Visit) -> None:
    """In the sidebar."""
    say, upload = visit.say, _upload(visit)

    def take_file() -> None:
        if file := st.session_state.get("file"):
            _take(visit, Upload(file.name, file.getvalue()))

    def take_text(text: str) -> None:
        visit.drafts.pasted = text
        if text.strip():
            _take(visit, Upload(say("upload.pasted"), text))

    st.file_uploader(say("upload.label"), _TYPES, key="file", on_change=take_file)
    widgets.text(visit, "pasted", say("upload.paste"), visit.drafts.pasted, take_text, height=68)
    if upload and upload.book:
        widgets.button(visit, say("upload.change"), partial(_ask, visit), width="stretch")
    else:
        st.button(
            say("upload.read_pasted"), width="stretch"
        )  # the click takes the focus, which sends the text
    if isinstance(visit.scene.source, Uploaded) and visit.scene.view != "fit":
        st.button(
            say("tab.answer"), type="primary", on_click=partial(visit.look, view="fit"), width="stretch"
        )


def read_if_asked(visit: Visit) -> None:
    """A file that cannot be read leaves the scene as it was."""
    upload = _upload(visit)
    if upload is None or not upload.to_read:
        return
    with st.spinner(visit.say("busy.reading")), visit.reporting("upload"):
        upload.to_read = False
        content, upload.content = upload.content, None
        if content is not None:
            upload.book = files.open_file(content) if isinstance(content, bytes) else files.open_text(content)
        assert upload.book is not None
        try:
            reading = _READERS[visit.scene.model.reader][0](upload.book, **upload.choices)
        except files.Question as question:
            upload.questions[question.keyword] = question.options
            _ask(visit)
            raise
        heads_name = reading.heads_name * (reading.heads_name.casefold() != visit.say("term.heads"))
        visit.use(Uploaded(reading.data, upload.name, heads_name, tuple(reading.notes)))
        upload.choices = dict(reading.choices)
        stop_asking(visit)


def report(visit: Visit) -> None:
    """Above the view: why the file was refused, a question about it, or the rows left out."""
    say, upload, error = visit.say, _upload(visit), visit.errors.get("upload")
    if upload and error:
        refused = say("upload.not_loaded", name=upload.name) + say("sentence_separator")
        asked = isinstance(error, files.Question)
        st.html(note(error.message(say), "warning") if asked else note(refused + error.message(say), "error"))
        if upload.book and visit.scene.model.reader == "tosses":
            st.button(
                say("upload.measurements"), on_click=_as_measurements, args=(visit, upload), size="small"
            )
    if upload and upload.book and is_asking(visit):
        with st.container(border=True):
            _ask_layout(visit, upload, upload.book)
    elif notes := left_out_notes(visit):
        st.html(notes)


def _as_measurements(visit: Visit, upload: Upload) -> None:
    visit.retell("gaussians")
    _take(visit, Upload(upload.name, None, upload.book, {"sheet": upload.choices.get("sheet")}))


def left_out_notes(visit: Visit) -> Markup:
    source = visit.scene.source
    notes = source.notes if isinstance(source, Uploaded) else ()
    return joined([note(" ".join(entry.message(visit.say) for entry in notes), "warning")] if notes else [])


def _ask_layout(visit: Visit, upload: Upload, book: files.Book) -> None:
    """A preview, and a choice for each thing that the reader may need to be told."""
    say, choices = visit.say, upload.choices
    st.html(tag("h2", say("upload.heading", name=upload.name), css="heading"))

    error = visit.errors.get("upload")
    only = error.keyword if isinstance(error, files.Question) and error.keyword != "columns" else None

    def pick(keyword: str, value: Any) -> None:
        if keyword in ("sheet", "header"):  # other columns, so the choices made about the old ones go
            for stale in set(choices) - {"sheet"}:
                del choices[stale]
        choices[keyword] = None if value in (_AUTOMATIC, []) else value

    def set_tosses(tosses: int) -> None:
        pick("tosses", tosses or _AUTOMATIC)

    def choice(keyword: str, options: dict[Any, str]) -> None:
        if only not in (None, keyword):
            return
        chosen = choices.get(keyword)
        offered = {_AUTOMATIC: say("upload.automatic"), **options}
        label, apply = say(f"role.{keyword}"), partial(pick, keyword)
        shown = chosen if chosen in options else _AUTOMATIC
        widgets.menu(visit, f"role-{keyword}", label, offered, shown, apply, width=205)

    try:
        preview = book.preview(choices.get("sheet"), choices.get("header"))
        columns = {name: name for name in preview.columns}
        shown = slice(_MOST_COLUMNS_SHOWN)
        cells = ([tag("span", cell[:80], css="label") for cell in row[shown]] for row in preview.rows[:4])
        st.html(table(say("upload.preview"), preview.columns[shown], cells))
    except InputError:  # the message above names the cause, and another sheet may still do
        columns = {}
    with st.container(horizontal=True):
        if len(book.sheet_names) > 1:
            choice("sheet", {name: name for name in book.sheet_names})
        choice("header", {True: say("upload.header_yes"), False: say("upload.header_no")})
        for keyword in ("heads_value", "decimal"):
            if options := upload.questions.get(keyword):
                choice(keyword, {option: option for option in options})
        for role in () if only else _READERS[visit.scene.model.reader][1]:
            if role == "columns":
                picked = [name for name in choices.get(role) or [] if name in columns]
                widgets.several(
                    visit,
                    "role-columns",
                    say("role.columns"),
                    columns,
                    picked,
                    partial(pick, role),
                    width=425,
                )
            else:
                choice(
                    role,
                    {**columns, "": say("upload.none")} if role in ("group", "count", "label") else columns,
                )
            if role == "tosses":
                same = choices[role] if isinstance(choices.get(role), int) else 0
                widgets.whole(visit, "role-same", say("upload.same_tosses"), same, set_tosses, width=205)
    with st.container(horizontal=True):
        st.button(say("upload.read"), type="primary", on_click=partial(setattr, upload, "to_read", True))
        st.button(say("busy.cancel"), on_click=stop_asking, args=(visit,))
