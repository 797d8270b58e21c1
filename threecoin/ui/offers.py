"""Buttons by which a view offers other data or another start."""

from functools import partial

import streamlit as st

from threecoin.scenes.sources import usual_simulation
from threecoin.ui.state.visit import Visit


def offer(label: str, action: partial[None]) -> None:
    """A button that changes more than the fragment it stands in."""
    if st.button(label, width=150, wrap=True):
        action()
        st.rerun()


def simulate_afresh(visit: Visit) -> None:
    model = visit.scene.model
    visit.drafts.simulations.pop(model.name, None)
    visit.use(usual_simulation(visit.scene.model), 2)
