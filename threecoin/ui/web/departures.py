"""Giving memory back once visitors have gone. Streamlit drops a closed session only when another arrives."""

import asyncio
import ctypes
import gc
import sys
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from streamlit import config, runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.state import SessionState

_ROUNDS = 8  # within the time for which Streamlit keeps a closed session
_states: dict[str, SessionState] = {}


@asynccontextmanager
async def seeing_off() -> AsyncIterator[None]:
    """For as long as the server runs."""
    rounds = asyncio.create_task(_make_rounds())
    yield
    rounds.cancel()


def note_session() -> None:
    """Called from the page's script."""
    if context := get_script_run_ctx():
        _states[context.session_id] = context.session_state._state


async def _make_rounds() -> None:
    kept_for = float(config.get_option("server.disconnectedSessionTTL"))
    last_seen: dict[str, float] = {}
    while True:
        await asyncio.sleep(kept_for / _ROUNDS)
        server, now = runtime.get_instance(), time.monotonic()
        last_seen = {
            key: now if server.is_active_session(key) else last_seen.get(key, now) for key in list(_states)
        }
        # Just before Streamlit would forget them, as only a session that it knows can be closed.
        if gone := [key for key, when in last_seen.items() if now - when > kept_for * (1 - 2.5 / _ROUNDS)]:
            for key in gone:
                server.close_session(key)
                # Streamlit's own loop still points at the last session that it served, so that is emptied.
                SessionState.__init__(_states.pop(key))
            await asyncio.sleep(0.2)
            _give_back()


def _give_back() -> None:
    gc.collect()
    if pyarrow := sys.modules.get("pyarrow"):
        pyarrow.default_memory_pool().release_unused()
    with suppress(OSError, AttributeError, TypeError):  # only glibc keeps freed memory for itself
        ctypes.CDLL(None).malloc_trim(0)
