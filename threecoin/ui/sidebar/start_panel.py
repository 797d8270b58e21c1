"""Choosing the start: a slider and a box for each of its numbers, and the rest under More."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import streamlit as st
from markupsafe import Markup

from threecoin.model.engine.runs import glimpse_of
from threecoin.model.errors import InputError
from threecoin.model.starts.seeding import tidied
from threecoin.report.markup import note, render, tag
from threecoin.report.stories.base import Quantity, Slider
from threecoin.scenes.setup import Setup
from threecoin.ui import widgets
from threecoin.ui.sidebar import parameters
from threecoin.ui.state import results
from threecoin.ui.state.visit import Visit
from threecoin.ui.web.components import panel
from threecoin.ui.web.wire import action


class _Control(NamedTuple):
    place: int
    quantity: Quantity
    value: float
    slider: Slider | None
    apart: bool  # whether it begins another component's

    @property
    def position(self) -> float:
        assert self.slider is not None
        return self.value if self.slider.power == 1 else max(self.value, 0) ** (1 / self.slider.power)


def show(visit: Visit) -> None:
    st.html(tag("h2", visit.say("start.heading"), css="heading"))
    panel("start", controls(visit))
    with st.expander(visit.say("start.more"), key="more"):
        _more(visit)


def controls(visit: Visit) -> Markup:
    listed: list[_Control] = []
    refusal, choosers = Markup(), {}
    try:
        story = visit.story()
        choosers = {name: story.chooser(side) for side, name in enumerate(story.axis_names)}
        places = sorted(
            range(len(story.quantities)), key=lambda n: story.quantities[n].component * story.grouped
        )
        for place in places:
            quantity = story.quantities[place]
            if story.is_offered(quantity):
                apart = story.grouped and bool(listed) and listed[-1].quantity.component != quantity.component
                listed.append(
                    _Control(place, quantity, visit.scene.start[place], story.slider(quantity), apart)
                )
        glimpse_of(*visit.setup.problem(), work=0)  # a start can also be impossible for the data
    except InputError as error:
        refusal = note(error.message(visit.say), "error")
    return render("page/start", say=visit.say, controls=listed, choosers=choosers, refusal=refusal)


def edited(visit: Visit, edit: dict[str, Any]) -> Setup:
    """After a number was typed or slid, or a grip in the picture dragged."""
    setup, story = visit.setup, visit.story()
    if "place" in edit:
        if not 0 <= (place := int(edit["place"])) < len(story.quantities):
            return setup
        slider, value = story.slider(story.quantities[place]), float(edit["value"])
        return setup.with_number(
            place, float(f"{value**slider.power:.12g}") if slider and edit["slid"] else value
        )
    theta = setup.problem()[1]
    # A grip is taken where it stands, so the new start is the iteration on show.
    if edit["i"] and (run := results.run_job(visit).result) is not None:
        theta = tidied(run.family, run.theta[..., min(int(edit["i"]), run.iterations)])
    if visit.staged is not None:
        theta = visit.staged.dragged(visit, theta, edit["grip"], float(edit["x"]), float(edit["y"]))
    return setup.changed(start=setup.scene.model.numbers(theta), iteration=0)


@action("start", on_the_run=True)
def _start(visit: Visit, edit: dict[str, Any]) -> None:
    gesture = edit.get("grip") or (edit["slid"] and f"slider {edit['place']}") or None
    visit.show(edited(visit, edit), gesture)


@action("axes")
def _axes(visit: Visit, axes: list[int]) -> None:
    visit.look(axes=tuple(axes))


@action("start-by")
def _start_by(visit: Visit, method: str) -> None:
    visit.show(visit.setup.with_start_by(method, np.random.default_rng()))


def _more(visit: Visit) -> None:
    say, scene = visit.say, visit.scene

    def change(how: Callable[..., Setup], *entered: Any) -> None:
        with visit.reporting("start"):
            visit.show(how(visit.setup, *entered))

    form = scene.model.form(scene.start, visit.dataset.data.width)
    parameters.component_count(visit, "k", visit.setup.components, partial(change, Setup.with_components))
    widgets.error_at(visit, "start")
    for name in form.names:
        label = say("start.hold", name=say(f"hold.{name}"))
        widgets.check(
            visit, f"hold-{name}", label, name in scene.hold, partial(change, Setup.with_hold, name)
        )
    if form.shareable:
        widgets.check(
            visit, "shared", say("start.shared"), scene.shared_variance, partial(change, Setup.with_shared)
        )
    for method in ("quantiles", "kmeans"):
        pick = partial(change, Setup.with_start_by, method, np.random.default_rng())
        widgets.button(visit, say(f"start.by_{method}"), pick, width="stretch", size="small")
