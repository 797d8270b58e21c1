"""Python's end of wire.js: hearing the browser's messages in order, and telling it where things stand."""

from collections.abc import Callable
from typing import Any

from threecoin.scenes.links import to_query
from threecoin.ui.state import course, memory
from threecoin.ui.state.visit import Visit
from threecoin.ui.web.components import mount
from threecoin.ui.web.staging import announcement

Action = Callable[[Visit, Any], None]

_ACTIONS: dict[str, Action] = {"rest": lambda visit, value: None}
_ON_THE_RUN: set[str] = set()


def action(name: str, on_the_run: bool = False) -> Callable[[Action], Action]:
    """What `data-act="name"` does. One `on_the_run` is dropped if the model, K or rows have changed."""

    def register(function: Action) -> Action:
        _ACTIONS[name] = function
        _ON_THE_RUN.update([name] * on_the_run)
        return function

    return register


@action("pick")
def _pick(visit: Visit, choice: list[Any]) -> None:
    name, value = choice
    if visit.staged is not None and name in visit.staged.picks:
        visit.drafts.picks[name] = value


def listen(visit: Visit) -> None:
    """First on the page. The browser repeats its last word to a new session, which so resumes at once."""
    hear(visit, mount("ear", "ear", on_said_change=lambda: None)["said"])


def hear(visit: Visit, said: dict[str, Any] | None) -> None:
    if not said:
        return
    if said["visit"] != visit.token and said["memory"] is not None and not visit.resumed_from:
        visit.resumed_from = said["visit"]
        memory.resume(visit, said["memory"])
    if said["visit"] not in (visit.token, visit.resumed_from):
        return
    for message in said["messages"]:
        if message["n"] > visit.heard:
            visit.heard, name = message["n"], message["act"]
            visit.rest_at(message["cue"], message["i"])
            if name not in _ON_THE_RUN or message["basis"] == visit.basis:
                with visit.reporting("action"):
                    _ACTIONS[name](visit, message["value"])


def speak(visit: Visit) -> None:
    """Last on the page, when everything above has settled."""
    scene = visit.scene
    data = {
        "visit": visit.token,
        "resumed": bool(visit.resumed_from),
        "waiting": visit.awaits_memory,
        "heard": visit.heard,
        "basis": visit.basis,
        "cue": visit.cue,
        "iteration": scene.iteration,
        "stage": announcement(visit),
        "query": to_query(scene),
        "kept": memory.kept(visit),
        "language": visit.say("html_language"),
        "presenting": scene.presenting,
        "clicker": course.clicker(visit),
    }
    mount("mouth", "mouth", data)
