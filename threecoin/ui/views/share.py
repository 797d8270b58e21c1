"""Passing things on: the link, scene files, spreadsheets, the handout, an animation and Python."""

from collections.abc import Callable
from copy import copy
from dataclasses import replace
from functools import partial
from typing import Any

from markupsafe import Markup

from threecoin.model.errors import InputError
from threecoin.report.export import spreadsheets
from threecoin.report.export.csv_file import csv_of_columns
from threecoin.report.export.handout import Telling, handout
from threecoin.scenes.links import has_link, to_query
from threecoin.scenes.scene import Scene
from threecoin.scenes.scene_files import open_scene, save_scene
from threecoin.scenes.sources import Uploaded
from threecoin.text import LANGUAGES
from threecoin.ui.actions import action, download, upload
from threecoin.ui.addresses import is_private, page_url, qr_code
from threecoin.ui.markup import error_at, render
from threecoin.ui.notices import needs_full_dashboard, notice, or_notice
from threecoin.ui.sidebar.upload import left_out_notes
from threecoin.ui.state import results
from threecoin.ui.state.visit import Visit

_LONGEST_IN_A_CODE = 400  # a longer link's QR code is too fine to scan from a screen
_FRAME = Markup('<iframe src="{}&amp;embed=true" width="100%" height="720" title="threecoin"></iframe>')


def _shared_scene(visit: Visit) -> Scene:
    """Whoever gets it wants to see what was being looked at, not this view."""
    view = "fit" if visit.scene.shares_groups else "watch" if visit.last_view == "fit" else visit.last_view
    return replace(visit.scene, view=view)


def show(visit: Visit) -> Markup:
    scene = _shared_scene(visit)
    link = f"{page_url(visit)}?{to_query(scene)}" * has_link(scene)
    public = bool(link) and not is_private(link)
    return render(
        "share",
        visit,
        link=link,
        public=public,
        code=public and len(link) <= _LONGEST_IN_A_CODE and qr_code(link),
        frame=str(_FRAME.format(link)),
        has_table=isinstance(scene.source, Uploaded) and scene.source.reading is not None,
        refusal=error_at(visit, "scene"),
        results=or_notice(visit, partial(_finding if scene.shares_groups else _run, visit)),
    )


def _finding(visit: Visit) -> Markup:
    if not visit.host.is_complete:
        stored = visit.host.stored_finding(visit.scene)
        return stored.verdict if stored else needs_full_dashboard(visit, "groups")
    from threecoin.ui import finding  # which needs SciPy and pyarrow

    view, waiting = finding.current_finding(visit)
    return render("share_finding", visit, view=view, waiting=waiting)


def _run(visit: Visit) -> Markup:
    run = results.current_run(visit)
    story = visit.story(run.family)
    return render(
        "share_run",
        visit,
        about=visit.say("share.which_run", start=story.equation(run.theta[..., 0]), n=run.iterations),
        waiting=[notice(visit, job) for job in results.rivals(visit, run) if job.busy or job.cancelled],
        rows_file=spreadsheets.ROWS_FILE,
        program=spreadsheets.as_python(story, run),
    )


@action("share-groups")
def _share_groups(visit: Visit, groups: bool) -> None:
    visit.look(shares_groups=bool(groups))


@action("animated")
def _back_from_animating(visit: Visit, last_view: str) -> None:
    """The browser records the run in Watch EM. That visit must not change the view that the link opens."""
    visit.look(view="share", shares_groups=False)
    if visit.scene.has_view(last_view):
        visit.last_view = last_view


@upload("scene", [".json"])
def _open_scene(visit: Visit, name: str, content: bytes | InputError) -> None:
    with visit.reporting("scene"):
        if isinstance(content, InputError):
            raise content
        visit.open_stored(open_scene(content, visit.scene.language, visit.host.is_complete))


@download("scene")
def _scene_file(visit: Visit, _: Any) -> Callable[[], bytes]:
    return partial(save_scene, _shared_scene(visit), visit.choices.whole_table)


@download("handout")
def _handout(visit: Visit, _: Any) -> Callable[[], bytes]:
    run, tellings = results.current_run(visit), []
    for language in dict.fromkeys([visit.scene.language, *LANGUAGES]):
        reader = copy(visit)
        reader.setup = visit.setup.changed(language=language)
        tellings.append(Telling(reader.story(run.family), left_out_notes(reader)))
    return partial(handout, tellings, run, [job.result for job in results.rivals(visit, run)])


@download("spreadsheet")
def _spreadsheet(visit: Visit, of: str) -> Callable[[], bytes]:
    run, columns = (
        results.current_run(visit),
        spreadsheets.row_columns if of == "rows" else spreadsheets.iteration_columns,
    )
    story = visit.story(run.family)
    return lambda: csv_of_columns(columns(story, run))
