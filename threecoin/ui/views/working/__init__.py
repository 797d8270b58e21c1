"""The working of the current iteration, for checking by hand."""

from markupsafe import Markup

from threecoin.model.engine.runs import Run
from threecoin.model.engine.stopping import Stop
from threecoin.report.glossary import glossed
from threecoin.report.markup import note
from threecoin.scenes.scene import Scene
from threecoin.ui.markup import render
from threecoin.ui.notices import or_notice
from threecoin.ui.stage import Remote, stage
from threecoin.ui.state import results, working_position
from threecoin.ui.state.visit import Visit
from threecoin.ui.views.working import reasons, steps
from threecoin.ui.views.working.iteration import Iteration

_MOST_SPELT_OUT = 15
_VIEWS = {
    "e-step": steps.e_step,
    "m-step": steps.m_step,
    "derivation": steps.derivation,
    "bound": reasons.bound,
    "q": reasons.enumeration,
    "counting": reasons.counting,
}


class Working(Remote):
    def halves(self, scene: Scene) -> bool:
        return scene.view in working_position.VIEWS


def show(visit: Visit) -> Markup:
    views = {view: visit.say(f"view.{view}") for view in visit.scene.views("working")}
    body = or_notice(visit, lambda: _iteration(visit, results.current_run(visit)))
    return render("working", visit, views=views, body=body)


def _iteration(visit: Visit, run: Run) -> Markup:
    if visit.scene.iteration > run.iterations:
        visit.look(iteration=run.iterations)
    view, story, i = visit.scene.view, visit.story(run.family), visit.scene.iteration
    say = story.say
    now, at_the_end, trying = (
        Iteration(visit, story, run, i),
        i == run.iterations,
        working_position.is_trying(visit),
    )
    if at_the_end and run.stop == Stop.COLLAPSED and view != "counting":
        return stage(visit) + note(say("working.collapsed"), "warning")
    settled = view == "m-step" and at_the_end and run.stop == Stop.CONVERGED and not trying
    few = len(story.quantities) <= _MOST_SPELT_OUT
    theta = story.equation(now.theta) if few else say("working.values", i=i)
    return stage(visit) + render(
        "working_iteration",
        visit,
        about=glossed(say, "working.settled" if settled else f"working.{view}", i=i, next=i + 1, theta=theta),
        body=or_notice(visit, lambda: _VIEWS[view](now)),
    )
