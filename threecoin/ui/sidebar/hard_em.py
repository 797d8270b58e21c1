"""The switch between EM and hard EM, and the click that sets one beside the other."""

from typing import Any

from markupsafe import Markup

from threecoin.model.errors import InputError
from threecoin.scenes.scene import MAX_PINS, Pin
from threecoin.ui.actions import Assumes, action
from threecoin.ui.markup import render
from threecoin.ui.state.visit import Visit

_AT_THE_END = 10**9


def show(visit: Visit) -> Markup:
    return render("hard_em", visit)


@action("hard")
def _switch(visit: Visit, hard: bool) -> None:
    visit.restart(hard=bool(hard))


@action("compare-algorithms", Assumes.PARAMETERS)
def _compare(visit: Visit, _: Any) -> None:
    """Keeps the other algorithm's run from the same initial values, and shows both at their ends."""
    scene = visit.scene
    kept = tuple(dict.fromkeys([*scene.pins, Pin(scene.start, scene.hold, not scene.hard)]))
    if len(kept) > MAX_PINS:
        raise InputError("no_room_to_compare", most=MAX_PINS)
    visit.look(pins=kept, view="map", iteration=_AT_THE_END)
