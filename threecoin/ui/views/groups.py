"""Find groups: how many there are, who is in which, and every reason to doubt it."""

from functools import partial

import streamlit as st

from threecoin.model.families.parameters import MAX_COMPONENTS
from threecoin.report.finding.panels import Panels
from threecoin.report.markup import tag
from threecoin.ui import widgets
from threecoin.ui.downloads import finding_downloads, finding_in_python
from threecoin.ui.state.visit import Visit
from threecoin.ui.waiting import current_finding
from threecoin.ui.web.components import charts, panel


def show(visit: Visit) -> None:
    say, scene = visit.say, visit.scene
    choices = st.container(horizontal=True, vertical_alignment="center", key="groups-choices")
    with choices:
        _choices(visit)
    above, waiting = st.container(), st.container()
    with waiting:
        panels, finished = current_finding(visit)
    if panels is None:
        return
    choices.html(panels.origin())
    left, right = above.columns([9, 10], gap="medium")
    left.html(panels.verdict())
    with left.container(horizontal=True):
        if len(panels.found.aside):
            widgets.button(visit, say("groups.put_back"), partial(visit.look, keeps_strays=True))
        elif scene.keeps_strays:
            widgets.button(visit, say("groups.set_aside"), partial(visit.look, keeps_strays=False))
    with right:
        charts(visit, "groups", [panels.picture()])
        if menus := panels.story.picture.menus():
            panel("axes", tag("div", menus, css="picks"))
    if estimates := panels.estimates():
        above.html(estimates)
    with st.container(horizontal=True):
        finding_downloads(visit, panels, finished)
    _rows(visit, panels)
    with st.expander(say("groups.methods"), key="methods"):
        st.code(panels.summary.methods, language=None, wrap_lines=True)
        st.html(panels.sizes())
        finding_in_python(visit, panels)


def _choices(visit: Visit) -> None:
    say, scene = visit.say, visit.scene
    sizes = {0: say("groups.automatic")} | {
        k: say("groups.exactly", k=k) for k in range(1, MAX_COMPONENTS + 1)
    }
    widgets.menu(
        visit,
        "groups",
        say("groups.how_many"),
        sizes,
        scene.groups,
        lambda k: visit.look(groups=k),
        label_visibility="collapsed",
        width=230,
    )
    if scene.model.family.forms[0].shareable:

        def share(shared: bool) -> None:
            with visit.reporting("action"):
                visit.show(visit.setup.with_shared(shared))

        widgets.check(visit, "groups-shared", say("groups.shared"), scene.shared_variance, share)


def _rows(visit: Visit, panels: Panels) -> None:
    rows, columns = panels.rows(), list(panels.label_columns)
    if not rows:
        return
    if not columns:
        st.html(rows)
        return
    left, right = st.columns([3, 2], gap="medium")
    left.html(rows)
    with right:
        column, place = columns[0], st.container()
        if len(columns) > 1:
            column = widgets.menu(
                visit, "groups-label", visit.say("groups.label_column"), {c: c for c in columns}
            )
        place.html(panels.cross_table(column))
