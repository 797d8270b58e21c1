"""The best fit, with no start to choose; and how many components to fit."""

from functools import partial

import streamlit as st

from threecoin.model.bootstrap import intervals
from threecoin.model.errors import InputError
from threecoin.model.family import Family
from threecoin.model.gaussians import MAX_COMPONENTS
from threecoin.model.selection import compare_sizes
from threecoin.report import answer
from threecoin.report.markup import joined, note, tag
from threecoin.report.panels import responsibility_table
from threecoin.ui import results, widgets
from threecoin.ui.components import charts
from threecoin.ui.views.share import downloads
from threecoin.ui.views.watch import paged_rows
from threecoin.ui.visit import Visit


def _family(visit: Visit) -> Family | None:
    try:
        return visit.family()
    except InputError as error:
        st.html(note(error.message(visit.say), "error"))
        return None


def show(visit: Visit) -> None:
    say, family = visit.say, _family(visit)
    best = None if family is None else results.best_of_many(visit, family)
    if best is None:
        return
    story = visit.story(best.family)
    findings = answer.lead(story, best)
    widgets.hint(say("answer.data", summary=story.summary()))
    st.html(findings)
    grouped = answer.shows_groups(best)
    if grouped:
        if pictures := story.pictures(best, best.iterations):
            charts(visit, "best-fit", pictures)
        found = results.result(
            visit, "intervals", best, lambda progress: [intervals(best, progress=progress)]
        )
        if found is None:
            return
        estimates = answer.estimates(story, best, found[0])
        findings = joined([findings, estimates])
        st.html(estimates)
    else:
        widgets.hint(say("answer.undetermined"))
    with st.container(horizontal=True):
        downloads(visit, story, best, findings, with_rows=grouped)
        st.button(
            say("answer.watch"), on_click=partial(visit.start_from, best.theta[..., 0], hold=(), view="watch")
        )
    if grouped:
        place = st.container()
        rows = paged_rows(visit, len(best.family.data))
        place.html(responsibility_table(story, best, best.iterations, rows))


def choose_k(visit: Visit) -> None:
    say, data, shared = visit.say, visit.dataset.data, visit.scene.shared_variance
    try:
        family = visit.scene.model.family(data, 1, (), shared)
    except InputError as error:
        st.html(note(error.message(say), "error"))
        return
    most = widgets.within(visit, "k.most", say("k.most"), 2, MAX_COMPONENTS, 6, width=170)
    candidates = results.result(visit, "k", (most, shared), partial(compare_sizes, family, most))
    if not candidates:
        return
    story = visit.story(family)
    best = min((c for c in candidates if not c.thin or c.components == 1), key=lambda c: c.bic)
    left, right = st.columns([11, 9], gap="medium")
    with left:
        charts(visit, "criteria", [answer.criteria_figure(story, candidates)])
    with right:
        st.html(
            tag("div", tag("strong", say("k.best", k=best.components)), tag("p", say("k.about")), css="note")
        )
        st.html(answer.criteria_table(story, candidates, best))
        if missing := sorted(set(range(1, most + 1)) - {c.components for c in candidates}):
            widgets.hint(say("k.missing", sizes=missing))
        take = partial(visit.start_from, best.theta, hold=(), view="fit")
        st.button(say("k.use", k=best.components), type="primary", on_click=take)
