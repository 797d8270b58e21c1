"""The places on the page that page.js draws into."""

from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from threecoin.report.charts.figures import Figure
from threecoin.ui.state.visit import Visit
from threecoin.ui.web.assets import PREFIX, script_names

# The first component to be drawn fetches the page's script. Starting plotly.js holds the browser up,
# so that waits until the rest of a view is painted. Both come from this server.
_LOADER = """export default function (component) {
  const folder = location.pathname.replace(/\\/?$/, "/") + "%(prefix)s/scripts/";
  if (!window.threecoin) {
    window.threecoin = import(location.origin + folder + "%(page)s");
    const onload = () => dispatchEvent(new Event("plotlyloaded"));
    const src = folder + "%(plotly)s";
    const load = () => document.head.append(Object.assign(document.createElement("script"), { src, onload }));
    addEventListener("plotlywanted", load, { once: true });
  }
  window.threecoin.then(({ mounts }) => mounts[component.data.mount](component));
}"""


@cache
def web(name: str) -> str:
    return (Path(__file__).parent / name).read_text("utf-8")


@cache
def _loader() -> str:
    return _LOADER % {"prefix": PREFIX, **script_names()}


def mount(what: str, key: str, data: dict[str, Any] | None = None, **options: Any) -> Any:
    """`what` names one of the `mounts` in page.js."""
    component = st.components.v2.component("threecoin", js=_loader(), isolate_styles=False)
    return component(key=key, data={"mount": what, **(data or {})}, **options)


def charts(visit: Visit, key: str, figures: list[Figure], save_buttons: bool = False) -> None:
    mount(
        "charts",
        key,
        {"figures": figures, "saveLabel": visit.say("player.save"), "saveButtons": save_buttons},
    )


def panel(name: str, markup: str) -> None:
    """HTML whose buttons and inputs speak by wire, and keep their focus when it changes."""
    mount("panel", f"panel-{name}", {"name": name, "markup": markup})
