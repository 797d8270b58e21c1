"""Work that may be slow runs in a thread, so that the page keeps answering and the work can be dropped."""

import sys
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from typing import Any
from weakref import WeakValueDictionary

from threecoin.model.engine.progress import Progress
from threecoin.model.errors import InputError

# Yields its result, perhaps a rough one first.
Work = Callable[[Progress], Iterator[Any]]

_ABANDONED_SECONDS = 15
_SLICE_SECONDS = 0.03
_POLLED_SECONDS = 1  # the player asks again for its jobs within this

# Long jobs take turns, so that however many there are, clicks compete with only one of them.
_turn = threading.Lock()
_lock = threading.RLock()  # around who waits for what
# A click gives up Python's lock many times, and waits this long for a busy job to hand it back.
sys.setswitchinterval(0.001)


class _Dropped(Exception):
    pass


class _Task:
    """The work itself. It goes on for as long as one of its jobs is wanted."""

    def __init__(self, work: Work) -> None:
        self.result: Any = None
        self.error: Exception | None = None
        self.share = 0.0
        self.results = 0
        self.dropped = False
        self.jobs: set[Job] = set()
        self.answered, self.finished = threading.Event(), threading.Event()
        self.begun_at = time.monotonic()
        self._slice_end = self.begun_at + 2 * _SLICE_SECONDS
        self._has_turn = False
        self.thread = threading.Thread(target=self._run, args=(work,), daemon=True)

    def _run(self, work: Work) -> None:
        try:
            for result in work(self._report):
                self.result = result
                self.results += 1
                self.answered.set()
        except _Dropped:
            pass
        except InputError as error:
            self.error = error.with_traceback(None)  # which would keep the data alive
        except Exception as error:  # handed to the page's thread
            self.error = error
        finally:
            if self._has_turn:
                _turn.release()
            self.finished.set()
            self.answered.set()
            with _lock:
                self.jobs.clear()

    def _report(self, share: float) -> None:
        self.share = share
        now = time.monotonic()
        if now < self._slice_end:
            return
        with _lock:
            self.dropped = all(job.cancelled or now - job.asked_at > _ABANDONED_SECONDS for job in self.jobs)
        if self.dropped:
            raise _Dropped
        if self._has_turn:
            _turn.release()
            time.sleep(0.0005)  # lets a waiting job take it
        self._has_turn = _turn.acquire()
        self._slice_end = time.monotonic() + _SLICE_SECONDS


class Job:
    """One visitor's claim on some work, which other visitors may be waiting for too."""

    def __init__(self, name: str, key: Hashable, task: _Task) -> None:
        self.name, self.key, self.task = name, key, task
        self.cancelled = False  # by the user, so it stays cancelled until they ask again
        self.asked_at = time.monotonic()
        self.finished = task.finished
        if not task.finished.is_set():
            task.jobs.add(self)

    @property
    def result(self) -> Any:
        return self.task.result

    @property
    def error(self) -> Exception | None:
        return self.task.error

    @property
    def share(self) -> float:
        return self.task.share

    @property
    def results(self) -> int:
        return self.task.results

    @property
    def news(self) -> int:
        """Goes up with each result, and at the end."""
        return self.task.results + self.finished.is_set()

    @property
    def busy(self) -> bool:
        return not (self.cancelled or self.finished.is_set())


# Work on data that belong to nobody, for as long as some visitor holds it.
_shared: WeakValueDictionary[Hashable, _Task] = WeakValueDictionary()


class Jobs:
    """One visitor's jobs. Each name keeps only its latest, which bounds the memory they hold."""

    def __init__(self) -> None:
        self._by_name: dict[str, Job] = {}

    def ask(
        self,
        name: str,
        key: Hashable,
        work: Work,
        patience: float,
        first_will_do: bool = False,
        public: bool = False,
    ) -> Job:
        """The job for `key`, waited for until it is `patience` seconds old. Visitors share `public` work."""
        with _lock:
            job = self._by_name.get(name)
            if job is None or job.key != key or (job.task.dropped and not job.cancelled):
                self.forget(name)
                task = _shared.get((name, key)) if public else None
                fresh = task is None or task.dropped
                task = _Task(work) if task is None or fresh else task
                job = self._by_name[name] = Job(name, key, task)
                if public:
                    _shared[name, key] = task
                if fresh:
                    task.thread.start()
            job.asked_at = time.monotonic()
        task = job.task
        (task.answered if first_will_do else task.finished).wait(task.begun_at + patience - time.monotonic())
        job.asked_at = time.monotonic()
        return job

    def peek(self, name: str) -> Job | None:
        """Whatever was last asked for under this name."""
        return self._by_name.get(name)

    def cancel(self, name: str) -> None:
        if job := self._by_name.get(name):
            job.cancelled |= job.busy

    def forget(self, name: str) -> None:
        with _lock:
            if job := self._by_name.pop(name, None):
                job.task.jobs.discard(job)

    def forget_all(self) -> None:
        for name in list(self._by_name):
            self.forget(name)

    def drop_unasked_since(self, moment: float) -> None:
        for name, job in list(self._by_name.items()):
            if job.asked_at < moment - _POLLED_SECONDS and not job.finished.is_set():
                self.forget(name)
