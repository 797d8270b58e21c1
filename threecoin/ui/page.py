"""The page, top to bottom."""

import json
import time
from collections.abc import Callable
from functools import partial

import streamlit as st

from threecoin.report.markup import asset, tag
from threecoin.scenes.links import fits_in_link
from threecoin.scenes.registry import STORIES
from threecoin.scenes.scene import TABS, tab_of
from threecoin.text import LANGUAGES, Words
from threecoin.ui import widgets
from threecoin.ui.sidebar import data_panel, start_panel, upload
from threecoin.ui.state.visit import Visit, current
from threecoin.ui.views import answer, compare, landscape, lessons, ridge, share, start_map, watch, working
from threecoin.ui.web.components import load_plotly, remote, web

VIEWS: dict[str, Callable[[Visit], None]] = {
    "watch": watch.show,
    "map": start_map.show,
    "many": start_map.many_starts,
    "landscape": landscape.show,
    "compare": compare.show,
    "ridge": ridge.show,
    "tosses": ridge.more_tosses,
    **dict.fromkeys(TABS["working"], working.show),
    "fit": answer.show,
    "k": answer.choose_k,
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
    st.set_page_config(visit.say("page_title"), _ICON, "wide", 300)
    _style(visit)
    load_plotly()
    top, notices = st.container(), st.container(key="notices")
    with notices:
        upload.read_if_asked(visit)
        widgets.error_at(visit, "page")
        upload.report(visit)
    if not visit.scene.presenting:
        with st.sidebar:
            st.html(tag("h1", "threecoin", css="title"))
            _set_up(visit)
    with top:
        _navigation(visit)
    with st.container(key="lesson"):
        lessons.guide(visit)
    # Each tab has a container of its own, so that nothing of one lingers while the next is drawn.
    with st.container(key=f"tab-{tab_of(visit.scene.view)}"):
        if not upload.is_asking(visit):  # the old data's results would pass for the file's
            _views(visit)
            VIEWS[visit.scene.view](visit)
    with st.container(key="unseen"):
        remote(visit, "address")
    visit.jobs.drop_unasked_since(began)


def _style(visit: Visit) -> None:
    # Streamlit's own controls speak English only, so the style sheet writes our words on them.
    keys = {"set-up": "present.set_up"}
    words = (f"--tc-{name}: {json.dumps(visit.say(key), ensure_ascii=False)};" for name, key in keys.items())
    settings = f":root {{ {' '.join(words)} }}"
    larger = "html { font-size: clamp(15px, min(1.42vw, 2.5vh), 32px) !important; }" * visit.scene.presenting
    squeezed = ":root { --tc-chart-scale: 0.78; }" * (visit.scene.lesson is not None)  # room for its card
    st.html(f"<style>{asset('panels.css')}{web('page.css')}{settings}{larger}{squeezed}</style>")


def _set_up(visit: Visit) -> None:
    stories = {story: visit.say(f"model.{story}") for story in STORIES}
    widgets.tabs(
        visit, "story", visit.say("model.label"), stories, visit.scene.story, visit.retell, width="stretch"
    )
    data_panel.show(visit)
    if not fits_in_link(visit.scene.source):
        widgets.hint(visit.say("share.not_in_address"))
    start_panel.show(visit)


def _navigation(visit: Visit) -> None:
    say, scene = visit.say, visit.scene

    def go(view: str) -> None:
        upload.stop_asking(visit)
        visit.errors.pop("page", None)
        visit.look(view=view)

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        names = {name: say(f"tab.{name}") for name in TABS}
        tab = "" if upload.is_asking(visit) else tab_of(scene.view)  # so that any tab leads back
        widgets.tabs(visit, "tab", say("tab.label"), names, tab, lambda name: go(TABS[name][0]), wrap=True)
        st.space("stretch")
        if scene.presenting:
            with st.popover(say("present.set_up"), type="tertiary"):
                _set_up(visit)
        label = say("present.leave" if scene.presenting else "present.enter")
        st.button(
            label,
            key="present",
            type="tertiary",
            on_click=partial(visit.look, presenting=not scene.presenting),
        )
        languages = {language: Words(language)("language") for language in LANGUAGES}
        widgets.tabs(
            visit,
            "language",
            say("language_label"),
            languages,
            scene.language,
            lambda to: visit.look(language=to),
        )


def _views(visit: Visit) -> None:
    say, scene, tab = visit.say, visit.scene, tab_of(visit.scene.view)
    views = scene.views(tab)
    if len(views) > 1 and tab != "working":  # Step changes the working's view, so it draws its own
        names = {view: say(f"view.{view}") for view in views}
        widgets.tabs(
            visit, "view", say(f"tab.{tab}"), names, scene.view, lambda to: visit.look(view=to), wrap=True
        )
