"""The Streamlit script. Its session holds the visit, and it mounts the page as one component."""

from functools import cache
from pathlib import Path

import streamlit as st

from threecoin.data.limits import MAX_FILE_MB
from threecoin.hosts.streamlit import server
from threecoin.hosts.streamlit.routes import PREFIX, file_paths
from threecoin.hosts.streamlit.sessions import SESSIONS, Session
from threecoin.hosts.streamlit.threads import Threads
from threecoin.ui.host import Host
from threecoin.ui.state.visit import Visit
from threecoin.ui.web.assets import ICON

_MOUNT = Path(__file__).with_name("mount.js").read_text("utf-8")


@cache
def _host() -> Host:
    limit = min(int(st.get_option("server.maxUploadSize")), MAX_FILE_MB)
    return Host(Threads(), file_limit=limit, class_address=server.class_address())


@st.cache_resource(scope="session", on_release=Session.close, show_spinner=False)
def _until_disconnected(token: str) -> Session:
    """Streamlit releases this when the tab closes or loses its connection."""
    return SESSIONS[token]


def show() -> None:
    session: Session | None = st.session_state.get("session")
    if session is None or session.visit is None:
        session = st.session_state["session"] = Session(Visit(_host()))
    session.closed_at, SESSIONS[session.token] = None, session
    _until_disconnected(session.token)
    st.set_page_config(page_icon=ICON, layout="wide")
    component = st.components.v2.component("threecoin", js=_MOUNT, isolate_styles=False)
    data = {"token": session.token, "prefix": PREFIX, "files": file_paths()}
    component(key="page", data=data, on_rerun_change=lambda: None)
