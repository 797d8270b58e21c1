"""EM from many starts at once. Each start retires when it stops."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from threecoin.model.engine.logs import IMPOSSIBLE, quietly
from threecoin.model.engine.progress import Progress, unwatched
from threecoin.model.engine.stopping import STOPS, stops
from threecoin.model.engine.sweep import Sweep, posterior
from threecoin.model.errors import InputError
from threecoin.model.families.base import Family
from threecoin.model.observations import Floats, Integers

MAX_ITER = 20_000
WORK_PER_ITERATION = 15_000  # in array elements: what NumPy's calls cost, however short the data
_FIELDS = ("theta", "log_likelihood", "iterations", "stop_code")
_BUFFER = 1024  # NumPy copies broadcast operands shorter than its buffer, which is wasted work here

# Told each iteration's number, which starts are still running, their theta and their log-likelihood.
Watch = Callable[[int, Integers, Floats, Floats], None]


@dataclass(frozen=True)
class Ends:
    """Where each of many starts ended."""

    family: Family
    theta: Floats
    log_likelihood: Floats
    iterations: Integers
    stop_code: Integers

    def joined(self, others: "Ends") -> "Ends":
        both = (np.concatenate([getattr(ends, name) for ends in (self, others)], axis=-1) for name in _FIELDS)
        return Ends(self.family, *both)

    def put(self, which: Integers, others: "Ends", chosen: Integers | slice = slice(None)) -> None:
        """Overwrite some of these ends."""
        for name in _FIELDS:
            getattr(self, name)[..., which] = getattr(others, name)[..., chosen]

    @property
    def final(self) -> Any:
        return self.family.form.unpack(self.theta)

    @property
    def stop(self) -> NDArray[Any]:
        return np.array(STOPS, dtype=object)[self.stop_code]


@quietly
def climb(
    family: Family,
    starts: Floats,
    max_iter: int = MAX_ITER,
    progress: Progress = unwatched,
    *,
    watch: Watch | None = None,
    counts: Floats | None = None,
) -> Ends:
    """Iterate from every start until it stops. `counts`, (starts, rows), gives each its own resample."""
    total = starts.shape[-1]
    ends = Ends(family, np.empty(starts.shape), np.empty(total), np.empty(total, int), np.empty(total, int))
    running, sweep, own_counts = np.arange(total), Sweep(family, progress), counts
    before = theta = starts - family.origin
    np.setbufsize(_BUFFER)  # `quietly` restores it
    for iteration in range(max_iter + 1):
        sweep.done = 1 - len(running) / total * (1 - iteration / (max_iter + 1))
        improved, log_likelihood = sweep.step(theta, own_counts, measure=watch is not None or iteration == 0)
        if iteration == 0:
            _refuse_impossible(family, starts, log_likelihood)
        if watch:
            watch(iteration, running, theta, log_likelihood)
        stop = stops(family, before, theta, improved, iteration, max_iter)
        if stop is not None:
            stopped, going = np.flatnonzero(stop >= 0), np.flatnonzero(stop < 0)
            which = running[stopped]
            ends.theta[..., which], ends.stop_code[which] = theta.take(stopped, -1), stop[stopped]
            ends.log_likelihood[which], ends.iterations[which] = log_likelihood[stopped], iteration
            if len(going) == 0:
                break
            running, theta, improved = running[going], theta.take(going, -1), improved.take(going, -1)
            own_counts = None if own_counts is None else own_counts[going]
        before, theta = theta, improved
    if watch is None and max_iter:
        ends.log_likelihood[:] = sweep.log_likelihoods(ends.theta, counts)
    ends.theta[:] += family.origin
    return ends


def _refuse_impossible(family: Family, starts: Floats, log_likelihood: Floats) -> None:
    possible = log_likelihood > IMPOSSIBLE
    if possible.all():
        return
    start = int(possible.argmin())
    by_row = np.nan_to_num(posterior(family, starts[..., start])[1], nan=-np.inf)
    by_row = np.where(family.data.count > 0, np.maximum(by_row, IMPOSSIBLE), 0)
    row = family.data.row_number(int(by_row.argmin()))
    if len(possible) == 1:
        raise InputError("impossible_start", row=row)
    raise InputError("impossible_start_among", start=start, row=row)
