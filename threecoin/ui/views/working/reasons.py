"""Why EM works: plain counting, the lower bound, and where Q comes from."""

from math import log

import numpy as np
import streamlit as st

from threecoin.model.explain.enumeration import MAX_SEQUENCES, enumerate_hidden
from threecoin.report.markup import note, tag
from threecoin.report.tables import by_hand as laid_out
from threecoin.report.working.sheet import Sheet
from threecoin.ui import waiting, widgets
from threecoin.ui.offers import simulation_for
from threecoin.ui.state import lines
from threecoin.ui.views.working.iteration import Iteration
from threecoin.ui.web.components import charts, panel


def counting(now: Iteration) -> None:
    visit, story, run = now.visit, now.story, now.run
    if (hidden := story.hidden) is None:
        st.html(note(visit.say("counting.needs_simulation")))
        widgets.button(visit, visit.say("simulate.go"), lambda: visit.use(simulation_for(visit)))
        return
    counted = waiting.result(visit, "counting", run, lambda _: laid_out.counted_visibly(story, run))
    if counted is not None:
        sheet = Sheet(story, lines.page(visit), numbers=False)
        sheet.shares = list(np.eye(run.family.components)[hidden[sheet.span]])
        left, right = st.columns([9, 10], gap="medium")
        with left:
            panel("sheet-counting", sheet.markup(visit.say("sheet.visible")))
        right.html(laid_out.counting_table(story, run, counted, now.i, visit.scene.is_predicting))


def bound(now: Iteration) -> None:
    if (bound := now.bound()) is None:
        return
    left, right = st.columns([11, 9], gap="medium")
    with left:
        charts(now.visit, "bound", [laid_out.bound_figure(now.story, bound, now.i)])
    with right:
        st.latex(r"B(\theta,\theta^{(i)}) = Q(\theta,\theta^{(i)}) + H \le L(\theta)")
        st.html(laid_out.bound_table(now.story, bound, now.i))
        widgets.hint(laid_out.bound_in_words(now.story, now.run, bound, now.i))


def enumeration(now: Iteration) -> None:
    visit, story, family, theta, improved = now.visit, now.story, now.story.family, now.theta, now.improved
    most = min(len(family.data), 4, int(log(MAX_SEQUENCES + 1, max(family.components, 2))))
    sizes = {n: visit.say("q.rows", n=n) for n in range(min(2, most), most + 1)}
    with st.container(horizontal=True, vertical_alignment="center"):
        st.latex(
            r"Q(\theta,\theta^{(i)}) = \sum_Z P(Z \mid Y,\theta^{(i)})\log P(Y,Z \mid \theta)"
            r"= \sum_j\sum_k P(z_j{=}k \mid y_j,\theta^{(i)})\log P(y_j,z_j{=}k \mid \theta)"
        )
    rows = widgets.tabs(visit, "q.rows", visit.say("view.q"), sizes, size="small")
    st.html(laid_out.enumeration_table(story, enumerate_hidden(family, theta, improved, rows)))
    st.html(tag("p", visit.say("symbols.q"), css="hint symbols"))
