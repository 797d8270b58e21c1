"""The Python of the browser's first worker, which keeps the visit. worker.js calls it.

There are no threads. A job is tried here for a moment, and then begun again in the second worker.
"""

import json
import time
from collections.abc import Callable
from itertools import count
from typing import Any, Protocol

from threecoin.hosts.site import pickling
from threecoin.hosts.site.stored_findings import stored_finding
from threecoin.ui import wire
from threecoin.ui.host import Host
from threecoin.ui.state.jobs import Dropped, Task
from threecoin.ui.state.visit import Visit

MOST_CELLS = 1_000_000
_MOMENT = 0.06  # seconds: a click is not kept waiting for longer
_WHILE_ALONE = 0.7  # the same for a first result, until the second worker has started


class SecondWorker(Protocol):
    ready: bool

    def begin(self, number: int, pickled: bytes) -> None: ...

    def drop(self, number: int) -> None: ...


class _Overrun(Dropped):
    pass


class Jobs:
    def __init__(self, second: SecondWorker) -> None:
        self._second, self._numbers = second, count()
        self._sent: dict[int, Task] = {}

    def start(self, task: Task) -> None:
        assert task.work is not None
        work, began = task.work, time.monotonic()

        def report(share: float) -> None:
            patient = not (self._second.ready or task.results)
            if time.monotonic() - began > (_WHILE_ALONE if patient else _MOMENT):
                raise _Overrun

        try:
            for result in work(report):
                task.give(result)
        except _Overrun:
            self._sent[number := next(self._numbers)] = task
            self._second.begin(number, pickling.dumps((work, task.results)))
        except Exception as error:  # handed to whoever asks
            task.finish(error)
        else:
            task.finish()

    def wait(self, task: Task, seconds: float, first_will_do: bool) -> None:
        """Nothing is heard from the second worker while this one is busy."""

    def hear(self, number: int, news: str, content: Any) -> None:
        if task := self._sent.get(number):
            if news == "share":
                task.share = content
            elif news == "result":
                task.give(pickling.loads(content.to_bytes()))
            else:
                self._sent.pop(number).finish(pickling.loads(content.to_bytes()))
        self.drop_unwanted()

    def drop_unwanted(self) -> None:
        for number, task in list(self._sent.items()):
            if not task.is_wanted():
                self._second.drop(number)
                self._sent.pop(number).finish()


def host(second: SecondWorker, package: str) -> Host:
    return Host(Jobs(second), most_cells=MOST_CELLS, full_dashboard=package, stored_finding=stored_finding)


class Visitor:
    def __init__(self, second: SecondWorker, package: str) -> None:
        self._visit = Visit(host(second, package))
        assert isinstance(self._visit.host.runner, Jobs)
        self.jobs = self._visit.host.runner

    def ask(self, asked: str) -> str:
        reply = wire.answer(self._visit, json.loads(asked))
        self.jobs.drop_unwanted()
        return json.dumps(reply, separators=(",", ":"), ensure_ascii=False)

    def upload(self, box: str, name: str, content: Any = None) -> None:
        wire.take_file(self._visit, box, name, None if content is None else content.to_bytes())

    def download(self, asked: str) -> bytes:
        """The making of the file, pickled for the second worker."""
        make: Callable[[], bytes] = wire.give_file(self._visit, json.loads(asked))
        return pickling.dumps(make)
