"""The download buttons for a result."""

from collections.abc import Callable
from copy import copy
from functools import partial
from typing import Any

import streamlit as st

from threecoin.model.engine.runs import Run
from threecoin.report.export import spreadsheets
from threecoin.report.export.handout import Telling, handout
from threecoin.report.finding.files import as_program, grouped_table
from threecoin.report.finding.own_table import file_stem
from threecoin.report.finding.panels import Panels
from threecoin.report.markup import tag
from threecoin.report.stories.base import Story
from threecoin.text import LANGUAGES
from threecoin.ui.sidebar.upload import left_out_notes
from threecoin.ui.state.visit import Visit
from threecoin.ui.web.components import panel


def download(visit: Visit, label: str, make: Callable[[], bytes], name: str, disabled: bool = False) -> None:
    """The file is made when this visit asks for it, and has no address."""
    visit.downloads[name] = make
    state = {"disabled": ""} if disabled else {}
    panel(f"download-{name[-12:]}", tag("button", label, css="button", data_download=name, **state))


def run_downloads(visit: Visit, story: Story, run: Run, rivals: list[Run | None]) -> None:
    say, tellings = visit.say, []
    for language in dict.fromkeys([visit.scene.language, *LANGUAGES]):
        reader = copy(visit)
        reader.setup = visit.setup.changed(language=language)
        tellings.append(Telling(reader.story(run.family), left_out_notes(reader)))
    download(visit, say("share.handout"), partial(handout, tellings, run, rivals), "threecoin.html")
    for label, frame, name in (
        (say("share.rows"), spreadsheets.rows_frame, spreadsheets.ROWS_FILE),
        (say("share.iterations"), spreadsheets.iterations_frame, "threecoin-iterations.csv"),
    ):
        download(visit, label, partial(_csv, frame, story, run), name)


def _csv(frame: Callable[..., Any], *of: Any) -> bytes:
    return spreadsheets.as_csv(frame(*of))


def finding_downloads(visit: Visit, panels: Panels, finished: bool) -> None:
    """The report waits until the finding is `finished`, so that it never lacks the page's intervals."""
    say, name = visit.say, f"{file_stem(visit.scene.source)}-{visit.say('groups.file')}"
    if panels.has_groups:
        make = partial(grouped_table, panels)
        download(visit, say("groups.download"), make, f"{name}.csv")
    make = partial(panels.report, left_out_notes(visit))
    download(visit, say("share.handout"), make, f"{name}.html", disabled=not finished)


def finding_in_python(visit: Visit, panels: Panels) -> None:
    program = as_program(panels)
    st.code(program, language=None, wrap_lines=True)
    if f'"{spreadsheets.ROWS_FILE}"' in program:
        make = partial(_csv, spreadsheets.data_frame, panels.story)
        download(visit, visit.say("groups.data_file"), make, spreadsheets.ROWS_FILE)
