"""Choosing the data. Looking at another way in changes nothing; only asking does."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from threecoin.model.errors import InputError
from threecoin.report.markup import note, tag
from threecoin.scenes.sources import EXAMPLES, Example, Simulated, Typed, Uploaded, usual_simulation
from threecoin.ui import widgets
from threecoin.ui.sidebar import parameters, upload
from threecoin.ui.state.visit import Visit

_WAYS = {Example: "example", Typed: "type", Simulated: "simulate", Uploaded: "file"}


def show(visit: Visit) -> None:
    say, current = visit.say, _WAYS[type(visit.scene.source)]
    if visit.scene.is_predicting:  # a simulation's truth or an example's name could give the answer away
        current = "example"
    st.html(tag("h2", say("data.heading"), css="heading"))
    ways = {way: say(f"data.{way}") for way in _WAYS.values()}
    way = widgets.tabs(
        visit,
        "source",
        say("data.heading"),
        ways,
        visit.drafts.pick("source", list(ways), current),
        width="stretch",
    )
    with st.container():
        {"example": _examples, "type": _typed, "simulate": _simulated, "file": upload.choose}[way](visit)
        if way == current and way in ("simulate", "file"):
            _summary(visit)


def _summary(visit: Visit) -> None:
    try:
        widgets.hint(visit.say("data.read_as", summary=visit.story().summary()))
    except InputError:  # the view says why these data do not suit this many components
        return


def _examples(visit: Visit) -> None:
    say, source = visit.say, visit.scene.source
    names = {name: say(f"example.{name}.title") for name in EXAMPLES[visit.scene.model.name]}
    chosen = source.name if isinstance(source, Example) and not visit.scene.is_predicting else ""
    style = {"label_visibility": "collapsed", "placeholder": say("data.choose_example")}
    widgets.menu(
        visit,
        "example",
        say("data.example"),
        names,
        chosen,
        visit.open_example,
        **style,
    )
    if chosen:
        widgets.hint(say(f"example.{chosen}.why"))
    if chosen != "book" and "book" in names and not visit.scene.lesson:
        book = partial(visit.open_example, "book")
        widgets.button(visit, say("data.open_book"), book, type="tertiary", key="open-book")


def _typed(visit: Visit) -> None:
    say, source, model, typed = visit.say, visit.scene.source, visit.scene.model, visit.drafts.typed
    entry = typed.get(model.name) or Typed(visit.dataset.text or "")
    refusals = visit.drafts.refusals

    def use(**changes: Any) -> None:
        typed[model.name] = replace(typed.get(model.name, entry), **changes)
        refusals.pop(model.name, None)
        try:
            if visit.scene.model is model and typed[model.name] != visit.scene.source:
                visit.use(typed[model.name])
        except InputError as error:
            refusals[model.name] = error.with_traceback(None)

    with st.container(key="typed"):
        style = {"height": 110, "placeholder": say("data.placeholder")}
        widgets.text(
            visit,
            f"typed.{model.name}",
            say("data.type_label"),
            entry.text,
            lambda text: use(text=text),
            **style,
        )
    if model.name in refusals:
        st.html(
            note(
                refusals[model.name].message(say) + say("sentence_separator") + say("data.still_earlier"),
                "error",
            )
        )
    elif entry == source:
        _summary(visit)
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", wrap=False):
        if model.regroup:
            label, about = say("data.group"), say("data.group_help")
            widgets.whole(visit, "group", label, entry.group, lambda m: use(group=max(m, 0)), help=about)
        widgets.button(visit, say("data.use"), use)


def _simulated(visit: Visit) -> None:
    say, model, source, plans = visit.say, visit.scene.model, visit.scene.source, visit.drafts.simulations
    name, first = (
        f"simulated.{model.name}",
        source if isinstance(source, Simulated) else usual_simulation(model),
    )

    def plan() -> Simulated:
        return plans.get(model.name, first)

    def edit(field: str, value: Any) -> None:
        if field == "width":  # the truth has numbers for each column
            plans[model.name] = plan().respaced(model, plan().components(model), value)
        else:
            plans[model.name] = replace(plan(), **{field: value})

    def respace(components: int) -> None:
        plans[model.name] = plan().respaced(model, components)

    def simulate() -> None:
        with visit.reporting(name):
            visit.use(plan(), plan().components(model))

    with st.container():
        parameters.component_count(visit, "true-k", plan().components(model), respace)
    parameters.grid(visit, lambda: plan().truth, partial(edit, "truth"), plan().width)
    with st.container(horizontal=True, gap="xsmall", wrap=False, vertical_alignment="bottom"):
        for field in (field for field in model.simulation if field != "truth"):
            widgets.whole(
                visit, field, say(f"simulate.{field}"), getattr(plan(), field), partial(edit, field)
            )
    widgets.error_at(visit, name)
    widgets.button(visit, say("simulate.go"), simulate, width="stretch")
