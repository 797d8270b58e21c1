"""Boxes for a simulation's true parameters, laid out from its description."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from threecoin.model.families.parameters import MAX_COMPONENTS, WEIGHT, Entry, Numbers
from threecoin.report.markup import marked, tag
from threecoin.report.style import MARKS
from threecoin.ui import widgets
from threecoin.ui.state.visit import Visit

_MOST_ABREAST = 3

Box = Callable[[int, str, str], None]  # draws the box at a place, with a label and its visibility
# Read when an input changes rather than when it is drawn, as two may change in one go.
Read = Callable[[], Numbers]
Write = Callable[[Numbers], None]


def component_count(visit: Visit, name: str, value: int, apply: Callable[[int], None]) -> None:
    sizes = {k: visit.say("start.components", k=k) for k in range(1, MAX_COMPONENTS + 1)}
    widgets.menu(visit, name, visit.say("start.how_many"), sizes, value, apply, label_visibility="collapsed")


def _row() -> Any:
    return st.container(horizontal=True, gap="xxsmall", vertical_alignment="bottom", wrap=False)


def _all_components(visit: Visit, entries: list[Entry], box: Box) -> None:
    """A row per component, or one row for a few numbers."""
    say, one_row = visit.say, len(entries) <= _MOST_ABREAST
    for k in range(1 if one_row else entries[-1].component + 1):
        with _row():
            if not one_row:
                st.html(tag("span", marked(MARKS[k], str(k + 1)), css="symbol upright"), width=30)
            for place, entry in enumerate(entries):
                if one_row or entry.component == k:
                    label = say(f"field.{entry.parameter.name}", columns=1)
                    label = say("chart.true", name=label) if one_row else label + f" {k + 1}" * bool(k)
                    box(place, label, "collapsed" if k else "visible")


def _one_component(visit: Visit, entries: list[Entry], box: Box) -> None:
    """The chosen component's numbers. A symmetric matrix needs only its upper half."""
    say, each = visit.say, range(entries[-1].component + 1)
    names = {k: say("name.coin", k=k + 1) for k in each}
    k = widgets.menu(visit, "true-component", say("simulate.truth_of"), names)
    places = [n for n, e in enumerate(entries) if e.component == k and sorted(e.columns) == [*e.columns]]
    with st.container(height=185 if len(places) > 3 * _MOST_ABREAST else "content", border=False):
        for first in range(0, len(places), _MOST_ABREAST):
            with _row():
                for place in places[first : first + _MOST_ABREAST]:
                    columns = ",".join(str(d + 1) for d in entries[place].columns)
                    box(place, say(f"field.{entries[place].parameter.name}", columns=columns), "visible")


def grid(visit: Visit, read: Read, write: Write, width: int) -> None:
    say, model, values = visit.say, visit.scene.model, read()
    entries = model.form(values, width).entries(model.components(values, width), width)

    def put(place: int, value: float) -> None:
        if len(read()) == len(values):  # K and the columns have not changed since the box was drawn
            mine = entries[place]
            tied = (entry.is_alike(mine) and entry.component == mine.component for entry in entries)
            write(tuple(float(value) if same else old for same, old in zip(tied, read(), strict=True)))

    def box(place: int, label: str, shown: str) -> None:
        name = f"true-{place}"
        widgets.decimal(visit, name, label, values[place], partial(put, place), label_visibility=shown)

    (_one_component if width > 1 else _all_components)(visit, entries, box)
    weights = {place: values[place] for place, entry in enumerate(entries) if entry.slot == WEIGHT}
    total = sum(weights.values())
    if (
        model.form(values, width) is model.family.forms[0]
        and abs(total - 1) > 1e-5
        and min(weights.values()) >= 0
        and total > 0
    ):
        rescaled = tuple(value / total if place in weights else value for place, value in enumerate(values))
        widgets.button(visit, say("start.rescale"), partial(write, rescaled), key="rescale", width="stretch")
