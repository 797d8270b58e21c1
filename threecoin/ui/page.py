"""The whole page, as markup."""

from collections.abc import Callable

from markupsafe import Markup

from threecoin.model.errors import InputError
from threecoin.report.markup import note
from threecoin.ui import navigation
from threecoin.ui.markup import error_at, render
from threecoin.ui.notices import or_notice
from threecoin.ui.sidebar import data_panel, start_panel, upload
from threecoin.ui.state import lesson_flow
from threecoin.ui.state.visit import Visit
from threecoin.ui.tabs import current_tab
from threecoin.ui.views import lessons


def page(visit: Visit) -> Markup:
    def part(draw: Callable[[Visit], Markup]) -> Markup:
        """One that fails leaves the others, so that the tabs and Undo still lead away from it."""
        try:
            return or_notice(visit, lambda: draw(visit))
        except InputError as refusal:
            return note(refusal.message(visit.say), "error")
        except Exception as fault:
            visit.host.report_fault(fault)
            return note(visit.say("error.page_failed"), "error")

    file = part(upload.report)  # first, as reading a file changes the scene
    lesson_flow.prepare(visit)
    has_start = not visit.scene.is_about_groups and not lesson_flow.has_own_picture(visit)
    return render(
        "page",
        visit,
        notices=error_at(visit, "page") + error_at(visit, "action"),
        file=file,
        guide=part(lessons.guide),
        view="" if upload.hides_view(visit) else part(current_tab(visit).show),
        navigation=part(navigation.show),
        data=part(data_panel.show),
        start=part(start_panel.show) if has_start else "",
    )
