"""The Python of the browser's second worker, which does the slow work. worker.js calls it."""

import time
from collections.abc import Callable
from itertools import islice
from typing import Any

from threecoin.hosts.site import pickling
from threecoin.model.errors import InputError
from threecoin.ui.state.jobs import Dropped

_MOST_SECONDS = 60
_BETWEEN_REPORTS = 0.1


class RunningJob:
    """`tell` sends news to the first worker, and `is_wanted` asks it without waiting."""

    def __init__(self, pickled: Any, tell: Callable[[str, Any], None], is_wanted: Callable[[], bool]) -> None:
        work, already_given = pickling.loads(pickled.to_bytes())
        self._tell, self._is_wanted = tell, is_wanted
        self._used = self._reported_at = 0.0
        self._results = islice(_lazily(work, self._report), already_given, None)

    def _report(self, share: float) -> None:
        if (now := time.monotonic()) < self._reported_at + _BETWEEN_REPORTS:
            return
        self._used, self._reported_at = self._used + now - self._reported_at, now
        if not self._is_wanted():
            raise Dropped
        if self._used > _MOST_SECONDS:
            raise InputError("too_slow_here", seconds=_MOST_SECONDS)
        self._tell("share", float(share))

    def advance(self) -> bool:
        """To its next result, so that other jobs get their first in between. False once it has ended."""
        self._reported_at, error = time.monotonic(), None
        try:
            self._tell("result", pickling.dumps(next(self._results)))
            return True
        except (StopIteration, Dropped):
            pass
        except Exception as raised:  # handed to whoever asks
            error = raised
        self._tell("end", pickling.dumps(error))
        return False


def _lazily(work: Any, report: Callable[[float], None]) -> Any:
    """Some work is done as soon as it is called, and not when its result is asked for."""
    yield from work(report)


def make_file(pickled: Any) -> bytes:
    return pickling.loads(pickled.to_bytes())()
