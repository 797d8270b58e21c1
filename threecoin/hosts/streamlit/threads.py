"""Runs each job in a thread. Long ones take turns, so that clicks compete with only one of them."""

import sys
import threading
import time

from threecoin.ui.state.jobs import Dropped, Task

_SLICE_SECONDS = 0.03
_LONG_SECONDS = 4  # of work, after which a task lets later ones pass

# A click gives up Python's lock many times, and waits this long for a busy job to hand it back.
sys.setswitchinterval(0.001)


class _Turns:
    """Everyone's first result comes before anyone's finer one. Otherwise it is first come, first served."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._waiting: dict[Task, tuple[tuple[int, int, float], threading.Event]] = {}
        self._holder: Task | None = None

    def take(self, task: Task, used: float) -> None:
        """Gives up the turn if the task has it, and waits for its next."""
        called = threading.Event()
        with self._lock:
            self._waiting[task] = (task.results, int(used / _LONG_SECONDS), task.begun_at), called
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
        queue = sorted(self._waiting, key=lambda task: self._waiting[task][0])
        for ahead, task in enumerate(queue):
            task.ahead = ahead
        self._holder = queue[0] if queue else None
        if self._holder:
            self._waiting.pop(self._holder)[1].set()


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
