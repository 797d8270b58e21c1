"""Passing things on: the link, scene files, spreadsheets, the handout, images and Python."""

from dataclasses import replace
from functools import partial

import streamlit as st

from threecoin.model.errors import InputError
from threecoin.report.charts.paths import still_figures
from threecoin.report.export import spreadsheets
from threecoin.report.markup import note, tag
from threecoin.scenes.links import has_link, to_query
from threecoin.scenes.scene_files import open_scene, save_scene
from threecoin.scenes.sources import Uploaded
from threecoin.ui import waiting, widgets
from threecoin.ui.downloads import download, finding_downloads, finding_in_python, run_downloads
from threecoin.ui.file_box import file_box
from threecoin.ui.state import results
from threecoin.ui.state.visit import Visit
from threecoin.ui.web import hosts
from threecoin.ui.web.components import charts

_LONGEST_IN_A_CODE = 400  # a longer link's QR code is too fine to scan from a screen


def show(visit: Visit) -> None:
    say, scene = visit.say, visit.scene
    offered = {"groups": say("share.of_groups"), "run": say("share.of_run")}
    widgets.tabs(
        visit,
        "share",
        say("share.results"),
        offered,
        "groups" if scene.shares_groups else "run",
        lambda chosen: visit.look(shares_groups=chosen == "groups"),
    )
    _scene(visit)
    (_finding if scene.shares_groups else _run)(visit)


def _finding(visit: Visit) -> None:
    say = visit.say
    st.html(tag("h2", say("share.of_groups"), css="heading"))
    panels, finished = waiting.current_finding(visit)
    if panels is None:
        return
    st.html(panels.verdict())
    with st.container(horizontal=True):
        finding_downloads(visit, panels, finished)
    st.html(tag("h2", say("share.images"), css="heading"))
    charts(visit, "images", [panels.picture()], save_buttons=True)
    st.html(tag("h2", say("share.python"), css="heading"))
    finding_in_python(visit, panels)


def _run(visit: Visit) -> None:
    say = visit.say
    st.html(tag("h2", say("share.of_run"), css="heading"))
    run = waiting.current_run(visit)
    if run is None:
        return
    story = visit.story(run.family)
    widgets.hint(say("share.which_run", start=story.equation(run.theta[..., 0]), n=run.iterations))
    rivals = [waiting.awaited(visit, job, quiet=True) for job in results.rivals(visit, run)]
    with st.container(horizontal=True):
        run_downloads(visit, story, run, rivals)
    st.html(tag("h2", say("share.images"), css="heading"))
    charts(visit, "images", still_figures(story, run), save_buttons=True)
    st.html(tag("h2", say("share.python"), css="heading"))
    st.code(spreadsheets.as_python(story, run), language=None, wrap_lines=True)


def _scene(visit: Visit) -> None:
    # Whoever gets the link wants to see what was being looked at, not this view.
    view = "fit" if visit.scene.shares_groups else "watch" if visit.last_view == "fit" else visit.last_view
    say, scene = visit.say, replace(visit.scene, view=view)

    def take(name: str, content: bytes | InputError) -> None:
        with visit.reporting("scene"):
            if isinstance(content, InputError):
                raise content
            visit.open_stored(open_scene(content, scene.language))

    left, right = st.columns([11, 8], gap="medium")
    with left:
        st.html(tag("h2", say("share.scene"), css="heading"))
        if has_link(scene):
            link = f"{hosts.page_url()}?{to_query(scene)}"
            widgets.hint(say("classroom.link_here" if hosts.is_private(link) else "share.link"))
            st.code(link, language=None, wrap_lines=True)
            if not hosts.is_private(link) and len(link) <= _LONGEST_IN_A_CODE:
                st.html(tag("img", css="qr", src=hosts.qr_code(link), alt=say("classroom.code", url=link)))
        else:
            st.html(note(say("share.no_link"), "warning"))
        whole = isinstance(scene.source, Uploaded) and widgets.check(visit, "whole", say("share.whole_table"))
        download(visit, say("share.save_scene"), partial(save_scene, scene, whole), "threecoin-scene.json")
    with right:
        file_box(visit, "scene-file", say("share.open_scene"), ["json"], take)
        widgets.error_at(visit, "scene")
