"""Streamlit's inputs, each showing a value that the Visit owns and reporting when the user changes it.

When a value changes for any other reason, its widget gets a new key. A message still on its way
from the browser then carries the old key, and cannot undo the change.
"""

import secrets
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from threecoin.report.markup import note, tag
from threecoin.ui.state.visit import Bound, Visit

T = TypeVar("T")
Apply = Callable[[Any], object]


def _bound(visit: Visit, name: str, value: Any, apply: Apply | None, guard: bool = True) -> dict[str, Any]:
    apply = apply or partial(visit.drafts.picks.__setitem__, name.partition("@")[0])
    known = visit.widgets.get(name)
    key = known.key if known and known.value == value else f"{name}-{secrets.token_hex(3)}"
    visit.widgets[name] = Bound(key, value, visit.guarded(apply) if guard else apply)
    return {"key": key}


def hear(visit: Visit) -> None:
    """Act on what has been entered, and then on what has been pressed.

    Streamlit's callbacks would not do: a quick second click aborts them, and the first change is lost.
    """
    for bound in list(visit.widgets.values()):
        entered = st.session_state.get(bound.key, bound.value)
        if entered is not None and entered != bound.value:
            bound.value = entered
            bound.apply(entered)
    while visit.pressed:
        visit.pressed.pop(0)()


def _worded(visit: Visit, name: str, labels: Sequence[str]) -> str:
    """Streamlit knows options by their labels, so other labels need another widget."""
    return f"{name}@{abs(hash(tuple(labels))) % 997}"


def tabs(
    visit: Visit,
    name: str,
    label: str,
    options: dict[T, str],
    value: T | None = None,
    apply: Apply | None = None,
    **style: Any,
) -> T:
    """Without a `value`, the choice is a draft under `name`. So too for the other widgets."""
    value = visit.drafts.pick(name, list(options)) if value is None else value
    bound = _bound(visit, _worded(visit, name, list(options.values())), value, apply)
    style = {"label_visibility": "collapsed", **style}
    st.segmented_control(
        label,
        list(options),
        default=value if value in options else None,
        required=True,
        format_func=options.__getitem__,
        **bound,
        **style,
    )
    return value


def menu(
    visit: Visit,
    name: str,
    label: str,
    options: dict[T, str],
    value: T | None = None,
    apply: Apply | None = None,
    **style: Any,
) -> T:
    value = visit.drafts.pick(name, list(options)) if value is None else value
    index = list(options).index(value) if value in options else None
    bound = _bound(visit, _worded(visit, name, list(options.values())), value, apply)
    st.selectbox(
        label, list(options), index, format_func=options.__getitem__, filter_mode=None, **bound, **style
    )
    return value


def decimal(
    visit: Visit, name: str, label: str, value: float, apply: Apply, step: float = 0.01, **style: Any
) -> None:
    st.number_input(
        label,
        value=float(value),
        step=step,
        format="%.12g",
        **_bound(visit, name, float(value), apply),
        **style,
    )


def whole(visit: Visit, name: str, label: str, value: int, apply: Apply | None = None, **style: Any) -> int:
    """Limits are left to `apply`, as Streamlit's own complaint would be in English only."""
    st.number_input(label, value=value, step=1, **_bound(visit, name, value, apply), **style)
    return value


def check(visit: Visit, name: str, label: str, value: bool | None = None, apply: Apply | None = None) -> bool:
    value = bool(visit.drafts.picks.get(name)) if value is None else value
    st.checkbox(label, value, **_bound(visit, name, value, apply))
    return value


def text(visit: Visit, name: str, label: str, value: str, apply: Apply, **style: Any) -> None:
    """Unguarded, so that what was typed is never dropped."""
    st.text_area(label, value, **_bound(visit, name, value, apply, guard=False), **style)


def button(visit: Visit, label: str, action: Callable[[], object], **style: Any) -> None:
    st.button(label, on_click=partial(visit.pressed.append, visit.guarded(action)), **style)


def hint(sentence: str) -> None:
    """Small print that, unlike st.caption, never reads its text as Markdown."""
    st.html(tag("p", sentence, css="hint"))


def error_at(visit: Visit, place: str) -> None:
    if place in visit.errors:
        st.html(note(visit.errors[place].message(visit.say), "error"))
