"""The two pieces that Streamlit lacks: charts that update in place, and a remote control.

The remote is the scrubber, the timer behind Play, the keyboard, and the keeper of the address bar.
"""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import plotly
import streamlit as st
import streamlit.components.v1

from threecoin.data.links import to_query
from threecoin.report.figures import Figure
from threecoin.report.markup import asset
from threecoin.report.plotly_js import PLOTLY_JS
from threecoin.ui.visit import Visit


@cache
def web(name: str) -> str:
    return (Path(__file__).parent / "web" / name).read_text("utf-8")


@cache
def _registered(runtime: int) -> tuple[Any, Any, str]:
    # A path-based component is Streamlit's public way to serve a folder from a plain script.
    folder = st.components.v1.declare_component("plotly", path=PLOTLY_JS.parent)
    charts = st.components.v2.component(
        "charts", js=asset("charts.js") + web("charts.js"), isolate_styles=False
    )
    remote = st.components.v2.component("remote", js=web("remote.js"), isolate_styles=False)
    return charts, remote, f"component/{folder.name}/{PLOTLY_JS.name}?v={plotly.__version__}"


def _components() -> tuple[Any, Any, str]:
    return _registered(id(st.runtime.get_instance().bidi_component_registry))


def charts(
    visit: Visit,
    key: str,
    figures: list[Figure],
    on_pick: Callable[[int, int], None] | None = None,
    save_buttons: bool = False,
) -> None:
    """`on_pick` is told the row and column of a click on a heatmap."""
    mount, _, script = _components()
    data = {
        "figures": figures,
        "script": script,
        "saveLabel": visit.say("player.save"),
        "saveButtons": save_buttons,
        "pickable": on_pick is not None,
    }
    events = {} if on_pick is None else {"on_pick_change": lambda: on_pick(*st.session_state[key].pick)}
    mount(key=key, data=data, **events)


def remote(
    visit: Visit, key: str, player: dict[str, Any] | None = None, **events: Callable[[Any], None]
) -> None:
    """Without a `player`, it only keeps the address and the page's language up to date."""
    data = {"query": to_query(visit.scene), "language": visit.say("html_language"), "player": player}
    callbacks = {
        f"on_{event}_change": lambda event=event: events[event](st.session_state[key][event])
        for event in events
    }
    _components()[1](key=key, data=data, **callbacks)
