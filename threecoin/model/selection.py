"""How many components? BIC and AIC for each K, each from the best of many starts."""

from dataclasses import dataclass

from threecoin.model.diagnosis import aic, bic, diagnose
from threecoin.model.em import Progress, part_of, unwatched
from threecoin.model.errors import InputError
from threecoin.model.family import Family
from threecoin.model.observations import Floats
from threecoin.model.search import best_run

# Surplus components crawl for ever over ground that is flat to far less than BIC can tell.
_ITERATIONS = 1_000
_POLISH = 5


@dataclass(frozen=True)
class Candidate:
    components: int
    theta: Floats
    log_likelihood: float
    bic: float
    aic: float
    thin: bool  # a component rests on very few observations


def compare_sizes(family: Family, most: int, progress: Progress = unwatched) -> list[Candidate]:
    """A candidate for each K up to `most`, leaving out any K that the data cannot support."""
    candidates = []
    for k in range(1, most + 1):
        report = part_of(progress, ((k - 1) / most) ** 2, (k / most) ** 2)
        try:
            sized = type(family)(family.data, k, (), family.shared_variance)
            run = best_run(sized, None, _ITERATIONS, report, polish=_POLISH)
        except InputError:
            continue
        height, free = float(run.log_likelihood[-1]), sized.free_parameters
        scores = bic(height, free, family.data.size), aic(height, free)
        candidates.append(Candidate(k, run.theta[..., -1], height, *scores, bool(diagnose(run).thin)))
    return candidates
