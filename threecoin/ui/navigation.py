"""The one row along the top: the tabs, and what applies to all of them."""

from typing import Any

from threecoin.report.markup import render
from threecoin.scenes.scene import TABS, tab_of
from threecoin.text import LANGUAGES, Words
from threecoin.ui.sidebar import upload
from threecoin.ui.state.visit import Visit
from threecoin.ui.web import hosts
from threecoin.ui.web.components import panel
from threecoin.ui.web.wire import action


def show(visit: Visit) -> None:
    scene, earlier = visit.scene, visit.history.scenes[-1:]
    markup = render(
        "page/navigation",
        say=visit.say,
        scene=scene,
        tabs=[tab for tab in TABS if tab != "share"],
        current="" if upload.is_asking(visit) else tab_of(scene.view),  # so that any tab leads back
        joinable=hosts.serves_a_class(),
        undoable=bool(earlier),
        own_replaced=any(not before.is_example and before.source != scene.source for before in earlier),
        languages={language: Words(language)("language") for language in LANGUAGES},
    )
    if hosts.serves_a_class():
        url = hosts.page_url()
        markup += render("page/join", say=visit.say, url=url, code=hosts.qr_code(url))
    panel("navigation", markup)


@action("tab")
def _go(visit: Visit, tab: str) -> None:
    upload.stop_asking(visit)
    visit.errors.pop("page", None)
    visit.look(view=TABS[tab][0])


@action("undo")
def _undo(visit: Visit, _: Any) -> None:
    visit.undo()


@action("present")
def _present(visit: Visit, _: Any) -> None:
    visit.drafts.picks["set-up"] = False
    visit.look(presenting=not visit.scene.presenting)


@action("set-up")
def _set_up(visit: Visit, _: Any) -> None:
    visit.drafts.picks["set-up"] = not visit.drafts.picks.get("set-up")


@action("language")
def _language(visit: Visit, language: str) -> None:
    if language in LANGUAGES:
        visit.look(language=language)
