"""The finding on the data on show, and its files. Find groups and Share both offer them."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from markupsafe import Markup

from threecoin.model.engine.progress import Progress
from threecoin.model.inference.finding import Finding, find
from threecoin.report.export import spreadsheets
from threecoin.report.finding.files import as_program, grouped_table
from threecoin.report.finding.own_table import file_stem
from threecoin.report.finding.panels import Panels
from threecoin.ui.actions import download
from threecoin.ui.markup import render
from threecoin.ui.notices import notice
from threecoin.ui.sidebar.upload import left_out_notes
from threecoin.ui.state import results
from threecoin.ui.state.visit import Visit


class Current(NamedTuple):
    panels: Panels
    waiting: Markup  # for its intervals; empty once they are in


def current_finding(visit: Visit) -> Current:
    """The groups come first, and then the same with their intervals."""
    setup, scene = visit.setup, visit.scene

    def work(progress: Progress) -> Iterator[Finding]:
        found = find(setup.family(1), scene.groups or None, 0, not scene.keeps_strays, progress)
        yield found
        yield found.with_intervals(progress)

    job = results.ask(visit, "groups", (scene.groups, scene.keeps_strays, scene.shared_variance), work)
    finished = job.finished.is_set() and not job.cancelled and not job.error
    if job.result is None:
        raise results.Pending(job)
    panels = Panels(job.result, visit.say, scene.source, visit.dataset, scene.axes)
    return Current(panels, Markup() if finished else notice(visit, job))


def downloads(visit: Visit, current: Current) -> Markup:
    """The report waits for the intervals, so that it never lacks what the page has."""
    name = f"{file_stem(visit.scene.source)}-{visit.say('groups.file')}"
    return render("finding_files", visit, panels=current.panels, name=name, waits=bool(current.waiting))


def in_python(visit: Visit, panels: Panels) -> Markup:
    program = as_program(panels)
    data_file = spreadsheets.ROWS_FILE * (f'"{spreadsheets.ROWS_FILE}"' in program)
    return render("finding_program", visit, program=program, data_file=data_file)


@download("groups-table")
def _table(visit: Visit, _: Any) -> Callable[[], bytes]:
    return partial(grouped_table, current_finding(visit).panels)


@download("groups-report")
def _report(visit: Visit, _: Any) -> Callable[[], bytes]:
    return partial(current_finding(visit).panels.report, left_out_notes(visit))


@download("groups-data")
def _data(visit: Visit, _: Any) -> Callable[[], bytes]:
    story = current_finding(visit).panels.story
    return lambda: spreadsheets.as_csv(spreadsheets.data_frame(story))
