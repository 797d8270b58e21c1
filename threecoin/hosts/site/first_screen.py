"""The first screen, drawn when the site is built, so that it plays before Python has loaded."""

from typing import Any

from threecoin.model.engine.progress import unwatched
from threecoin.ui import wire
from threecoin.ui.host import Host
from threecoin.ui.state.jobs import Task
from threecoin.ui.state.visit import Visit


class AtOnce:
    """Finishes each job as soon as it is asked for."""

    def start(self, task: Task) -> None:
        task.run(unwatched)

    def wait(self, task: Task, seconds: float, first_will_do: bool) -> None:
        pass


def first_screen(language: str) -> dict[str, Any]:
    """What Python would say at a bare address, and the whole reel with its verdict."""
    visit = Visit(Host(AtOnce()))
    visit.identity = "first"
    hello = {"query": "", "language": language, "address": "", "memory": {}, "cue": "first"}
    said = wire.answer(visit, {"what": "say", "messages": [], "hello": hello})
    reel = wire.answer(visit, {"what": "reel", "iteration": 0})
    reel["frames"][-1]["slots"] |= wire.answer(visit, {"what": "more"})["ending"]
    return {"said": said, "reel": reel | {"more": False}}
