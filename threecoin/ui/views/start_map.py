"""The map of starts, and the distinct solutions that they lead to."""

from functools import partial

import streamlit as st

from threecoin.model.observations import Floats
from threecoin.model.starts.maps import scattered, sharpening_maps
from threecoin.model.starts.optima import Kind, Survey
from threecoin.report.charts.starts import (
    COLOURINGS,
    colouring_name,
    map_figure,
    plateau_figure,
    solution_card,
    solution_colours,
)
from threecoin.report.markup import tag
from threecoin.report.stories.base import Story
from threecoin.ui import waiting, widgets
from threecoin.ui.pair_menu import choose_pair
from threecoin.ui.state import results
from threecoin.ui.state.visit import Visit
from threecoin.ui.web.components import charts

_AT_THE_END = 10**9


def show(visit: Visit) -> None:
    say = visit.say
    choices = st.container(horizontal=True, vertical_alignment="center")
    with choices:
        pair = choose_pair(visit)
    prepared = waiting.prepared(visit)
    if pair is None or prepared is None:
        return
    family, base = prepared
    story, fixed = visit.story(family), base.copy()
    # The map is the same wherever on it the current start lies, so a click does not recompute it.
    family.places(fixed)[list(pair)] *= family.places(family.held)[list(pair)]
    key = results.problem_key(family, base), pair, fixed.tobytes()
    job = results.ask(visit, "map", key, partial(sharpening_maps, family, base, pair))
    seen, cells = job.news, job.result
    left, right = st.columns([11, 8], gap="medium")
    with left:
        place = st.container()
        run = waiting.current_run(visit)
        waiting.report(visit, "map", job, seen)
    if cells is None:
        return
    with choices:
        names = {colouring: colouring_name(story, pair, colouring) for colouring in COLOURINGS}
        on_ridge = cells.survey.solutions[0].kind == Kind.RIDGE
        usual = visit.drafts.pick("colouring", COLOURINGS, "weight" if on_ridge else "solution")
        colouring = widgets.tabs(
            visit, "colouring", say("map.colour_by"), names, usual, size="small", wrap=True
        )
    with place:
        charts(visit, "map", [map_figure(story, cells, pair, colouring, run)])
        if run is not None:
            start, end = (story.equation(run.theta[..., i]) for i in (0, -1))
            widgets.hint(say("map.yours", start=start, end=end))
    with right:
        widgets.hint(say("map.about", columns=len(cells.x), rows=len(cells.y)))
        solutions(visit, story, cells.survey, cells.starts)


def many_starts(visit: Visit) -> None:
    """The map varies two locations only. Here every free parameter is drawn at random."""
    prepared = waiting.prepared(visit)
    if prepared is None:
        return
    family, base = prepared
    found = waiting.result(visit, "many", results.problem_key(family, base), partial(scattered, family, base))
    if found is None:
        return
    story, (left, right) = visit.story(family), st.columns([11, 8], gap="medium")
    with left:
        charts(visit, "many", [plateau_figure(story, found)])
    with right:
        widgets.hint(visit.say("many.about", n=len(found.ends.iterations)))
        solutions(visit, story, found.survey, found.starts)


def solutions(visit: Visit, story: Story, survey: Survey, starts: Floats) -> None:
    say, maxima = visit.say, len(survey.maxima)
    on_ridge = survey.solutions[0].kind == Kind.RIDGE
    heading = "ridge" if on_ridge else "heading" if maxima else "no_maxima"
    st.html(tag("h2", say(f"solution.{heading}", n=maxima), css="heading"))
    with st.container(height=380 if len(survey.solutions) > 4 else "content", border=False):
        for place, (solution, colour) in enumerate(
            zip(survey.solutions, solution_colours(survey), strict=True)
        ):
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                st.html(solution_card(story, solution, place, colour))
                go = partial(visit.start_from, starts[..., solution.start], iteration=_AT_THE_END)
                widgets.button(visit, say("solution.go"), go, key=f"solution-{place}", size="small")
    if on_ridge:
        widgets.button(visit, say("solution.see_ridge"), partial(visit.look, view="ridge"))
