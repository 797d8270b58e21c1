"""Runs each job in a thread. Long ones take turns, so that clicks compete with only one of them."""

import sys
import threading
import time
from typing import NamedTuple

from threecoin.ui.state.jobs import Dropped, Task

_SLICE_SECONDS = 0.03
_LONG_SECONDS = 4  # of work, after which a task lets later ones pass

# A click gives up Python's lock many times, and waits this long for a busy job to hand it back.
sys.setswitchinterval(0.001)


class _Waiting(NamedTuple):
    rank: tuple[int, int, float]
    used: float  # seconds of work so far
    called: threading.Event


class _Turns:
    """Everyone's first result comes before anyone's finer one. Otherwise it is first come, first served.

    A long task shares its turns with the same visitor's others, so that a slow run holds up no map.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._waiting: dict[Task, _Waiting] = {}
        self._holder: Task | None = None

    def take(self, task: Task, used: float) -> None:
        """Gives up the turn if the task has it, and waits for its next."""
        called = threading.Event()
        with self._lock:
            rank = task.results, int(used / _LONG_SECONDS), task.begun_at
            self._waiting[task] = _Waiting(rank, used, called)
            if self._holder in (None, task):
                self._call_next()
        while not called.wait(1):
            if not task.is_wanted():
                raise Dropped

    def leave(self, task: Task) -> None:
        with self._lock:
            self._waiting.pop(task, None)
            if self._holder is task:
                self._call_next()

    def _call_next(self) -> None:
        queue = sorted(self._waiting, key=lambda task: self._waiting[task].rank)
        if queue and self._waiting[queue[0]].used > _LONG_SECONDS:
            own = [task for task in queue if task.owner == queue[0].owner]
            queue.remove(least_served := min(own, key=lambda task: self._waiting[task].used))
            queue.insert(0, least_served)
        places: dict[object, int] = {}
        for task in queue:
            task.ahead = places.setdefault(task.owner, len(places))
        self._holder = queue[0] if queue else None
        if self._holder:
            self._waiting.pop(self._holder).called.set()


class Threads:
    def __init__(self) -> None:
        self._turns = _Turns()

    def start(self, task: Task) -> None:
        threading.Thread(target=self._run, args=(task,), daemon=True).start()

    def wait(self, task: Task, seconds: float, first_will_do: bool) -> None:
        (task.answered if first_will_do else task.finished).wait(seconds)

    def _run(self, task: Task) -> None:
        slice_end = time.monotonic() + 2 * _SLICE_SECONDS  # a short job needs no turn

        def report(share: float) -> None:
            nonlocal slice_end
            task.share = share
            if time.monotonic() >= slice_end:
                if not task.is_wanted():
                    raise Dropped
                self._turns.take(task, time.thread_time())
                slice_end = time.monotonic() + _SLICE_SECONDS

        try:
            task.run(report)
        finally:
            self._turns.leave(task)
