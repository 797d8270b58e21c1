"""The two pieces that Streamlit lacks: charts that update in place, and a remote control.

The remote is the scrubber, the timer behind Play, the keyboard, and the keeper of the address bar.
"""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import plotly
import streamlit as st
import streamlit.components.v1

from threecoin.report.charts.figures import Figure
from threecoin.report.charts.plotly_js import PLOTLY_JS
from threecoin.report.markup import asset
from threecoin.scenes.links import to_query
from threecoin.ui.state.visit import Visit

# A path-based component is Streamlit's public way to serve a folder from a plain script. It is declared
# on import because the call fails when two visitors make it at once.
_FOLDER = st.components.v1.declare_component("plotly", path=PLOTLY_JS.parent)
_PLOTLY_ADDRESS = f"component/{_FOLDER.name}/{PLOTLY_JS.name}?v={plotly.__version__}"


@cache
def web(name: str) -> str:
    return (Path(__file__).parent / name).read_text("utf-8")


def _component(name: str, script: str) -> Any:
    return st.components.v2.component(name, js=script, isolate_styles=False)


def _callbacks(visit: Visit, key: str, **events: Callable[[Any], None]) -> dict[str, Callable[[], None]]:
    def heard(event: str) -> None:
        # A timer's tick can arrive after its component has left the page.
        if (sent := st.session_state.get(key, {}).get(event)) is not None:
            events[event](sent)

    return {f"on_{event}_change": visit.guarded(partial(heard, event)) for event in events}


def load_plotly() -> None:
    script = web("load_plotly.js").replace("PLOTLY_ADDRESS", _PLOTLY_ADDRESS)
    with st.container(key="loader"):
        st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)


def charts(
    visit: Visit,
    key: str,
    figures: list[Figure],
    on_pick: Callable[[int, int], None] | None = None,
    save_buttons: bool = False,
) -> None:
    """`on_pick` is told the row and column of a click on a heatmap."""
    data = {
        "figures": figures,
        "saveLabel": visit.say("player.save"),
        "saveButtons": save_buttons,
        "pickable": on_pick is not None,
    }
    events = {} if on_pick is None else _callbacks(visit, key, pick=lambda cell: on_pick(*cell))
    _component("charts", asset("charts.js") + web("charts.js"))(key=key, data=data, **events)


def remote(
    visit: Visit, key: str, player: dict[str, Any] | None = None, **events: Callable[[Any], None]
) -> None:
    """Without a `player`, it minds the keys, the address and the page's language."""
    data = {
        "query": to_query(visit.scene),
        "language": visit.say("html_language"),
        "player": player,
        "presenting": visit.scene.presenting,
        "predicting": visit.scene.is_predicting,
    }
    _component("remote", web("remote.js"))(key=key, data=data, **_callbacks(visit, key, **events))
