"""What stands in place of a result that is not there."""

from collections.abc import Callable

from markupsafe import Markup

from threecoin.model.errors import InputError
from threecoin.report.markup import note
from threecoin.ui.markup import render
from threecoin.ui.state.jobs import Job
from threecoin.ui.state.results import Pending
from threecoin.ui.state.visit import Visit


def notice(visit: Visit, job: Job) -> Markup:
    """Why there is no result, or how far it has got. While progress is on show, the browser asks again."""
    if isinstance(job.error, InputError):
        undo = render("undo", visit) if job.name == "run" and visit.history.scenes else ""
        return note(job.error.message(visit.say), "error") + undo
    return render("progress", visit, job=job)


def or_notice(visit: Visit, draw: Callable[[], Markup]) -> Markup:
    """What `draw` gives, unless it needs a result that is pending."""
    try:
        return draw()
    except Pending as pending:
        return notice(visit, pending.job)


def needs_full_dashboard(visit: Visit, what: str) -> Markup:
    """In place of reading "files" or finding "groups", on a host that cannot."""
    package = visit.address + visit.host.full_dashboard
    return note(visit.say(f"site.needs_full.{what}", package=package))
