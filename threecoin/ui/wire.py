"""Python's end of wire.js: hearing the browser's messages in order, and telling it where things stand."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from typing import Any

from threecoin.model.errors import InputError
from threecoin.scenes.links import to_query
from threecoin.scenes.scene import tab_of
from threecoin.scenes.sources import origin_of
from threecoin.ui import frames
from threecoin.ui.actions import ACTIONS, DOWNLOADS, UPLOADS
from threecoin.ui.page import page
from threecoin.ui.state import lesson_flow, memory
from threecoin.ui.state.visit import Visit
from threecoin.ui.tabs import current_tab

Json = dict[str, Any]

_STATUSES = ("away", "sending", "not_sent", "saving", "not_saved", "no_picture", "copied")


def answer(visit: Visit, asked: Json) -> Json:
    """To a "say", which a host passes on one at a time; or to a question, which changes nothing."""
    if not visit.arrived and not asked.get("hello"):
        return {"stranger": True}
    if asked["what"] != "say":  # a copy, so that the scene cannot change halfway through the answer
        return frames.QUESTIONS[asked["what"]](copy(visit), asked)
    if not visit.arrived:
        memory.arrive(visit, asked["hello"])
    began, tab = time.monotonic(), tab_of(visit.scene.view)
    for message in asked["messages"]:
        _hear(visit, message)
    reply = _speak(visit)
    if tab_of(visit.scene.view) != tab:
        visit.jobs.drop_unasked_since(began)
    return reply


def take_file(visit: Visit, box: str, name: str, content: bytes | InputError | None) -> None:
    """`content` is None if it was too large to be sent, or else why the host would not take it."""
    take, endings = UPLOADS[box]
    with _guarded(visit):
        if not name.lower().endswith(tuple(endings)):
            take(visit, name, InputError("file_type", types=list(endings)))
        elif content is None:
            take(visit, name, InputError("file_too_large", limit=visit.host.file_limit))
        else:
            take(visit, name, content)


def give_file(visit: Visit, asked: Json) -> Callable[[], bytes]:
    return DOWNLOADS[asked["name"]](copy(visit), asked.get("value"))


@contextmanager
def _guarded(visit: Visit) -> Iterator[None]:
    try:
        yield
    except InputError as refusal:
        visit.errors["action"] = refusal.with_traceback(None)
    except Exception as fault:
        visit.host.report_fault(fault)
        visit.errors["action"] = InputError("page_failed")


def _hear(visit: Visit, message: Json) -> None:
    """A message is repeated until the browser knows that it was heard, and acted on once."""
    if message["n"] <= visit.heard:
        return
    visit.heard = message["n"]
    with _guarded(visit):
        visit.rest_at(message["cue"], message["i"])
        act, assumes = ACTIONS[message["act"]]
        if message["act"] != "rest" and message["basis"][:assumes] == visit.basis[:assumes]:
            visit.errors.pop("action", None)
            act(visit, message["value"])


def _speak(visit: Visit) -> Json:
    markup = page(visit)
    scene, say, staged = visit.scene, visit.say, current_tab(visit).staged
    return {
        "page": markup,
        "heard": visit.heard,
        "basis": visit.basis,
        "edition": visit.edition,
        "truth": repr(origin_of(scene.source))[:300],  # the player hides it again when this changes
        "cue": visit.cue,
        "iteration": scene.iteration,
        "stage": staged
        and {"key": staged.key(visit), "remote": staged.remote, "halves": staged.halves(scene)},
        "query": to_query(scene) + visit.homework.query(scene.view, scene.language),
        "place": {"tab": tab_of(scene.view), "view": scene.view, "lesson": scene.lesson},
        "kept": memory.kept(visit),
        "language": say("html_language"),
        "title": say("page_title"),
        "statuses": {name: say(f"status.{name}") for name in _STATUSES},
        "presenting": scene.presenting,
        "clicker": lesson_flow.clicker(visit),
    }
