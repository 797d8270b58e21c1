"""The working of the current iteration, for checking by hand."""

from functools import partial
from math import log

import streamlit as st

from threecoin.model.engine.runs import Run
from threecoin.model.engine.stopping import Stop
from threecoin.model.engine.sweep import next_theta
from threecoin.model.explain.bound import lower_bound
from threecoin.model.explain.counting import credited
from threecoin.model.explain.enumeration import MAX_SEQUENCES, enumerate_hidden
from threecoin.model.observations import Floats
from threecoin.report.export.spreadsheets import iterations_frame
from threecoin.report.markup import note
from threecoin.report.stories.base import Formula, Story
from threecoin.report.tables import by_hand as laid_out
from threecoin.report.tables.panels import responsibility_table
from threecoin.scenes.scene import Scene
from threecoin.ui import waiting, widgets
from threecoin.ui.offers import simulation_for
from threecoin.ui.state import results
from threecoin.ui.state.visit import Visit
from threecoin.ui.web.components import charts
from threecoin.ui.web.staging import Remote, stage
from threecoin.ui.web.wire import action
from threecoin.ui.widgets import PAGE_ROWS

_ROWS = 10


class _Working(Remote):
    def halves(self, scene: Scene) -> bool:
        return scene.view.endswith("step")


@action("half-step")
def _half_step(visit: Visit, by: int) -> None:
    """E, then M, then the next iteration's E."""
    run, scene = results.run_job(visit).result, visit.scene
    if run is not None and scene.view.endswith("step"):
        half = min(max(2 * scene.iteration + (scene.view == "m-step") + by, 0), 2 * run.iterations + 1)
        visit.look(iteration=half // 2, view=("e-step", "m-step")[half % 2])


def show(visit: Visit) -> None:
    if (run := waiting.current_run(visit)) is None:
        return
    say, view, story, iteration = visit.say, visit.scene.view, visit.story(run.family), visit.scene.iteration
    stage(visit, _Working())
    theta = run.theta[..., iteration]
    improved = run.theta[..., iteration + 1] if iteration < run.iterations else next_theta(run.family, theta)
    settled = view == "m-step" and iteration == run.iterations and run.stop == Stop.CONVERGED
    widgets.hint(
        say(
            "working.settled" if settled else f"working.{view}",
            i=iteration,
            next=iteration + 1,
            theta=story.equation(theta),
        )
    )
    with st.container(key=f"working-{view}"):
        if view == "bound":
            _bound(visit, story, run, iteration, improved)
        elif view == "counting":
            _counting(visit, story, run, iteration)
        elif view == "q":
            _enumeration(visit, story, theta, improved)
        else:
            _step(visit, story, run, iteration, improved)


def _formulas(formulas: list[Formula], inline: bool) -> None:
    for formula in formulas:
        widgets.hint(formula.about)
        for line in [f"{formula.general} {formula.worked}"] if inline else [formula.general, formula.worked]:
            st.latex(line, width="content")


def _step(visit: Visit, story: Story, run: Run, iteration: int, improved: Floats) -> None:
    say, family, theta = visit.say, run.family, run.theta[..., iteration]
    sums, component, e_step = credited(family, theta), 0, visit.scene.view == "e-step"
    with st.container(horizontal=True, vertical_alignment="top"):
        formulas = st.container(key="formulas")
        with st.container(width=170):
            row = (
                widgets.within(
                    visit, "working.row", say("working.row", n=len(family.data)), 1, len(family.data)
                )
                - 1
            )
            if story.grouped:
                names = {k: story.name(k) for k in range(family.components)}
                component = widgets.menu(visit, "working.component", say("column.component"), names)
    with formulas:
        if e_step:
            _formulas(story.e_formulas(theta, row, component), inline=False)
        else:
            _formulas(story.m_formulas(sums, improved, component), inline=True)
    first = row // _ROWS * _ROWS
    st.html(laid_out.split_table(story, theta, slice(first, first + _ROWS), row, sums))
    if e_step and (extras := story.extras(theta)):
        st.html(extras)
    if widgets.check(visit, "iterations", say("watch.all_iterations")):
        _all_iterations(story, run)


def _all_iterations(story: Story, run: Run) -> None:
    frame = iterations_frame(story, run)
    tiny = min(story.scale(quantity, run.theta[..., 0]) for quantity in story.quantities) < 0.01
    formats = dict.fromkeys(
        frame.columns[1:], st.column_config.NumberColumn(format="%.10g" if tiny else "%.4f")
    )
    st.dataframe(frame, hide_index=True, column_config=formats, alt=story.say("watch.all_iterations"))


def _counting(visit: Visit, story: Story, run: Run, iteration: int) -> None:
    if story.truth is None:
        st.html(note(visit.say("counting.needs_simulation")))
        widgets.button(visit, visit.say("simulate.go"), lambda: visit.use(simulation_for(visit)))
        return
    counted = waiting.result(visit, "counting", run, lambda _: laid_out.counted_visibly(story, run))
    if counted is not None:
        st.html(laid_out.counting_table(story, run, counted, iteration))
        st.html(responsibility_table(story, run, iteration, slice(PAGE_ROWS), reveal=True))


def _bound(visit: Visit, story: Story, run: Run, iteration: int, improved: Floats) -> None:
    work = partial(lower_bound, run.family, run.theta[..., iteration], improved)
    bound = waiting.result(visit, "bound", (run, iteration), work)
    if bound is None:
        return
    left, right = st.columns([11, 9], gap="medium")
    with left:
        charts(visit, "bound", [laid_out.bound_figure(story, bound, iteration)])
    with right:
        st.latex(r"B(\theta,\theta^{(i)}) = Q(\theta,\theta^{(i)}) + H \le L(\theta)")
        st.html(laid_out.bound_table(story, bound, iteration))
        flat = bound.log_likelihood[bound.at(1)] - bound.log_likelihood[bound.at(0)] < 5e-5
        widgets.hint(visit.say("bound.flat" if flat else "bound.why"))


def _enumeration(visit: Visit, story: Story, theta: Floats, improved: Floats) -> None:
    family = story.family
    most = min(len(family.data), 4, int(log(MAX_SEQUENCES + 1, max(family.components, 2))))
    sizes = {n: visit.say("q.rows", n=n) for n in range(min(2, most), most + 1)}
    with st.container(horizontal=True, vertical_alignment="center"):
        st.latex(
            r"Q(\theta,\theta^{(i)}) = \sum_Z P(Z \mid Y,\theta^{(i)})\log P(Y,Z \mid \theta)"
            r"= \sum_j\sum_k P(z_j{=}k \mid y_j,\theta^{(i)})\log P(y_j,z_j{=}k \mid \theta)"
        )
    rows = widgets.tabs(visit, "q.rows", visit.say("view.q"), sizes, size="small")
    st.html(laid_out.enumeration_table(story, enumerate_hidden(family, theta, improved, rows)))
