"""Which code draws each tab."""

from collections.abc import Callable
from typing import NamedTuple

from markupsafe import Markup

from threecoin.scenes.scene import tab_of
from threecoin.ui.stage import Staged
from threecoin.ui.state.homework import VIEWS as HOMEWORK_VIEWS
from threecoin.ui.state.visit import Visit
from threecoin.ui.views import groups, homework, lessons, share, starts, watch, working


class Tab(NamedTuple):
    show: Callable[[Visit], Markup]
    staged: Staged | None = None  # what the player plays, if `show` marks a place for it


_TABS = {
    "watch": Tab(watch.show, watch.Watching()),
    "starts": Tab(starts.show, starts.Starts()),
    "working": Tab(working.show, working.Working()),
    "answer": Tab(groups.show),
    "lessons": Tab(lessons.show),
    "share": Tab(share.show),
}


def current_tab(visit: Visit) -> Tab:
    view = visit.scene.view
    if tab_of(view) == "starts" and visit.setup.components == 1:  # there is no plane to play
        return Tab(starts.show)
    return Tab(homework.show) if view in HOMEWORK_VIEWS else _TABS[tab_of(view)]
