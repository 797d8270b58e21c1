"""Pinned runs and a crowd of random starts, side by side."""

from dataclasses import replace
from functools import partial

import streamlit as st

from threecoin.model.engine.progress import Progress, part_of
from threecoin.model.engine.runs import Run, Sketch, affordable_iterations, sketch_each
from threecoin.model.starts.seeding import random_starts
from threecoin.report.charts.compare import compare_figures, compare_table, pin_mark
from threecoin.report.style import Mark
from threecoin.scenes.scene import MAX_PINS, Pin
from threecoin.ui import waiting, widgets
from threecoin.ui.pair_menu import choose_pair
from threecoin.ui.state import results
from threecoin.ui.state.visit import Visit
from threecoin.ui.web.components import charts

CROWD = 50


def show(visit: Visit) -> None:
    say, scene = visit.say, visit.scene
    scene = replace(scene, pins=tuple(pin for pin in scene.pins if len(pin.start) == len(scene.start)))
    buttons = st.container(horizontal=True, vertical_alignment="center")
    run = waiting.current_run(visit)
    if run is None:
        return
    ours, crowded = Pin(scene.start, scene.hold), visit.drafts.pick("crowd", (False, True))
    with buttons:
        full = ours in scene.pins or len(scene.pins) >= MAX_PINS
        add_pin = partial(visit.look, pins=(*scene.pins, ours))
        widgets.button(visit, say("compare.pin"), add_pin, type="primary", disabled=full)
        label = say("compare.no_crowd" if crowded else "compare.crowd", n=CROWD)
        st.button(label, key="crowd", on_click=visit.drafts.picks.__setitem__, args=("crowd", not crowded))
        pair = choose_pair(visit)
    if pair is None:
        return
    place = st.container()
    pinned = waiting.result(
        visit, "pins", (scene.pins, scene.shared_variance), partial(_sketch_pins, visit, scene.pins)
    )
    crowd = None
    if crowded:
        key = results.problem_key(run.family, run.theta[..., 0])
        crowd = waiting.result(visit, "crowd", key, partial(_sketch_crowd, run))
    runs: dict[str, tuple[Mark | None, Sketch]] = {
        say("compare.pinned", n=i + 1): (pin_mark(i), sketch) for i, sketch in enumerate(pinned or [])
    }
    pins = list(scene.pins if pinned else [])
    if ours not in pins:
        runs[say("compare.current")] = None, run.sketch()
        pins.append(ours)
    story = visit.story(run.family)
    with place:
        charts(visit, "compare", compare_figures(story, runs, crowd or [], pair))
        holds = [say("list_separator").join(say(f"hold.{name}") for name in pin.hold) or "–" for pin in pins]
        st.html(compare_table(story, runs, holds))
    with st.container(horizontal=True):
        for i, pin in enumerate(scene.pins):
            others = tuple(other for other in scene.pins if other != pin)
            widgets.button(
                visit, say("compare.unpin", n=i + 1), partial(visit.look, pins=others), size="small"
            )
    widgets.hint(say("compare.about", most=MAX_PINS))


def _sketch_pins(visit: Visit, pins: tuple[Pin, ...], progress: Progress) -> list[Sketch]:
    setup, sketches = visit.setup, []
    for place, pin in enumerate(pins):
        family, start = setup.problem(*pin)
        report = part_of(progress, place / len(pins), (place + 1) / len(pins))
        sketches += sketch_each(family, start[..., None], affordable_iterations(family), report)
    return sketches


def _sketch_crowd(run: Run, progress: Progress) -> list[Sketch]:
    starts = random_starts(run.family, run.theta[..., 0], CROWD)
    return sketch_each(run.family, starts, affordable_iterations(run.family, CROWD), progress)
