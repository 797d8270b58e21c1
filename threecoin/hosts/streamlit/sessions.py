"""Each session's visit, by the token that its page was given, until the session has closed."""

import asyncio
import ctypes
import gc
import secrets
import sys
import time
from contextlib import suppress
from dataclasses import dataclass, field

from threecoin.ui.state.visit import Visit

_ROUNDS = 8  # within the time for which a closed session is kept


@dataclass(eq=False)
class Session:
    visit: Visit | None  # None once it has been dropped. Streamlit may hold on to the session for longer
    token: str = field(default_factory=secrets.token_urlsafe)
    closed_at: float | None = None
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)  # for whatever changes the visit

    def close(self) -> None:
        self.closed_at = time.monotonic()


SESSIONS: dict[str, Session] = {}


async def drop_closed_sessions(kept_for: float) -> None:
    """For as long as the server runs. Streamlit would drop one only when another visitor arrives."""
    while True:
        await asyncio.sleep(kept_for / _ROUNDS)
        since = time.monotonic() - kept_for * (1 - 2 / _ROUNDS)
        if closed := [s.token for s in list(SESSIONS.values()) if s.closed_at and s.closed_at < since]:
            for token in closed:
                _drop(SESSIONS.pop(token))
            await asyncio.sleep(0.2)
            _give_memory_back()


def _drop(session: Session) -> None:
    if session.visit:
        session.visit.jobs.forget_all()
    session.visit = None


def _give_memory_back() -> None:
    gc.collect()
    if pyarrow := sys.modules.get("pyarrow"):
        pyarrow.default_memory_pool().release_unused()
    with suppress(OSError, AttributeError, TypeError):  # only glibc keeps freed memory for itself
        ctypes.CDLL(None).malloc_trim(0)
