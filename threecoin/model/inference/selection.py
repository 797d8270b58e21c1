"""How many components? BIC and AIC for each K, each from the best of many starts."""

from dataclasses import dataclass

import numpy as np

from threecoin.model.engine.batches import Progress, climb, part_of, unwatched
from threecoin.model.engine.runs import Run
from threecoin.model.errors import InputError
from threecoin.model.families.base import LOCATION, WEIGHT, Family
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
            sized = type(family)(family.data, k, (), family.shared_variance)
            run = best_run(sized, None, _ITERATIONS, report, polish=_POLISH)
        except InputError:
            continue
        height, free = float(run.log_likelihood[-1]), sized.free_parameters
        scores = bic(height, free, family.data.size), aic(height, free)
        end = run.theta[..., -1]
        spike = bool(end[WEIGHT].min() * family.data.size < _SPIKE)
        candidates.append(Candidate(k, end, height, *scores, bool(diagnose(run).thin), spike))
    return candidates


def gain_from_one_more(run: Run, progress: Progress = unwatched) -> float:
    """How much lower BIC would be with one more component beside those of the run's end."""
    family, end = run.family, run.theta[..., -1]
    larger = type(family)(family.data, family.components + 1, (), family.shared_variance)
    places = family.locations()[2::8]
    starts = np.repeat(np.concatenate([end, end[:, :1]], axis=1)[..., None], len(places), axis=-1)
    starts[WEIGHT, :-1] *= 0.8
    starts[WEIGHT, -1], starts[LOCATION, -1] = 0.2, places
    height = climb(larger, starts, 200, progress).log_likelihood.max()
    size = family.data.size
    return bic(run.log_likelihood[-1], family.free_parameters, size) - bic(
        height, larger.free_parameters, size
    )
