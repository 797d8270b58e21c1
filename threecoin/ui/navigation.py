"""The one row along the top: the tabs, and what applies to all of them."""

from typing import Any

from markupsafe import Markup

from threecoin.scenes.scene import TABS, tab_of
from threecoin.text import LANGUAGES, Words
from threecoin.ui.actions import action
from threecoin.ui.addresses import page_url, qr_code
from threecoin.ui.markup import render
from threecoin.ui.sidebar import upload
from threecoin.ui.state import lesson_flow
from threecoin.ui.state.visit import Visit


def show(visit: Visit) -> Markup:
    scene, earlier, url = visit.scene, visit.history.scenes[-1:], page_url(visit)
    return render(
        "navigation",
        visit,
        tabs=[tab for tab in TABS if tab != "share"],
        current="" if upload.hides_view(visit) else tab_of(scene.view),  # so that any tab leads back
        join=visit.host.class_address and (url, qr_code(url)),
        own_replaced=any(not before.is_example and before.source != scene.source for before in earlier),
        languages={language: Words(language)("language") for language in LANGUAGES},
    )


@action("tab")
def _go(visit: Visit, tab: str) -> None:
    _view(visit, TABS[tab][0])


@action("view")
def _view(visit: Visit, view: str) -> None:
    if visit.scene.has_view(view):
        upload.set_aside(visit)
        visit.errors.pop("page", None)
        visit.look(view=view)


@action("travel")
def _travel(visit: Visit, place: dict[str, Any]) -> None:
    """The browser's Back and Forward go through tabs and lessons. Undo is what brings data back."""
    if place["lesson"] and tuple(place["lesson"]) != visit.scene.lesson:
        lesson_flow.go(visit, *place["lesson"])
    elif visit.scene.lesson and not place["lesson"]:
        visit.come_back()
    _view(visit, place["view"])


@action("undo")
def _undo(visit: Visit, _: Any) -> None:
    visit.undo()


@action("redo")
def _redo(visit: Visit, _: Any) -> None:
    visit.redo()


@action("present")
def _present(visit: Visit, _: Any) -> None:
    visit.look(presenting=not visit.scene.presenting)


@action("language")
def _language(visit: Visit, language: str) -> None:
    if language in LANGUAGES:
        visit.look(language=language)
