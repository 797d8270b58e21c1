"""Work that may be slow. The host runs it beside the page, which keeps answering and can drop it."""

import threading
import time
from collections.abc import Callable, Hashable, Iterator
from typing import Any, Protocol
from weakref import WeakSet, WeakValueDictionary

from threecoin.model.engine.progress import Progress
from threecoin.model.errors import InputError

# Yields its result, perhaps a rough one first. It may be pickled to run elsewhere, so it holds no visit.
Work = Callable[[Progress], Iterator[Any]]

_ABANDONED_SECONDS = 15
_CROWD = 8  # unfinished tasks, which is more than one visitor has

_lock = threading.RLock()  # around who waits for what


class Dropped(Exception):
    """Raised through a task's progress, to end it."""


class Task:
    """The work itself. It goes on for as long as one of its jobs is wanted."""

    def __init__(self, work: Work, owner: object = None) -> None:
        self.work: Work | None = work
        self.owner = owner  # the same for all that one visitor has begun
        self.result: Any = None
        self.error: Exception | None = None
        self.share = 0.0
        self.ahead = 0  # how many other visitors' tasks it is waiting for
        self.results = 0
        self.dropped = False
        self.jobs: set[Job] = set()
        self.answered, self.finished = threading.Event(), threading.Event()
        self.begun_at = time.monotonic()
        _unfinished.add(self)

    def run(self, progress: Progress) -> None:
        assert self.work is not None
        error = None
        try:
            for result in self.work(progress):
                self.give(result)
        except Dropped:
            pass
        except Exception as raised:  # handed to whoever asks
            error = raised
        self.finish(error)

    def give(self, result: Any) -> None:
        self.result = result
        self.results += 1
        self.answered.set()

    def finish(self, error: Exception | None = None) -> None:
        # A traceback would keep the data alive.
        self.error = error.with_traceback(None) if isinstance(error, InputError) else error
        self.work = None
        _unfinished.discard(self)
        self.finished.set()
        self.answered.set()
        with _lock:
            self.jobs.clear()

    def is_wanted(self) -> bool:
        """Once it is not, it counts as dropped."""
        with _lock:
            now = time.monotonic()
            self.dropped |= all(job.cancelled or now - job.asked_at > _ABANDONED_SECONDS for job in self.jobs)
        return not self.dropped


_unfinished: WeakSet[Task] = WeakSet()


def is_crowded() -> bool:
    """Whether new work would hold up that of several other visitors."""
    return len(_unfinished) > _CROWD


class Runner(Protocol):
    def start(self, task: Task) -> None: ...

    def wait(self, task: Task, seconds: float, first_will_do: bool) -> None:
        """Until the task has finished or, if that will do, has a result; but no longer than this."""


class Job:
    """One visitor's claim on some work, which other visitors may be waiting for too."""

    def __init__(self, name: str, key: Hashable, task: Task) -> None:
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
    def results(self) -> int:
        return self.task.results

    @property
    def pause(self) -> int:
        """Milliseconds until it is worth asking again. A long queue would be slowed by its own asking."""
        return min(200 + 50 * self.task.ahead, 3000)

    @property
    def busy(self) -> bool:
        return not (self.cancelled or self.finished.is_set())


# Work on data that belong to nobody, for as long as some visitor holds it.
_shared: WeakValueDictionary[Hashable, Task] = WeakValueDictionary()


class Jobs:
    """One visitor's jobs. Each name keeps only its latest, which bounds the memory they hold."""

    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._by_name: dict[str, Job] = {}
        self.retries = 0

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
            job, fresh = self._by_name.get(name), False
            if job is None or job.key != key or (job.task.dropped and not job.cancelled):
                self.forget(name)
                task = _shared.get((name, key)) if public else None
                if task is None or task.dropped:
                    task, fresh = Task(work, id(self)), True
                job = self._by_name[name] = Job(name, key, task)
                if public:
                    _shared[name, key] = task
            job.asked_at = time.monotonic()
        if fresh:
            self._runner.start(job.task)
        self._runner.wait(job.task, job.task.begun_at + patience - time.monotonic(), first_will_do)
        job.asked_at = time.monotonic()
        return job

    def peek(self, name: str) -> Job | None:
        """Whatever was last asked for under this name."""
        return self._by_name.get(name)

    def cancel(self, name: str) -> None:
        if job := self._by_name.get(name):
            job.cancelled |= job.busy

    def retry(self, name: str) -> None:
        self.forget(name)
        self.retries += 1

    def forget(self, name: str) -> None:
        with _lock:
            if job := self._by_name.pop(name, None):
                job.task.jobs.discard(job)

    def forget_all(self) -> None:
        for name in list(self._by_name):
            self.forget(name)

    def drop_unasked_since(self, moment: float) -> None:
        for name, job in list(self._by_name.items()):
            if job.asked_at < moment and not job.finished.is_set():
                self.forget(name)
