"""The page, top to bottom."""

import time
from collections.abc import Callable

import streamlit as st

from threecoin.report.markup import tag
from threecoin.scenes.registry import STORIES
from threecoin.scenes.scene import TABS, tab_of
from threecoin.ui import navigation, widgets
from threecoin.ui.sidebar import data_panel, start_panel, upload
from threecoin.ui.state import course
from threecoin.ui.state.visit import Visit, current
from threecoin.ui.views import groups, lessons, share, starts, watch, working
from threecoin.ui.web import wire
from threecoin.ui.web.assets import page_styles
from threecoin.ui.web.departures import note_session

VIEWS: dict[str, Callable[[Visit], None]] = {
    "watch": watch.show,
    **dict.fromkeys(TABS["starts"], starts.show),
    **dict.fromkeys(TABS["working"], working.show),
    "fit": groups.show,
    "lessons": lessons.show,
    "share": share.show,
}
_ICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32">'
    '<circle cx="16" cy="9" r="7.5" fill="#12a080"/>'
    '<circle cx="8" cy="23" r="7.5" fill="#2f7fdb"/><circle cx="24" cy="23" r="7.5" fill="#dd7600"/></svg>'
)


def show() -> None:
    visit, began = current(), time.monotonic()
    note_session()
    with st.container(key="unseen"):
        wire.listen(visit)
        mouth = st.container()
    widgets.hear(visit)
    st.set_page_config(visit.say("page_title"), _ICON, "wide", 264)
    _style(visit)
    try:
        if not visit.awaits_memory:
            _body(visit)
    except Exception:
        with mouth:  # so that the tabs and Undo still lead away from a view that has failed
            wire.speak(visit)
        raise
    with mouth:
        wire.speak(visit)
    visit.jobs.drop_unasked_since(began)


def _body(visit: Visit) -> None:
    top, notices = st.container(key="top"), st.container(key="notices")
    with notices:
        upload.read_if_asked(visit)
        widgets.error_at(visit, "page")
        widgets.error_at(visit, "action")
        upload.report(visit)
    with top:
        navigation.show(visit)
    if not visit.scene.presenting or visit.drafts.picks.get("set-up"):
        with st.sidebar:
            _set_up(visit)
    with st.container(key="lesson"):
        lessons.guide(visit)
    # Each tab has a container of its own, so that nothing of one lingers while the next is drawn.
    with st.container(key=f"tab-{tab_of(visit.scene.view)}"), visit.staging():
        if not upload.is_asking(visit):  # the old data's results would pass for the file's
            _views(visit)
            VIEWS[visit.scene.view](visit)


def _style(visit: Visit) -> None:
    larger = "html { font-size: clamp(18px, min(1.42vw, 2.4vh), 32px) !important; }" * visit.scene.presenting
    st.html(f"<style>{page_styles()}{larger}</style>")


def _set_up(visit: Visit) -> None:
    say = visit.say
    st.html(tag("h1", "threecoin", css="title") + tag("h2", say("model.label"), css="heading"))
    stories = {story: say(f"model.{story}") for story in STORIES}
    widgets.menu(
        visit,
        "story",
        say("model.label"),
        stories,
        visit.scene.story,
        visit.retell,
        label_visibility="collapsed",
    )
    data_panel.show(visit)
    if not visit.scene.is_about_groups and not course.is_sorting(visit):
        start_panel.show(visit)


def _views(visit: Visit) -> None:
    say, scene, tab = visit.say, visit.scene, tab_of(visit.scene.view)
    views = scene.views(tab)
    if len(views) > 1 and tab != "starts":  # the plane has its own choices
        names = {view: say(f"view.{view}") for view in views}
        widgets.tabs(
            visit, "view", say(f"tab.{tab}"), names, scene.view, lambda to: visit.look(view=to), wrap=True
        )
