"""Boxes for a simulation's true parameters, laid out from its description."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from threecoin.model.families.parameters import MAX_COMPONENTS, WEIGHT, Numbers
from threecoin.report.markup import marked, tag
from threecoin.report.style import MARKS
from threecoin.ui import widgets
from threecoin.ui.state.visit import Visit

# Read when an input changes rather than when it is drawn, as two may change in one go.
Read = Callable[[], Numbers]
Write = Callable[[Numbers], None]


def component_count(visit: Visit, name: str, value: int, apply: Callable[[int], None]) -> None:
    sizes = {k: visit.say("start.components", k=k) for k in range(1, MAX_COMPONENTS + 1)}
    widgets.menu(visit, name, visit.say("start.how_many"), sizes, value, apply, label_visibility="collapsed")


def grid(visit: Visit, read: Read, write: Write) -> None:
    """A row per component, or one row for a few numbers."""
    say, model, values = visit.say, visit.scene.model, read()
    entries = model.form(values).entries(model.components(values))
    one_row = len(entries) <= 3

    def put(place: int, value: float) -> None:
        if len(read()) == len(values):  # K has not changed since the box was drawn
            write(tuple(float(value) if i == place else old for i, old in enumerate(read())))

    for k in range(1 if one_row else model.components(values)):
        with st.container(horizontal=True, gap="xxsmall", vertical_alignment="bottom", wrap=False):
            if not one_row:
                st.html(tag("span", marked(MARKS[k], str(k + 1)), css="symbol upright"), width=30)
            for place, entry in enumerate(entries):
                if one_row or entry.component == k:
                    label = say(f"field.{entry.parameter.name}")
                    label = say("chart.true", name=label) if one_row else label + f" {k + 1}" * bool(k)
                    shown = "collapsed" if k else "visible"
                    widgets.decimal(
                        visit,
                        f"true-{place}",
                        label,
                        values[place],
                        partial(put, place),
                        label_visibility=shown,
                    )
    weights = {place: values[place] for place, entry in enumerate(entries) if entry.slot == WEIGHT}
    total = sum(weights.values())
    if not one_row and abs(total - 1) > 1e-5 and min(weights.values()) >= 0 and total > 0:
        rescaled = tuple(value / total if place in weights else value for place, value in enumerate(values))
        widgets.button(visit, say("start.rescale"), partial(write, rescaled), key="rescale", width="stretch")
