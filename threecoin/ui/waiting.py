"""Asking for a result: it is there at once, or a progress bar stands in until it is."""

import time
from collections.abc import Callable, Hashable, Iterator
from typing import TypeVar

import streamlit as st

from threecoin.model.engine.progress import Progress
from threecoin.model.engine.runs import Run, affordable_iterations, run_from
from threecoin.model.errors import InputError
from threecoin.model.families.base import Family
from threecoin.model.observations import Floats
from threecoin.model.starts.search import best_run
from threecoin.report.markup import note
from threecoin.ui.state.jobs import Job
from threecoin.ui.state.visit import Visit

T = TypeVar("T")
_PATIENCE = 0.35


def ask(visit: Visit, name: str, key: Hashable, work: Callable[[Progress], Iterator[object]]) -> Job:
    """`key` holds everything the result depends on, besides the data."""
    job = visit.jobs.ask(name, key, work, _PATIENCE)
    if job.error and not isinstance(job.error, InputError):
        raise job.error
    return job


def report(visit: Visit, name: str, job: Job, seen: int) -> None:
    """Show a job's progress or its error, and redraw the page once it has more than the `seen` news."""
    if isinstance(job.error, InputError):
        st.html(note(job.error.message(visit.say), "error"))
    elif job.cancelled:
        st.button(visit.say("busy.resume"), key=f"resume-{name}", on_click=visit.jobs.forget, args=(name,))
    elif not job.finished.is_set() or job.news != seen:
        _progress(visit, name, job, seen)


def result(
    visit: Visit, name: str, key: Hashable, work: Callable[[Progress], T], quiet: bool = False
) -> T | None:
    """None until the work is done. If `quiet`, its refusal is not shown."""
    job = ask(visit, name, key, lambda progress: iter([work(progress)]))
    seen, value = job.news, job.result
    if value is None and not (quiet and job.error):
        report(visit, name, job, seen)
    return value


@st.fragment(run_every=0.25)
def _progress(visit: Visit, name: str, job: Job, seen: int) -> None:
    job.asked_at = time.monotonic()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(min(job.share, 1.0), visit.say(f"busy.{name}"))
        job.cancelled |= st.button(visit.say("busy.cancel"), key=f"cancel-{name}", type="tertiary")
    if job.news != seen or job.cancelled:
        st.rerun()


def prepared(visit: Visit) -> tuple[Family, Floats] | None:
    """The scene's family and start, or None with the reason shown."""
    try:
        return visit.setup.problem()
    except InputError as error:
        st.html(note(error.message(visit.say), "error"))
        return None


def current_run(visit: Visit) -> Run | None:
    """The run from the scene's start. It is computed once; stepping only moves the scene's iteration."""
    problem = prepared(visit)
    if problem is None:
        return None
    family, start = problem
    key = visit.scene.start, visit.scene.hold, visit.scene.shared_variance
    run = result(visit, "run", key, lambda p: run_from(family, start, affordable_iterations(family), p))
    if run is not None and visit.scene.iteration > run.iterations:
        visit.look(iteration=run.iterations)
    return run


def problem_key(family: Family, base: Floats | None) -> Hashable:
    """What the best fit depends on: the model, and the values of whatever is held."""
    held = () if base is None else tuple(base[family.held].tolist())
    return family.components, family.shared_variance, family.hold, held


def best_of_many(visit: Visit, family: Family, base: Floats | None = None, quiet: bool = False) -> Run | None:
    def search(progress: Progress) -> Run:
        limit = affordable_iterations(family.condensed(), 5)
        return best_run(family, base, limit, progress, polish=affordable_iterations(family))

    return result(visit, "best", problem_key(family, base), search, quiet)
