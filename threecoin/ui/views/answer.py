"""The best fit, with no start to choose; and how many components to fit."""

from dataclasses import replace
from functools import partial

import streamlit as st

from threecoin.model.engine.runs import Run
from threecoin.model.errors import InputError
from threecoin.model.families.base import Family
from threecoin.model.families.parameters import MAX_COMPONENTS
from threecoin.model.inference.bootstrap import intervals
from threecoin.model.inference.selection import compare_sizes, groups_to_fit, suggestion
from threecoin.report import best_fit_words
from threecoin.report.markup import joined, note, tag
from threecoin.report.stories.choose import tell
from threecoin.report.tables.panels import responsibility_table
from threecoin.ui import waiting, widgets
from threecoin.ui.downloads import downloads
from threecoin.ui.state.visit import Visit
from threecoin.ui.web.components import charts
from threecoin.ui.widgets import paged_rows


def _family(visit: Visit) -> Family | None:
    try:
        return visit.setup.family()
    except InputError as error:
        st.html(note(error.message(visit.say), "error"))
        return None


def _how_many(visit: Visit, family: Family) -> tuple[Family, float] | None:
    """The family at the K that the data suggest, unless the user insists; and what more groups would gain."""
    search = partial(groups_to_fit, family)
    candidates = waiting.result(visit, "k", ("until no gain", family.shared_variance), search)
    if candidates is None:
        return None
    suggested, own = suggestion(candidates), family.components
    if suggested.components in (1, own):  # a fit with more components is compared with one anyway
        return family, 0.0
    sizes = {suggested.components: "suggested_k", own: "own_k"}
    names = {k: visit.say(f"answer.{key}", k=k) for k, key in sizes.items()}
    k = widgets.tabs(visit, "answer.k", visit.say("answer.how_many"), names, size="small")
    fewer = [c.bic for c in candidates if c.components <= k]
    return family.like(components=k), min(fewer) - suggested.bic


def _best(visit: Visit) -> tuple[Run, float] | None:
    family = _family(visit)
    if family is None or (sized := _how_many(visit, family)) is None:
        return None
    best = waiting.best_of_many(visit, sized[0])
    return None if best is None else (best, sized[1])


def show(visit: Visit) -> None:
    found_best = _best(visit)
    if found_best is None:
        return
    best, gain_from_more = found_best
    say = replace(visit.say, story="groups") if visit.scene.story == "coins" else visit.say
    story = tell(say, visit.dataset, best.family)
    findings = joined(
        [
            best_fit_words.describe_data(story, visit.scene.source),
            best_fit_words.lead(story, best, gain_from_more),
        ]
    )
    st.html(findings)
    if visit.scene.hold:
        widgets.hint(say("answer.holds_ignored"))
    grouped = best_fit_words.shows_groups(best)
    if grouped:
        charts(visit, "best-fit", [story.picture.figure(best.theta[..., -1])])
        found = waiting.result(
            visit, "intervals", best, lambda progress: [intervals(best, progress=progress)]
        )
        if found is None:
            return
        estimates = best_fit_words.estimates(story, best, found[0])
        findings = joined([findings, estimates])
        st.html(estimates)
    else:
        widgets.hint(say("answer.undetermined"))
    with st.container(horizontal=True):
        downloads(visit, story, best, findings, with_rows=grouped)
        widgets.button(
            visit, say("answer.watch"), partial(visit.start_from, best.theta[..., 0], hold=(), view="watch")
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
    candidates = waiting.result(visit, "k", (most, shared), partial(compare_sizes, family, most))
    if not candidates:
        return
    story = visit.story(family)
    best = suggestion(candidates)
    left, right = st.columns([11, 9], gap="medium")
    with left:
        charts(visit, "criteria", [best_fit_words.criteria_figure(story, candidates, best)])
    with right:
        st.html(
            tag("div", tag("strong", say("k.best", k=best.components)), tag("p", say("k.about")), css="note")
        )
        st.html(best_fit_words.criteria_table(story, candidates, best))
        if missing := sorted(set(range(1, most + 1)) - {c.components for c in candidates}):
            widgets.hint(say("k.missing", sizes=missing))
        take = partial(visit.start_from, best.theta, hold=(), view="fit")
        widgets.button(visit, say("k.use", k=best.components), take, type="primary")
