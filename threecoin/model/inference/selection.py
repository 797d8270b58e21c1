"""How many components? BIC and AIC for each K, each from the best of many starts."""

from dataclasses import dataclass

from threecoin.model.engine.progress import Progress, part_of, unwatched
from threecoin.model.errors import InputError
from threecoin.model.families.base import Family
from threecoin.model.families.parameters import MAX_COMPONENTS, WEIGHT
from threecoin.model.inference.diagnosis import aic, bic, diagnose
from threecoin.model.observations import Floats
from threecoin.model.starts.search import best_run

# Surplus components crawl for ever over ground that is flat to far less than BIC can tell.
_ITERATIONS = 1_000
_POLISH = 5
_SPIKE = 2.5


@dataclass(frozen=True)
class Candidate:
    components: int
    theta: Floats
    log_likelihood: float
    bic: float
    aic: float
    thin: bool  # a component rests on very few observations
    spike: bool  # on so few that its height is an accident of how close two values lie


def suggestion(candidates: list[Candidate]) -> Candidate:
    return min(
        candidates, key=lambda candidate: (candidate.spike and candidate.components > 1, candidate.bic)
    )


def compare_sizes(
    family: Family, most: int, progress: Progress = unwatched, patience: int | None = None
) -> list[Candidate]:
    """A candidate for each K up to `most`, leaving out any K that the data cannot support.

    With `patience`, it stops once that many further components have brought no improvement.
    """
    candidates: list[Candidate] = []
    for k in range(1, most + 1):
        if patience and candidates and k > suggestion(candidates).components + patience:
            break
        report = part_of(progress, ((k - 1) / most) ** 2, (k / most) ** 2)
        try:
            sized = family.like(components=k)
            if sized.underdetermined:
                break
            run = best_run(sized, None, _ITERATIONS, report, polish=_POLISH)
        except InputError:
            continue
        height, free = float(run.log_likelihood[-1]), sized.free_parameters
        scores = bic(height, free, family.data.size), aic(height, free)
        end = run.theta[..., -1]
        spike = family.unbounded and bool(end[WEIGHT].min() * family.data.size < _SPIKE)
        candidates.append(Candidate(k, end, height, *scores, bool(diagnose(run).thin), spike))
    return candidates


def groups_to_fit(family: Family, progress: Progress = unwatched) -> list[Candidate]:
    """Candidates for K = 1, 2, … until two more components have brought nothing."""
    return compare_sizes(family, MAX_COMPONENTS, progress, patience=2)
