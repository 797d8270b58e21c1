"""Asking for a result in the page's script: it is there at once, or a progress bar stands in until it is."""

import time
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import streamlit as st

from threecoin.model.engine.progress import Progress
from threecoin.model.engine.runs import Run
from threecoin.model.errors import InputError
from threecoin.report.finding.panels import Panels
from threecoin.report.markup import note
from threecoin.ui.state.jobs import Job
from threecoin.ui.state.results import ask, finding_job, run_job
from threecoin.ui.state.visit import Visit
from threecoin.ui.web.wire import action

T = TypeVar("T")


def report(visit: Visit, name: str, job: Job, seen: int) -> None:
    """Show a job's progress or its error, and redraw the page once it has more than the `seen` news."""
    if isinstance(job.error, InputError):
        st.html(note(job.error.message(visit.say), "error"))
    elif job.cancelled:
        st.button(visit.say("busy.resume"), key=f"resume-{name}", on_click=visit.jobs.forget, args=(name,))
    elif not job.finished.is_set() or job.news != seen:
        _progress(visit, name, job, seen)


def awaited(visit: Visit, job: Job, quiet: bool = False) -> Any:
    """A job's result, or None until there is one. If `quiet`, its refusal is not shown."""
    seen, value = job.news, job.result
    if value is None and not (quiet and job.error):
        report(visit, job.name, job, seen)
    return value


def result(
    visit: Visit, name: str, key: Hashable, work: Callable[[Progress], T], quiet: bool = False
) -> T | None:
    return awaited(visit, ask(visit, name, key, lambda progress: iter([work(progress)])), quiet)


@st.fragment(run_every=0.25)
def _progress(visit: Visit, name: str, job: Job, seen: int) -> None:
    job.asked_at = time.monotonic()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(min(job.share, 1.0), visit.say(f"busy.{name}"))
        job.cancelled |= st.button(visit.say("busy.cancel"), key=f"cancel-{name}", type="tertiary")
    if job.news != seen or job.cancelled:
        st.rerun()


@action("cancel")
def _cancel(visit: Visit, name: str) -> None:
    visit.jobs.cancel(name)


@action("resume")
def _resume(visit: Visit, name: str) -> None:
    visit.jobs.forget(name)
    visit.drafts.picks["attempt"] = visit.drafts.whole("attempt", 0) + 1


def current_run(visit: Visit) -> Run | None:
    run: Run | None = awaited(visit, run_job(visit))
    if run is not None and visit.scene.iteration > run.iterations:
        visit.look(iteration=run.iterations)
    return run


def current_finding(visit: Visit) -> tuple[Panels | None, bool]:
    """The finding, as soon as there is one; and whether its intervals are in."""
    job = finding_job(visit)
    seen, finished, found = job.news, job.finished.is_set() and not job.cancelled, job.result
    report(visit, job.name, job, seen)
    return found and Panels(found, visit.say, visit.scene.source, visit.dataset, visit.scene.axes), finished
