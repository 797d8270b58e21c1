"""The results that several views ask for, each as a job of the visit."""

from collections.abc import Callable, Hashable, Iterator
from typing import TypeVar

from threecoin.model.engine.progress import Progress
from threecoin.model.engine.runs import Run, affordable_iterations, run_from
from threecoin.model.errors import InputError
from threecoin.model.families.base import Family
from threecoin.model.observations import Floats
from threecoin.model.starts.search import best_run
from threecoin.scenes.dataset_cache import is_public
from threecoin.ui.state.jobs import Job, Work
from threecoin.ui.state.visit import Visit

PATIENCE = 0.35

T = TypeVar("T")


class Pending(Exception):
    """A result that a view needs is not there. See ui/notices.py."""

    def __init__(self, job: Job) -> None:
        self.job = job


def ask(
    visit: Visit,
    name: str,
    key: Hashable,
    work: Work,
    patience: float = PATIENCE,
    first_will_do: bool = False,
) -> Job:
    """`key` holds everything the result depends on, besides the data."""
    job = visit.jobs.ask(
        name, (visit.dataset, key), work, patience, first_will_do, is_public(visit.scene.source)
    )
    if job.error and not isinstance(job.error, InputError):
        raise job.error
    return job


def ask_once(visit: Visit, name: str, key: Hashable, work: Callable[[Progress], object]) -> Job:
    """For work that has one result."""
    return ask(visit, name, key, lambda progress: iter([work(progress)]))


def result(visit: Visit, name: str, key: Hashable, work: Callable[[Progress], T]) -> T:
    job = ask_once(visit, name, key, work)
    if job.result is None:
        raise Pending(job)
    return job.result


def run_job(visit: Visit, patience: float = PATIENCE) -> Job:
    """The run from the scene's start. It is computed once; playing it only moves the iteration."""
    setup, scene = visit.setup, visit.scene

    def work(progress: Progress) -> Iterator[Run]:
        family, start = setup.problem()
        yield run_from(family, start, affordable_iterations(family), progress)

    return ask(visit, "run", scene.run_identity, work, patience)


def current_run(visit: Visit) -> Run:
    job = run_job(visit)
    if job.result is None:
        raise Pending(job)
    return job.result


def problem_key(family: Family, base: Floats | None) -> Hashable:
    """What the best fit depends on: the model, and the values of whatever is fixed."""
    held = () if base is None else tuple(base[family.held].tolist())
    return family.components, family.shared_variance, family.hard, family.hold, held


def best_job(visit: Visit, family: Family, base: Floats | None = None) -> Job:
    """The best of many starts."""

    def search(progress: Progress) -> Run:
        limit = affordable_iterations(family.condensed(), 5)
        return best_run(family, base, limit, progress, polish=affordable_iterations(family))

    return ask_once(visit, "best_held" if family.hold else "best", problem_key(family, base), search)


def rivals(visit: Visit, run: Run) -> list[Job]:
    """What a run is judged against: the best with the same parameters fixed and, if any are, with none."""
    families = [run.family, run.family.like()][: 1 + bool(run.family.hold)]
    return [best_job(visit, family, run.theta[..., 0]) for family in families]
