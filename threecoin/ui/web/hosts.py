"""The address at which others reach this page, and keeping the server from asking anyone for it."""

import locale
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import lru_cache
from urllib.parse import urlsplit

import segno
import streamlit as st
from streamlit import net_util
from streamlit.web.server.server_util import get_url

from threecoin.text import Words
from threecoin.ui import classroom
from threecoin.ui.web.departures import seeing_off

_THIS_COMPUTER = ("localhost", "127.0.0.1", "::1", "0.0.0.0")


def serves_a_class() -> bool:
    everywhere = st.get_option("server.address") in ("0.0.0.0", "::")
    return everywhere and st.get_option("browser.serverAddress") not in _THIS_COMPUTER


def page_url() -> str:
    """Without a query. A teacher may be at localhost, where no student can follow."""
    here = (st.context.url or "").partition("?")[0]
    if serves_a_class() and is_private(here):
        here = get_url(st.get_option("browser.serverAddress"))
    return here.rstrip("/") + "/"


def is_private(url: str) -> bool:
    return urlsplit(url).hostname in _THIS_COMPUTER


@lru_cache(maxsize=16)
def qr_code(url: str) -> str:
    """As a data: URI. Black on white in either theme, as some cameras read nothing else."""
    return segno.make_qr(url).svg_data_uri(light="white", omitsize=True)


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    # Streamlit would ask outside hosts for this computer's addresses, as for a socket from an unknown origin.
    net_util.get_internal_ip = net_util.get_external_ip = lambda: None  # type: ignore[assignment]
    if serves_a_class():
        host, spoken = (
            st.get_option("browser.serverAddress"),
            os.getenv("LANG") or locale.getlocale()[0] or "",
        )
        others = [get_url(address) for address in classroom.addresses() if address != host]
        say = Words("zh" if spoken.lower().startswith(("zh", "chinese")) else "en")
        with suppress(UnicodeEncodeError):  # a log file's encoding may have no blocks to draw with
            classroom.announce(say, get_url(host), others)
    async with seeing_off():
        yield
