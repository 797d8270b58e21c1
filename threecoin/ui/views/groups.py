"""Find groups: how many there are, who is in which, and every reason to doubt it."""

from markupsafe import Markup

from threecoin.model.families.parameters import MAX_COMPONENTS
from threecoin.ui import finding
from threecoin.ui.actions import Assumes, action
from threecoin.ui.markup import render
from threecoin.ui.notices import or_notice
from threecoin.ui.state.visit import Visit


def show(visit: Visit) -> Markup:
    say = visit.say
    sizes = {
        k: say("groups.exactly", k=k) if k else say("groups.automatic") for k in range(MAX_COMPONENTS + 1)
    }
    return render("groups", visit, sizes=sizes, found=or_notice(visit, lambda: _found(visit)))


def _found(visit: Visit) -> Markup:
    current = finding.current_finding(visit)
    columns, chosen = list(current.panels.label_columns), visit.choices.label_column
    return render(
        "groups_found",
        visit,
        panels=current.panels,
        waiting=current.waiting,
        downloads=finding.downloads(visit, current),
        program=finding.in_python(visit, current.panels),
        columns={column: column for column in columns},
        column=chosen if chosen in columns else next(iter(columns), None),
    )


@action("groups")
def _groups(visit: Visit, groups: int) -> None:
    visit.look(groups=min(max(int(groups), 0), MAX_COMPONENTS))


@action("keep-strays", Assumes.MODEL)
def _keep_strays(visit: Visit, keep: bool) -> None:
    visit.look(keeps_strays=bool(keep))
