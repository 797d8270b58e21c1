"""The first screen: step through a run."""

from contextlib import suppress
from functools import partial

import streamlit as st

from threecoin.model.engine.runs import Run
from threecoin.model.errors import InputError
from threecoin.report.charts.paths import run_figures
from threecoin.report.export.spreadsheets import iterations_frame
from threecoin.report.markup import note
from threecoin.report.stories.base import Story
from threecoin.report.style import number
from threecoin.report.tables.panels import responsibility_table
from threecoin.report.verdict import judge
from threecoin.scenes.scene import example_scene
from threecoin.ui import player, waiting, widgets
from threecoin.ui.offers import offer, simulate_afresh
from threecoin.ui.state.visit import Visit
from threecoin.ui.web.components import charts
from threecoin.ui.widgets import paged_rows


def show(visit: Visit) -> None:
    with st.container(), suppress(InputError):  # reported below, in place of the run
        story = visit.story()
        st.html(story.data_strip() if visit.scene.lesson else story.introduction())
    run = waiting.current_run(visit)
    if run is None:
        return
    _stepper(visit, run)
    if widgets.check(visit, "iterations", visit.say("watch.all_iterations")):
        story = visit.story(run.family)
        frame = iterations_frame(story, run)
        tiny = min(story.scale(quantity, run.theta[..., 0]) for quantity in story.quantities) < 0.01
        column = st.column_config.NumberColumn(format="%.10g" if tiny else "%.4f")
        formats = dict.fromkeys(frame.columns[1:], column)
        st.dataframe(frame, hide_index=True, column_config=formats, alt=visit.say("watch.all_iterations"))


@st.fragment
def _stepper(visit: Visit, run: Run) -> None:
    story = visit.story(run.family)
    iteration, in_lesson = player.controls(visit, run), visit.scene.lesson is not None
    st.html(story.readout(run, iteration))
    charts(visit, "paths", run_figures(story, run, iteration, brief=in_lesson))
    with st.container(key="lesson-verdict" if in_lesson else "verdict"):
        if iteration == run.iterations:
            _verdict(visit, story, run)
        elif not in_lesson:
            st.html(note(_commentary(story, run, iteration)))
    _responsibilities(visit, story, run, iteration)
    if extras := story.extras(run.theta[..., iteration]):
        st.html(extras)


def _commentary(story: Story, run: Run, iteration: int) -> str:
    if iteration == 0:
        return story.say("watch.at_start")
    gain = run.log_likelihood[iteration] - run.log_likelihood[iteration - 1]
    return story.say("watch.climbing" if gain >= 5e-5 else "watch.crawling", i=iteration, gain=number(gain))


def _verdict(visit: Visit, story: Story, run: Run) -> None:
    place = st.container(horizontal=True, vertical_alignment="center")
    best = waiting.best_of_many(visit, run.family, run.theta[..., 0], quiet=True)
    verdict = judge(story, run, best)
    with place:
        st.html(verdict.html(visit.say("sentence_separator")))
        if best is not None and verdict.offer and verdict.offer.action == "better-start":
            offer(visit.say("verdict.take_better"), partial(visit.start_from, best.theta[..., 0]))
        elif verdict.offer and verdict.offer.action == "longer-rows":
            offer(visit.say("verdict.more_tosses"), partial(_more_tosses, visit))


def _more_tosses(visit: Visit) -> None:
    simulate_afresh(visit)
    visit.restart(start=example_scene().start, hold=())


def _responsibilities(visit: Visit, story: Story, run: Run, iteration: int) -> None:
    say, place, reveal = visit.say, st.container(), False
    with st.container(horizontal=True, vertical_alignment="bottom"):
        rows = paged_rows(visit, len(run.family.data))
        if story.truth is not None:
            reveal = widgets.check(visit, "reveal", say("watch.reveal"))
    with place:
        st.html(responsibility_table(story, run, iteration, rows, reveal))
