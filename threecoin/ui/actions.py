"""What the page's controls can ask for: a change of the visit, a file to take in, or a file to give."""

from collections.abc import Callable, Sequence
from enum import IntEnum
from typing import Any, NamedTuple

from threecoin.data.symbols import shortened
from threecoin.data.typed_number import read_number
from threecoin.model.errors import InputError
from threecoin.ui.state.visit import Visit

Act = Callable[[Visit, Any], None]
Take = Callable[[Visit, str, bytes | InputError], None]  # a file's name, and its content or why not
Give = Callable[[Visit, Any], Callable[[], bytes]]  # the slow part may run elsewhere, and holds no visit


class Assumes(IntEnum):
    """How much of `Visit.basis` must be as it was when a control was drawn, for it to mean anything."""

    NOTHING = 0
    MODEL = 1
    PARAMETERS = 3
    OBSERVATIONS = 4


class Action(NamedTuple):
    act: Act
    assumes: Assumes


class Upload(NamedTuple):
    take: Take
    endings: Sequence[str]


ACTIONS: dict[str, Action] = {}
UPLOADS: dict[str, Upload] = {}
DOWNLOADS: dict[str, Give] = {}


def action(name: str, assumes: Assumes = Assumes.NOTHING) -> Callable[[Act], Act]:
    """What `data-act="name"` does."""
    return lambda act: ACTIONS.setdefault(name, Action(act, assumes)).act


def upload(name: str, endings: Sequence[str]) -> Callable[[Take], Take]:
    """What the file box of this name does."""
    return lambda take: UPLOADS.setdefault(name, Upload(take, endings)).take


def download(name: str) -> Callable[[Give], Give]:
    """What `data-download="name"` saves. It is made when it is asked for, and has no address."""
    return lambda give: DOWNLOADS.setdefault(name, give)


def number_in(visit: Visit, box: str, text: str, near: float | None = None, whole: bool = False) -> float:
    """What was typed into a box. Text that is no such number stays there, and is refused."""
    typed = read_number(text, near)
    visit.drafts.unread[box] = text[:100]
    if typed is None:
        raise InputError("box_not_number", text=shortened(text))
    if whole and not typed.value.is_integer():
        raise InputError("box_not_whole", text=shortened(text))
    if whole and abs(typed.value) > 2**53:  # beyond which its digits are no longer the typed ones
        raise InputError("box_too_long", text=shortened(text))
    del visit.drafts.unread[box]
    return typed.value


@action("rest")
def _rest(visit: Visit, _: Any) -> None:
    """Every message says where the player stands. This one says nothing else."""


@action("choose")
def _choose(visit: Visit, choice: list[Any]) -> None:
    visit.choices.set(*choice)


@action("cancel")
def _cancel(visit: Visit, name: str) -> None:
    visit.jobs.cancel(name)


@action("resume")
def _resume(visit: Visit, name: str) -> None:
    visit.jobs.retry(name)
