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
from threecoin.report.stories.base import Story
from threecoin.text import LANGUAGES
from threecoin.ui.sidebar.upload import left_out_notes
from threecoin.ui.state.visit import Visit


def download(label: str, make: Callable[[], bytes], name: str, mime: str, **style: Any) -> None:
    st.download_button(label, make, name, mime, on_click="ignore", **style)


def run_downloads(visit: Visit, story: Story, run: Run, rivals: list[Run | None]) -> None:
    say, tellings = visit.say, []
    for language in dict.fromkeys([visit.scene.language, *LANGUAGES]):
        reader = copy(visit)
        reader.setup = visit.setup.changed(language=language)
        tellings.append(Telling(reader.story(run.family), left_out_notes(reader)))
    download(say("share.handout"), partial(handout, tellings, run, rivals), "threecoin.html", "text/html")
    for label, frame, name in (
        (say("share.rows"), spreadsheets.rows_frame, spreadsheets.ROWS_FILE),
        (say("share.iterations"), spreadsheets.iterations_frame, "threecoin-iterations.csv"),
    ):
        download(label, partial(_csv, frame, story, run), name, "text/csv")


def _csv(frame: Callable[..., Any], *of: Any) -> bytes:
    return spreadsheets.as_csv(frame(*of))


def finding_downloads(visit: Visit, panels: Panels, finished: bool) -> None:
    """The report waits until the finding is `finished`, so that it never lacks the page's intervals."""
    say, name = visit.say, f"{file_stem(visit.scene.source)}-{visit.say('groups.file')}"
    if panels.has_groups:
        make = partial(grouped_table, panels)
        download(say("groups.download"), make, f"{name}.csv", "text/csv", type="primary")
    make = partial(panels.report, left_out_notes(visit))
    download(say("share.handout"), make, f"{name}.html", "text/html", disabled=not finished)


def finding_in_python(visit: Visit, panels: Panels) -> None:
    program = as_program(panels)
    st.code(program, language=None, wrap_lines=True)
    if f'"{spreadsheets.ROWS_FILE}"' in program:
        make = partial(_csv, spreadsheets.data_frame, panels.story)
        download(visit.say("groups.data_file"), make, spreadsheets.ROWS_FILE, "text/csv")
