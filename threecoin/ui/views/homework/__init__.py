"""Homework: setting it, practising it and marking it."""

from markupsafe import Markup

from threecoin.ui.actions import action
from threecoin.ui.markup import render
from threecoin.ui.state.homework import VIEWS
from threecoin.ui.state.visit import Visit
from threecoin.ui.views.homework import marking, practice, setting

_VIEWS = {"homework": setting.show, "practice": practice.show, "marking": marking.show}


def show(visit: Visit) -> Markup:
    view = visit.scene.view
    is_student = view == "practice" and visit.homework.received is not None
    views = {} if is_student else {each: visit.say(f"homework.view.{each}") for each in VIEWS}
    return render("homework/frame", visit, views=views, body=_VIEWS[view](visit))


@action("homework-view")
def _view(visit: Visit, view: str) -> None:
    """Among the views of the visitor's own assignment."""
    if view == "practice":
        visit.homework.received = None
    _open(visit, view)


@action("homework-open")
def _open(visit: Visit, view: str) -> None:
    if view in VIEWS:
        if visit.scene.lesson:
            visit.come_back()
        visit.errors.pop("page", None)
        visit.look(view=view)
