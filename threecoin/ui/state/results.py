"""The results that several views ask for, each as a job of the visit."""

from collections.abc import Callable, Hashable, Iterator

from markupsafe import Markup

from threecoin.model.engine.progress import Progress
from threecoin.model.engine.runs import Run, affordable_iterations, run_from
from threecoin.model.errors import InputError
from threecoin.model.families.base import Family
from threecoin.model.inference.finding import Finding, find
from threecoin.model.observations import Floats
from threecoin.model.starts.search import best_run
from threecoin.report.markup import note, render
from threecoin.scenes.dataset_cache import is_public
from threecoin.ui.state.jobs import Job
from threecoin.ui.state.visit import Visit

PATIENCE = 0.35


def ask(
    visit: Visit,
    name: str,
    key: Hashable,
    work: Callable[[Progress], Iterator[object]],
    patience: float | None = None,
    first_will_do: bool = False,
) -> Job:
    """`key` holds everything the result depends on, besides the data."""
    patience, public = PATIENCE if patience is None else patience, is_public(visit.scene.source)
    job = visit.jobs.ask(name, (visit.dataset, key), work, patience, first_will_do, public)
    if job.error and not isinstance(job.error, InputError):
        raise job.error
    return job


def notice(visit: Visit, name: str, job: Job) -> Markup:
    """In place of a result that is not there: why not, or how far it has got."""
    if isinstance(job.error, InputError):
        undo = render("page/undo", say=visit.say) if name == "run" and visit.history.scenes else ""
        return note(job.error.message(visit.say), "error") + undo
    return render("page/progress", say=visit.say, name=name, job=job)


def run_job(visit: Visit, patience: float | None = None) -> Job:
    """The run from the scene's start. It is computed once; playing it only moves the iteration."""
    setup, scene = visit.setup, visit.scene

    def work(progress: Progress) -> Iterator[Run]:
        family, start = setup.problem()
        yield run_from(family, start, affordable_iterations(family), progress)

    return ask(visit, "run", (scene.start, scene.hold, scene.shared_variance), work, patience)


def problem_key(family: Family, base: Floats | None) -> Hashable:
    """What the best fit depends on: the model, and the values of whatever is held."""
    held = () if base is None else tuple(base[family.held].tolist())
    return family.components, family.shared_variance, family.hold, held


def best_job(visit: Visit, family: Family, base: Floats | None = None, patience: float | None = None) -> Job:
    """The best of many starts."""

    def search(progress: Progress) -> Iterator[Run]:
        limit = affordable_iterations(family.condensed(), 5)
        yield best_run(family, base, limit, progress, polish=affordable_iterations(family))

    return ask(visit, "best_held" if family.hold else "best", problem_key(family, base), search, patience)


def rivals(visit: Visit, run: Run, patience: float | None = None) -> list[Job]:
    """What a run is judged against: the best with the same holds and, if there are any, without them."""
    families = [run.family, run.family.like()][: 1 + bool(run.family.hold)]
    return [best_job(visit, family, run.theta[..., 0], patience) for family in families]


def finding_job(visit: Visit) -> Job:
    """The groups first, and then the same with their intervals."""
    setup, scene = visit.setup, visit.scene

    def work(progress: Progress) -> Iterator[Finding]:
        found = find(setup.family(1), scene.groups or None, 0, not scene.keeps_strays, progress)
        yield found
        yield found.with_intervals(progress)

    return ask(visit, "groups", (scene.groups, scene.keeps_strays, scene.shared_variance), work)
