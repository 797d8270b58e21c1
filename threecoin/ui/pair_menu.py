"""Which two components lie along the axes, in the views that draw a plane."""

from itertools import combinations

import streamlit as st

from threecoin.model.starts.maps import Pair
from threecoin.report.markup import note
from threecoin.ui import widgets
from threecoin.ui.state.visit import Visit


def choose_pair(visit: Visit) -> Pair | None:
    pairs = {
        (a, b): visit.say("map.pair", a=a + 1, b=b + 1)
        for a, b in combinations(range(visit.setup.components), 2)
    }
    if not pairs:
        st.html(note(visit.say("map.needs_two")))
        return None
    if len(pairs) == 1:
        return 0, 1
    return widgets.menu(visit, "pair", visit.say("map.axes"), pairs, label_visibility="collapsed", width=220)
