"""The server as Streamlit's settings have it: its address, the names that it answers to, and its lifetime."""

import asyncio
import locale
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from fnmatch import fnmatch

import streamlit as st

from threecoin.hosts.streamlit import classroom
from threecoin.hosts.streamlit.sessions import drop_closed_sessions
from threecoin.text import Words
from threecoin.ui.addresses import THIS_COMPUTER


def _url(host: str) -> str:
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    path = st.get_option("server.baseUrlPath").strip("/")
    return f"{scheme}://{host}:{st.get_option('browser.serverPort')}/{path}".rstrip("/")


def class_address() -> str:
    """Empty unless the local network is let in."""
    everywhere, host = (
        st.get_option("server.address") in ("0.0.0.0", "::"),
        st.get_option("browser.serverAddress"),
    )
    return _url(host) + "/" if everywhere and host not in THIS_COMPUTER else ""


def answers_to(host: str) -> bool:
    allowed = st.get_option("server.allowedHosts") or ["*"]
    return any(fnmatch(host.lower().rstrip("."), name.strip().lower().rstrip(".")) for name in allowed)


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    if class_address():
        host, spoken = (
            st.get_option("browser.serverAddress"),
            os.getenv("LANG") or locale.getlocale()[0] or "",
        )
        others = [_url(address) for address in classroom.addresses() if address != host]
        say = Words("zh" if spoken.lower().startswith(("zh", "chinese")) else "en")
        with suppress(UnicodeEncodeError):  # a log file's encoding may have no blocks to draw with
            classroom.announce(say, _url(host), others)
    rounds = asyncio.create_task(drop_closed_sessions(float(st.get_option("server.disconnectedSessionTTL"))))
    yield
    rounds.cancel()
