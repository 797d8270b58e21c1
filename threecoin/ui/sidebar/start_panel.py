"""Choosing the start."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from threecoin.model.starts.seeding import START_METHODS
from threecoin.report.markup import tag
from threecoin.scenes.setup import Setup
from threecoin.ui import widgets
from threecoin.ui.sidebar import parameters
from threecoin.ui.state.visit import Visit


def show(visit: Visit) -> None:
    say, scene = visit.say, visit.scene

    def change(how: Callable[..., Setup], *entered: Any) -> None:
        with visit.reporting("start"):
            visit.show(how(visit.setup, *entered))

    st.html(tag("h2", say("start.heading"), css="heading"))
    form = scene.model.form(scene.start)
    with st.container(horizontal=True, vertical_alignment="center"):
        parameters.component_count(visit, "k", visit.setup.components, partial(change, Setup.with_components))
        if form.shareable:
            widgets.check(
                visit,
                "shared",
                say("start.shared"),
                scene.shared_variance,
                partial(change, Setup.with_shared),
            )
    widgets.error_at(visit, "start")
    parameters.grid(
        visit,
        "start",
        "start.value",
        lambda: visit.scene.start,
        lambda to: visit.restart(start=to),
        scene.shared_variance,
    )
    with st.container(horizontal=True, gap="xxsmall"):
        for method in START_METHODS:
            pick = partial(change, Setup.with_start_by, method, np.random.default_rng())
            widgets.button(visit, say(f"start.by_{method}"), pick, width="stretch", size="small")
    with st.container(horizontal=True, gap="xsmall"):
        for name in form.names:
            label = say("start.hold", name=say(f"hold.{name}"))
            widgets.check(
                visit, f"hold-{name}", label, name in scene.hold, partial(change, Setup.with_hold, name)
            )
