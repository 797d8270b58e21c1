"""Choosing the start: sliders for the coins' three chances, and a grid for K components."""

from functools import partial

import numpy as np
import streamlit as st

from threecoin.model.families.gaussians import GaussianFamily
from threecoin.model.starts.seeding import START_METHODS
from threecoin.report.markup import marked, tag
from threecoin.scenes.models import Numbers
from threecoin.ui import widgets
from threecoin.ui.sidebar import parameters
from threecoin.ui.state.visit import Visit


def show(visit: Visit) -> None:
    st.html(tag("h2", visit.say("start.heading"), css="heading"))
    with st.container():
        (_chances if visit.scene.model.has_tosses else _components)(visit)


def _write(visit: Visit, start: Numbers) -> None:
    visit.restart(start=start)


def _hold(visit: Visit, name: str, held: bool) -> None:
    wanted = set(visit.scene.hold) | {name} if held else set(visit.scene.hold) - {name}
    visit.restart(hold=tuple(name for name in visit.scene.model.family.holdable if name in wanted))


def _chances(visit: Visit) -> None:
    say, scene = visit.say, visit.scene
    names = list(scene.model.family.holdable)
    for place, (name, quantity) in enumerate(zip(names, visit.story(visit.family()).quantities, strict=True)):
        apply = parameters.setter(lambda: visit.scene.start, partial(_write, visit), place)
        label, value = say("start.value", name=quantity.symbol), scene.start[place]
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
            st.html(tag("span", marked(quantity.mark, quantity.symbol), css="symbol"), width=34)
            widgets.decimal(visit, f"start-{name}", label, value, apply, label_visibility="collapsed")
            widgets.check(
                visit,
                f"hold-{name}",
                say("start.hold", name=quantity.symbol),
                name in scene.hold,
                partial(_hold, visit, name),
            )
        widgets.chance_slider(
            visit, f"slider-{name}", say("start.slider", name=quantity.symbol), value, apply
        )

    def at_random() -> None:
        drawn = (np.random.default_rng().choice(np.arange(1, 100), 3, replace=False) / 100).tolist()
        kept = zip(names, visit.scene.start, drawn, strict=True)
        _write(visit, tuple(old if name in visit.scene.hold else new for name, old, new in kept))

    widgets.button(visit, say("start.random"), at_random, width="stretch")


def _components(visit: Visit) -> None:
    say, scene = visit.say, visit.scene

    def pick(method: str, components: int | None = None) -> None:
        with visit.reporting("start"):
            k, shared = components or visit.components, visit.scene.shared_variance
            family = scene.model.family(visit.dataset.data, k, (), shared)
            assert isinstance(family, GaussianFamily)
            start = family.start_by(method, np.random.default_rng())
            if components is None:
                old = np.reshape(visit.scene.start, start.shape)
                start = np.where([[name in visit.scene.hold] for name in family.holdable], old, start)
            visit.start_from(start)

    def share(shared: bool) -> None:
        k, start = visit.components, visit.scene.start
        visit.restart(
            shared_variance=shared,
            start=(*start[:-k], *[float(np.mean(start[-k:]))] * k) if shared else start,
        )

    with st.container(horizontal=True, vertical_alignment="center"):
        parameters.component_count(visit, "k", visit.components, partial(pick, "quantiles"))
        widgets.check(visit, "shared", say("start.shared"), scene.shared_variance, share)
    widgets.error_at(visit, "start")
    parameters.grid(visit, "start", lambda: visit.scene.start, partial(_write, visit), scene.shared_variance)
    with st.container(horizontal=True, gap="xxsmall"):
        for method in START_METHODS:
            widgets.button(
                visit, say(f"start.by_{method}"), partial(pick, method), width="stretch", size="small"
            )
    with st.container(horizontal=True, gap="xsmall"):
        for name in scene.model.family.holdable:
            widgets.check(
                visit,
                f"hold-{name}",
                say(f"start.hold_{name}"),
                name in scene.hold,
                partial(_hold, visit, name),
            )
