"""Choosing the initial values: a slider and a box for each number, and the rest under More options."""

from typing import Any, NamedTuple

import numpy as np
from markupsafe import Markup

from threecoin.model.engine.runs import glimpse_of
from threecoin.model.errors import InputError
from threecoin.model.starts.seeding import tidied
from threecoin.report.markup import note
from threecoin.report.stories.base import Quantity, Slider
from threecoin.scenes.setup import Setup
from threecoin.ui.actions import Assumes, action, number_in
from threecoin.ui.markup import error_at, render
from threecoin.ui.sidebar import hard_em
from threecoin.ui.sidebar.simulation import component_counts
from threecoin.ui.state import results
from threecoin.ui.state.visit import Visit
from threecoin.ui.tabs import current_tab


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


def show(visit: Visit) -> Markup:
    """It is a third of the page's work, and most clicks leave it as it is."""
    if visit.errors or visit.drafts.unread:
        return _drawn(visit)
    scene = visit.scene
    key = visit.edition, scene.model.name, scene.run_identity, scene.axes, visit.say
    if visit.start_panel[0] != key:
        visit.start_panel = key, _drawn(visit)
    return visit.start_panel[1]


def _drawn(visit: Visit) -> Markup:
    return render(
        "start",
        visit,
        controls=controls(visit),
        algorithm=hard_em.show(visit),
        form=visit.scene.model.form(visit.scene.start, visit.dataset.data.vector_size),
        counts=component_counts(visit),
        refusal=error_at(visit, "options"),
    )


def controls(visit: Visit) -> Markup:
    listed: list[_Control] = []
    refusal, choosers, grouped = Markup(), {}, True
    try:
        story = visit.story()
        choosers = {name: story.chooser(side) for side, name in enumerate(story.axis_names)}
        quantities, grouped = story.quantities, story.grouped
        for place in sorted(range(len(quantities)), key=lambda n: quantities[n].component * grouped):
            if story.is_offered(quantity := quantities[place]):
                apart = grouped and bool(listed) and listed[-1].quantity.component != quantity.component
                value = visit.scene.start[place]
                listed.append(_Control(place, quantity, value, story.slider(quantity), apart))
        glimpse_of(*visit.setup.problem(), work=0)  # a start can also be impossible for the data
    except InputError as error:
        refusal = note(error.message(visit.say), "error")
    unread = error_at(visit, "start")
    return render(
        "start_controls",
        visit,
        controls=listed,
        choosers=choosers,
        grouped=grouped,
        refusal=refusal,
        unread=unread,
    )


def edited(visit: Visit, edit: dict[str, Any]) -> Setup:
    """After a number was typed or slid, or a grip in the picture dragged."""
    setup, story = visit.setup, visit.story()
    if "place" in edit:
        if not 0 <= (place := int(edit["place"])) < len(story.quantities):
            return setup
        if not edit["slid"]:
            typed = number_in(visit, f"start.{place}", edit["value"], setup.scene.start[place])
            return setup.with_number(place, typed)
        slider = story.slider(story.quantities[place])
        return setup.with_number(
            place, float(f"{float(edit['value']) ** (slider.power if slider else 1):.12g}")
        )
    theta = setup.problem()[1]
    # A grip is taken where it stands, so the new start is the iteration on show.
    if edit["i"] and (run := results.run_job(visit).result) is not None:
        theta = tidied(run.family, run.theta[..., min(int(edit["i"]), run.iterations)])
    if (staged := current_tab(visit).staged) is not None:
        theta = staged.dragged(visit, theta, edit["grip"], float(edit["x"]), float(edit["y"]))
    return setup.changed(start=setup.scene.model.numbers(theta), iteration=0)


@action("start", Assumes.PARAMETERS)
def _start(visit: Visit, edit: dict[str, Any]) -> None:
    gesture = edit.get("grip") or (edit["slid"] and f"slider {edit['place']}") or None
    with visit.reporting("start"):
        visit.show(edited(visit, edit), gesture)


@action("axes", Assumes.PARAMETERS)
def _axes(visit: Visit, axes: list[int]) -> None:
    visit.look(axes=tuple(axes))


@action("start-by", Assumes.MODEL)
def _start_by(visit: Visit, method: str) -> None:
    visit.show(visit.setup.with_start_by(method, np.random.default_rng()))


@action("components", Assumes.MODEL)
def _components(visit: Visit, components: int) -> None:
    with visit.reporting("options"):
        visit.show(visit.setup.with_components(components))


@action("hold", Assumes.PARAMETERS)
def _hold(visit: Visit, said: list[Any]) -> None:
    with visit.reporting("options"):
        visit.show(visit.setup.with_hold(*said))


@action("shared", Assumes.MODEL)
def _shared(visit: Visit, shared: bool) -> None:
    visit.show(visit.setup.with_shared(bool(shared)))
