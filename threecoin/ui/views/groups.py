"""Find groups: how many there are, who is in which, and every reason to doubt it.

The finding needs SciPy and pyarrow, so it is imported only once it is on show.
"""

from typing import Any

from markupsafe import Markup

from threecoin.model.errors import InputError
from threecoin.model.families.parameters import MAX_COMPONENTS
from threecoin.ui.actions import Assumes, action, upload
from threecoin.ui.markup import error_at, render
from threecoin.ui.notices import needs_full_dashboard, or_notice
from threecoin.ui.sidebar.upload import ENDINGS
from threecoin.ui.state.visit import Visit

_TABLES = tuple(ending for ending in ENDINGS if ending != ".json")


def show(visit: Visit) -> Markup:
    if not visit.host.is_complete:
        stored, way = visit.host.stored_finding(visit.scene), needs_full_dashboard(visit, "groups")
        return render("groups_stored", visit, view=stored, way=way) if stored else way
    say = visit.say
    sizes = {
        k: say("groups.exactly", k=k) if k else say("groups.automatic") for k in range(MAX_COMPONENTS + 1)
    }
    return render("groups", visit, sizes=sizes, found=or_notice(visit, lambda: _found(visit)))


def _found(visit: Visit) -> Markup:
    from threecoin.ui import finding

    view, waiting = finding.current_finding(visit)
    columns, chosen = list(view.cross_tables), visit.choices.label_column
    return render(
        "groups_found",
        visit,
        view=view,
        waiting=waiting,
        columns={column: column for column in columns},
        column=chosen if chosen in columns else next(iter(columns), None),
        endings=_TABLES,
        new_rows=error_at(visit, "new_rows") or or_notice(visit, lambda: finding.new_rows(visit)),
    )


@action("groups")
def _groups(visit: Visit, groups: int) -> None:
    visit.look(groups=min(max(int(groups), 0), MAX_COMPONENTS))


@action("keep-strays", Assumes.MODEL)
def _keep_strays(visit: Visit, keep: bool) -> None:
    visit.look(keeps_strays=bool(keep))


@action("logarithms", Assumes.OBSERVATIONS)
def _logarithms(visit: Visit, columns: list[int] | None) -> None:
    visit.look(logarithms=tuple(map(int, columns or ())))


@upload("new-rows", _TABLES)
def _take_new_rows(visit: Visit, name: str, content: bytes | InputError) -> None:
    with visit.reporting("new_rows"):
        if isinstance(content, InputError):
            raise content
        visit.drafts.new_file = name, content


@action("new-rows")
def _paste_new_rows(visit: Visit, text: Any) -> None:
    """The button sends no text: leaving the box has."""
    visit.drafts.new_file = None
    visit.choices.new_rows = visit.choices.new_rows if text is None else str(text)
