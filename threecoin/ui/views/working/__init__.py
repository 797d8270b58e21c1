"""The working of the current iteration, for checking by hand."""

import streamlit as st

from threecoin.model.engine.stopping import Stop
from threecoin.report.markup import note
from threecoin.scenes.scene import Scene
from threecoin.ui import waiting, widgets
from threecoin.ui.state import lines
from threecoin.ui.state.visit import Visit
from threecoin.ui.views.working import reasons, steps
from threecoin.ui.views.working.iteration import Iteration
from threecoin.ui.web.staging import Remote, stage

_MOST_SPELT_OUT = 15
_VIEWS = {
    "e-step": steps.e_step,
    "m-step": steps.m_step,
    "derivation": steps.derivation,
    "bound": reasons.bound,
    "q": reasons.enumeration,
    "counting": reasons.counting,
}


class _Working(Remote):
    def halves(self, scene: Scene) -> bool:
        return scene.view in lines.VIEWS


def show(visit: Visit) -> None:
    if (run := waiting.current_run(visit)) is None:
        return
    say, view, story, i = visit.say, visit.scene.view, visit.story(run.family), visit.scene.iteration
    stage(visit, _Working())
    now, at_the_end = Iteration(visit, story, run, i), i == run.iterations
    if at_the_end and run.stop == Stop.COLLAPSED and view != "counting":
        st.html(note(say("working.collapsed"), "warning"))
        return
    settled = view == "m-step" and at_the_end and run.stop == Stop.CONVERGED and not lines.is_trying(visit)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        key = "working.settled" if settled else f"working.{view}"
        few = len(story.quantities) <= _MOST_SPELT_OUT
        theta = story.equation(now.theta) if few else say("working.values", i=i)
        widgets.hint(say(key, i=i, next=i + 1, theta=theta))
        if view.endswith("step"):
            widgets.check(visit, "try", say("attempt.label"))
    with st.container(key=f"working-{view}"):
        _VIEWS[view](now)
    tabled = view == "m-step" and not lines.is_trying(visit) and not visit.scene.is_predicting
    if tabled and widgets.check(visit, "iterations", say("watch.all_iterations")):
        steps.all_iterations(story, run)
