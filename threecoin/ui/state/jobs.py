"""Work that may be slow runs in a thread, so that the page keeps answering and the work can be dropped."""

import sys
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from typing import Any

from threecoin.model.engine.progress import Progress

# Yields its result, perhaps a rough one first.
Work = Callable[[Progress], Iterator[Any]]

_ABANDONED_SECONDS = 15
_SLICE_SECONDS = 0.03
_POLLED_SECONDS = 1  # the player asks again for its jobs within this

# Long jobs take turns, so that however many there are, clicks compete with only one of them.
_turn = threading.Lock()
# A click gives up Python's lock many times, and waits this long for a busy job to hand it back.
sys.setswitchinterval(0.001)


class _Dropped(Exception):
    pass


class Job:
    def __init__(self, name: str, key: Hashable, work: Work) -> None:
        self.name, self.key = name, key
        self.result: Any = None
        self.error: Exception | None = None
        self.share = 0.0
        self.news = 0  # goes up with each result, and at the end
        self.cancelled = False  # by the user, so it stays cancelled until they ask again
        self.dropped = False  # because nobody was waiting for it
        self.results = 0
        self.answered, self.finished = threading.Event(), threading.Event()
        self.begun_at = self.asked_at = time.monotonic()
        self._slice_end = self.asked_at + 2 * _SLICE_SECONDS
        self._has_turn = False
        threading.Thread(target=self._run, args=(work,), daemon=True).start()

    @property
    def busy(self) -> bool:
        return not (self.cancelled or self.finished.is_set())

    def _run(self, work: Work) -> None:
        try:
            for result in work(self._report):
                self.result = result
                self.results += 1
                self.news += 1
                self.answered.set()
        except _Dropped:
            self.dropped = not self.cancelled
        except Exception as error:  # handed to the page's thread
            self.error = error
        finally:
            if self._has_turn:
                _turn.release()
            self.news += 1
            self.finished.set()
            self.answered.set()

    def _report(self, share: float) -> None:
        self.share = share
        now = time.monotonic()
        if now < self._slice_end:
            return
        if self.cancelled or self.dropped or now - self.asked_at > _ABANDONED_SECONDS:
            raise _Dropped
        if self._has_turn:
            _turn.release()
            time.sleep(0.0005)  # lets a waiting job take it
        self._has_turn = _turn.acquire()
        self._slice_end = time.monotonic() + _SLICE_SECONDS


class Jobs:
    """One visitor's jobs. Each name keeps only its latest, which bounds the memory they hold."""

    def __init__(self) -> None:
        self._by_name: dict[str, Job] = {}
        self._lock = threading.RLock()  # the page's script and the player both ask

    def ask(self, name: str, key: Hashable, work: Work, patience: float, first_will_do: bool = False) -> Job:
        """The job for `key`, waited for until it is `patience` seconds old."""
        with self._lock:
            job = self._by_name.get(name)
            if job is None or job.key != key or job.dropped:
                self.forget(name)
                job = self._by_name[name] = Job(name, key, work)
        (job.answered if first_will_do else job.finished).wait(job.begun_at + patience - time.monotonic())
        job.asked_at = time.monotonic()
        return job

    def peek(self, name: str) -> Job | None:
        """Whatever was last asked for under this name."""
        return self._by_name.get(name)

    def cancel(self, name: str) -> None:
        if job := self._by_name.get(name):
            job.cancelled |= job.busy

    def forget(self, name: str) -> None:
        if job := self._by_name.pop(name, None):
            job.dropped = True

    def forget_all(self) -> None:
        for name in list(self._by_name):
            self.forget(name)

    def drop_unasked_since(self, moment: float) -> None:
        for name, job in list(self._by_name.items()):
            if job.asked_at < moment - _POLLED_SECONDS and not job.finished.is_set():
                self.forget(name)
