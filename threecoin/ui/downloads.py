"""The download buttons for a result."""

from collections.abc import Callable
from functools import partial

import streamlit as st
from markupsafe import Markup

from threecoin.model.engine.runs import Run
from threecoin.report.export import spreadsheets
from threecoin.report.export.handout import handout
from threecoin.report.markup import joined
from threecoin.report.stories.base import Story
from threecoin.ui.sidebar.upload import left_out_notes
from threecoin.ui.state.visit import Visit


def download(label: str, make: Callable[[], bytes], name: str, mime: str) -> None:
    st.download_button(label, make, name, mime, on_click="ignore")


def downloads(visit: Visit, story: Story, run: Run, findings: Markup, with_rows: bool = True) -> None:
    say, findings = visit.say, joined([left_out_notes(visit), findings])
    download(say("share.handout"), partial(handout, story, run, findings), "threecoin.html", "text/html")
    if with_rows:
        download(
            say("share.rows"),
            lambda: spreadsheets.as_csv(spreadsheets.rows_frame(story, run)),
            spreadsheets.ROWS_FILE,
            "text/csv",
        )
    iterations = "threecoin-iterations.csv"
    download(
        say("share.iterations"),
        lambda: spreadsheets.as_csv(spreadsheets.iterations_frame(story, run)),
        iterations,
        "text/csv",
    )
