"""The finding on the data on show, its files, and new rows. Find groups and Share both offer it."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from markupsafe import Markup

from threecoin.model.engine.progress import Progress
from threecoin.model.errors import InputError
from threecoin.model.inference.finding import find
from threecoin.model.inference.result import Finding
from threecoin.report.finding.files import grouped_table
from threecoin.report.finding.new_rows import NewRows
from threecoin.report.finding.panels import Panels
from threecoin.report.finding.program import data_file
from threecoin.report.finding.view import FindingView
from threecoin.scenes.scene import Scene
from threecoin.ui.actions import download
from threecoin.ui.markup import render
from threecoin.ui.notices import notice
from threecoin.ui.state import results
from threecoin.ui.state.visit import Visit


class Current(NamedTuple):
    view: FindingView
    waiting: Markup  # for its intervals; empty once they are in


def _key(scene: Scene) -> tuple[Any, ...]:
    return scene.groups, scene.keeps_strays, scene.logarithms


def _panels(visit: Visit) -> tuple[Panels, Markup]:
    """The groups come first, and then the same with their intervals."""
    scene, data = visit.scene, visit.dataset.data

    def work(progress: Progress) -> Iterator[Finding]:
        # BIC decides whether variances are shared, whatever the start says.
        single, asked = scene.model.family(data, 1), scene.groups or None
        found = find(single, asked, 0, not scene.keeps_strays, progress, scene.logarithms)
        yield found
        yield found.with_intervals(progress)

    job = results.ask(visit, "groups", _key(scene), work)
    finished = job.finished.is_set() and not job.cancelled and not job.error
    if job.result is None:
        raise results.Pending(job)
    panels = Panels(job.result, visit.say, scene.source, visit.dataset, scene.axes)
    return panels, Markup() if finished else notice(visit, job)


def current_finding(visit: Visit) -> Current:
    panels, waiting = _panels(visit)
    return Current(panels.view(), waiting)


def _classified(visit: Visit, name: str, content: bytes | str) -> NewRows:
    panels, model = _panels(visit)[0], visit.scene.model
    key = *_key(visit.scene), visit.say, name, content
    job = visit.jobs.ask(  # never shared, even where the fitted data are public
        "new_rows",
        (visit.dataset, key),
        lambda _: iter([NewRows(panels, model, name, content)]),
        results.PATIENCE,
        False,
        False,
    )
    if job.error and not isinstance(job.error, InputError):
        raise job.error
    if job.result is None:
        raise results.Pending(job)
    return job.result


def _given(visit: Visit) -> tuple[str, bytes | str] | None:
    pasted = visit.choices.new_rows
    return visit.drafts.new_file or ((visit.say("upload.pasted"), pasted) if pasted.strip() else None)


def new_rows(visit: Visit) -> Markup:
    given = _given(visit)
    return render("groups_new", visit, rows=_classified(visit, *given).markup()) if given else Markup()


@download("groups-table")
def _table(visit: Visit, _: Any) -> Callable[[], bytes]:
    return partial(grouped_table, _panels(visit)[0])


@download("groups-new")
def _new_table(visit: Visit, _: Any) -> Callable[[], bytes]:
    return _classified(visit, *(_given(visit) or ("", ""))).table


@download("groups-report")
def _report(visit: Visit, _: Any) -> Callable[[], bytes]:
    return _panels(visit)[0].report


@download("groups-data")
def _data(visit: Visit, _: Any) -> Callable[[], bytes]:
    return partial(data_file, visit.dataset.data)
