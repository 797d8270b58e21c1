"""95% intervals, by refitting resamples of the rows through the batched loop."""

from dataclasses import dataclass

import numpy as np

from threecoin.model.engine.batches import climb
from threecoin.model.engine.progress import Progress, part_of, unwatched
from threecoin.model.engine.runs import Run, affordable_iterations, run_from
from threecoin.model.engine.stopping import COLLAPSED
from threecoin.model.families.parameters import WEIGHT
from threecoin.model.inference.diagnosis import diagnose
from threecoin.model.observations import Floats
from threecoin.model.starts.labels import matched

RESAMPLES = 400
_Z = 1.959964
_COUNTS_IN_MEMORY = 2_000_000
_WORK = 1e10  # array elements: about half a minute
_MOST_COLLAPSES = 0.1


@dataclass(frozen=True)
class Intervals:
    """Bounds for each parameter of a run's end, under its own labels."""

    low: Floats
    high: Floats


def intervals(run: Run, seed: int = 0, progress: Progress = unwatched) -> Intervals | None:
    """Percentile intervals, or None where the data cannot determine the parameters.

    That is so on a ridge, where a single component does as well, and where many resamples collapse.
    """
    diagnosis = diagnose(run)
    if not diagnosis.determined or (run.family.components > 1 and diagnosis.bic_gain <= 0):
        return None
    estimate, family = run.theta[..., -1], run.family.condensed()
    limit = int(np.clip(_WORK / (RESAMPLES * family.cost), 30, affordable_iterations(family)))
    centre = estimate if family is run.family else run_from(family, estimate, limit).theta[..., -1]
    # EM cannot leave an estimate of exactly 0 or 1, so the resamples start just inside.
    low, high = run.family.least_interval(estimate, _Z)
    start = family.holding((centre + 0.05 * ((low + high) / 2 - estimate))[..., None], centre)
    start[WEIGHT] /= start[WEIGHT].sum()
    share = (np.ones(family.rows) if family.count is None else family.count) / family.data.size
    random = np.random.default_rng(seed)
    batch = max(1, _COUNTS_IN_MEMORY // family.rows)
    refits = []
    for first in range(0, RESAMPLES, batch):
        size = min(batch, RESAMPLES - first)
        counts = random.multinomial(family.data.size, share, size).astype(float)
        report = part_of(progress, first / RESAMPLES, (first + size) / RESAMPLES)
        ends = climb(family, np.repeat(start, size, axis=-1), limit, report, counts=counts)
        refits.append(ends.theta[..., ends.stop_code != COLLAPSED])
    theta = np.concatenate(refits, axis=-1)
    if theta.shape[-1] < (1 - _MOST_COLLAPSES) * RESAMPLES:
        return None
    theta = matched(family, theta, centre)
    lower, upper = np.quantile(theta, [0.025, 0.975], axis=-1, method="weibull") + (estimate - centre)
    return Intervals(
        np.where(family.held, estimate, np.minimum(lower, low)),
        np.where(family.held, estimate, np.maximum(upper, high)),
    )
