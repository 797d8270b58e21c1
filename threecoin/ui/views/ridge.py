"""For the coin model: the ridge where trials are too short, and what longer trials buy."""

from functools import partial
from math import isinf

import streamlit as st

from threecoin.model.engine.batches import climb
from threecoin.model.explain.ridge import third_parameter
from threecoin.model.families.coins import CoinFamily
from threecoin.model.starts.seeding import random_starts
from threecoin.report.charts.ridge import flat_ridge, solid_ridge, spread_figure, spread_table
from threecoin.report.markup import note, tag
from threecoin.report.style import number
from threecoin.scenes.sources import Simulated, usual_simulation
from threecoin.scenes.spread import STARTS, spreads
from threecoin.ui import waiting, widgets
from threecoin.ui.state import results
from threecoin.ui.state.visit import Visit
from threecoin.ui.web.components import charts

_JUMPS = 30


def show(visit: Visit) -> None:
    say, run = visit.say, waiting.current_run(visit)
    if run is None:
        return
    family = run.family
    assert isinstance(family, CoinFamily)
    if family.components != 2:
        st.html(note(say("ridge.needs_two")))
        return
    if not family.underdetermined:
        st.html(note(say("ridge.none", m=family.data.longest, free=family.free_parameters)))
        widgets.button(visit, say("ridge.open_book"), lambda: visit.open(visit.scene.with_example("book")))
        return
    heads, tosses = family.data.totals
    rate = heads / tosses if family.data.longest == 1 else None
    starts = random_starts(family, run.theta[..., 0], _JUMPS)
    ends = waiting.result(
        visit,
        "ridge",
        results.problem_key(family, run.theta[..., 0]),
        lambda p: climb(family, starts, progress=p),
    )
    if ends is None:
        return
    story = visit.story(family)
    widgets.hint(say("ridge.curve") if rate is None else say("ridge.surface", k=heads, n=tosses))
    charts(visit, "ridge", [draw(story, rate, starts, ends, run) for draw in (flat_ridge, solid_ridge)])
    if rate is not None:
        _calculator(visit, rate)


@st.fragment
def _calculator(visit: Visit, rate: float) -> None:
    say = visit.say
    symbols = {"pi": say("term.pi"), "p": "p", "q": "q"}
    values = visit.drafts.ridge
    st.html(tag("h2", say("ridge.calculator"), css="heading"))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        wanted = widgets.tabs(
            visit,
            "ridge.wanted",
            say("ridge.solve_for"),
            dict(reversed(symbols.items())),
            label_visibility="visible",
        )
        known = {name: value for name, value in values.items() if name != wanted}
        for name, value in known.items():
            widgets.decimal(
                visit, f"ridge-{name}", symbols[name], value, partial(values.__setitem__, name), width=140
            )
        outside = [symbols[name] for name, value in known.items() if not 0 <= value <= 1]
        third, name = third_parameter(rate, **known), symbols[wanted]
        if outside:
            st.html(note(say("ridge.not_a_chance", name=outside[0]), "error"))
        elif third is None:
            st.html(note(say("ridge.any", name=name), "good"))
        elif isinf(third):
            st.html(note(say("ridge.never", name=name), "warning"))
        else:
            fits = 0 <= third <= 1
            st.html(
                note(
                    say("ridge.fits" if fits else "ridge.outside", name=name, value=number(third)),
                    "good" if fits else "warning",
                )
            )


def more_tosses(visit: Visit) -> None:
    say, source = visit.say, visit.scene.source
    simulation = source if isinstance(source, Simulated) else usual_simulation(visit.scene.model)
    found = waiting.result(visit, "spread", simulation, partial(spreads, simulation))
    if found is None:
        return
    truth = visit.scene.model.theta(simulation.truth)
    story = visit.story(visit.setup.family(truth.shape[1]))
    whose = say("spread.yours" if simulation is source else "spread.ours", theta=story.equation(truth))
    widgets.hint(whose + say("sentence_separator") + say("spread.about", n=STARTS))
    charts(
        visit,
        "spread",
        [
            spread_figure(story, side, varied, truth)
            for side, varied in zip(found, ("tosses", "size"), strict=True)
        ],
    )
    st.html(tag("div", *(spread_table(story, side) for side in found), css="pair"))
