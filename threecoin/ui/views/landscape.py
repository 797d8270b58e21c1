"""The log-likelihood as a landscape, with the run's path across it."""

from functools import partial

import streamlit as st

from threecoin.model.engine.runs import Run, landmarks
from threecoin.model.starts.maps import Pair, landscape
from threecoin.report.charts.landscape import landscape_figure
from threecoin.report.charts.location_axes import plane_quantities
from threecoin.report.charts.paths import MOST_POINTS
from threecoin.report.style import number
from threecoin.ui import waiting, widgets
from threecoin.ui.pair_menu import choose_pair
from threecoin.ui.state.visit import Visit
from threecoin.ui.web.components import charts
from threecoin.ui.web.staging import Remote, stage


def show(visit: Visit) -> None:
    pair = choose_pair(visit)
    run = waiting.current_run(visit)
    if pair is not None and run is not None:
        _stepper(visit, run, pair)


def _stepper(visit: Visit, run: Run, pair: Pair) -> None:
    say, story, iteration = visit.say, visit.story(run.family), visit.scene.iteration
    stage(visit, Remote())
    work = partial(landscape, run, iteration, pair, landmarks(run.iterations, MOST_POINTS))
    ground = waiting.result(visit, "landscape", (run, iteration, pair), work)
    if ground is None:
        return
    left, right = st.columns([11, 8], gap="medium")
    with left:
        charts(visit, "landscape", [landscape_figure(story, run, ground, iteration, pair)])
    with right:
        theta, weight = run.theta[..., iteration], plane_quantities(story, pair)["weight"]
        widgets.hint(say("landscape.slice", i=iteration, weight=number(weight.of(theta))))
        widgets.hint(say("landscape.uphill"))
