"""Inputs for a model's parameters, used for both the start and a simulation's truth."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from threecoin.model.families.gaussians import MAX_COMPONENTS
from threecoin.report.markup import marked, tag
from threecoin.report.style import MARKS
from threecoin.scenes.models import Numbers
from threecoin.ui import widgets
from threecoin.ui.state.visit import Visit

# Read when an input changes rather than when it is drawn, as two may change in one go.
Read = Callable[[], Numbers]
Write = Callable[[Numbers], None]


def setter(read: Read, write: Write, place: int) -> Callable[[float], None]:
    return lambda value: write(tuple(float(value) if i == place else old for i, old in enumerate(read())))


def component_count(visit: Visit, name: str, value: int, apply: Callable[[int], None]) -> None:
    sizes = {k: f"K = {k}" for k in range(1, MAX_COMPONENTS + 1)}
    widgets.menu(
        visit, name, visit.say("k.axis"), sizes, value, apply, label_visibility="collapsed", width=95
    )


def grid(visit: Visit, name: str, read: Read, write: Write, tied: bool = False) -> None:
    """A row per component and a column per field. If `tied`, one input sets the whole last field."""
    say, fields = visit.say, visit.scene.model.family.parameters._fields
    values = np.reshape(read(), (len(fields), -1))
    components = values.shape[1]

    def set_last_field(value: float) -> None:
        write((*read()[:-components], *[float(value)] * components))

    for k in range(components):
        with st.container(horizontal=True, gap="xxsmall", vertical_alignment="bottom", wrap=False):
            st.html(tag("span", marked(MARKS[k], str(k + 1)), css="symbol upright"), width=30)
            for f, field in enumerate(fields):
                whole_field = tied and f == len(fields) - 1
                apply = set_last_field if whole_field else setter(read, write, f * components + k)
                label = say(f"field.{field}") + f" {k + 1}" * bool(k)
                style: dict[str, Any] = {
                    "label_visibility": "collapsed" if k else "visible",
                    "disabled": whole_field and k > 0,
                }
                widgets.decimal(visit, f"{name}-{field}-{k}", label, values[f, k], apply, **style)
    weights = values[0]
    if abs(weights.sum() - 1) > 1e-5 and weights.min() >= 0 and weights.sum() > 0:
        rescaled = (*(weights / weights.sum()).tolist(), *read()[components:])
        widgets.button(
            visit, say("start.rescale"), partial(write, rescaled), key=f"{name}-rescale", width="stretch"
        )


def truth_inputs(visit: Visit, read: Read, write: Write) -> None:
    say, model = visit.say, visit.scene.model
    if model.has_tosses:
        with st.container(horizontal=True, gap="xsmall", wrap=False):
            for place, symbol in enumerate((say("term.pi"), "p", "q")):
                widgets.decimal(
                    visit,
                    f"true-{place}",
                    say("chart.true", name=symbol),
                    read()[place],
                    setter(read, write, place),
                )
        return

    def resize(k: int) -> None:
        write((*[1 / k] * k, *(4.0 * i for i in range(k)), *[1.0] * k))

    with st.container(horizontal=True, vertical_alignment="center"):
        component_count(visit, "true-k", model.components(read()), resize)
        widgets.hint(say("simulate.truth"))
    grid(visit, "true", read, write)
