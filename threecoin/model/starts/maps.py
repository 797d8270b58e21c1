"""The plane of two components' places, and where a start from each point of it ends."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from threecoin.model.engine.batches import MAX_ITER, Ends
from threecoin.model.engine.known_maxima import KnownMaxima
from threecoin.model.engine.logs import IMPOSSIBLE
from threecoin.model.engine.merged_runs import CLOSE, distinct, run_merging
from threecoin.model.engine.progress import Progress, part_of, unwatched
from threecoin.model.engine.runs import affordable_iterations
from threecoin.model.engine.stopping import COLLAPSED, CONVERGED, LIMIT
from threecoin.model.families.base import Family
from threecoin.model.observations import Flags, Floats, Integers

SIZES = (3, 5, 11, 21, 51, 101)  # each one's cells are cells of the finest
SAME_LOG_LIKELIHOOD = 1e-4
_MOST_RECHECKS = 12

Pair = tuple[int, int]


@dataclass(frozen=True)
class StartMap:
    """Cell (row, column) starts at (x[column], y[row]), and is start number row × len(x) + column."""

    x: Floats
    y: Floats
    starts: Floats
    ends: Ends
    work: float
    cut_short: bool = False  # whether the work allowed was too little for some runs

    @property
    def unfinished(self) -> float:
        return float((self.ends.stop_code == LIMIT).mean())

    @property
    def log_likelihood(self) -> Floats:
        return self._gridded(self.ends.log_likelihood)

    @property
    def iterations(self) -> Integers:
        return self._gridded(self.ends.iterations)

    @property
    def stop(self) -> NDArray[Any]:
        return self._gridded(self.ends.stop)

    @property
    def final(self) -> Any:
        return type(self.ends.final)(*map(self._gridded, self.ends.final))

    def _gridded(self, values: NDArray[Any]) -> NDArray[Any]:
        return values.reshape(len(self.y), len(self.x), *values.shape[1:])


def size_for(work: float, per_cell: float) -> int:
    """The finest map that `work` pays for, or else the coarsest."""
    return max((size for size in SIZES if size**2 * per_cell <= work), default=SIZES[0])


def plane(family: Family, base: Floats, pair: Pair, size: int) -> tuple[Floats, Floats, Floats]:
    """The axes, and copies of the one theta `base` with the pair at each point. A held place has one cell."""
    axis = family.location_grid()[:: (SIZES[-1] - 1) // (size - 1)]
    x, y = (family.locations(base)[[k]] if family.locations(family.held)[k] else axis for k in pair)
    theta = np.repeat(base[..., None], len(x) * len(y), axis=-1)
    family.put(theta, pair, np.reshape(np.meshgrid(x, y), (2, -1)))
    return x, y, theta


def start_map(
    family: Family,
    base: Floats,
    pair: Pair = (0, 1),
    size: int = SIZES[-1],
    progress: Progress = unwatched,
    work: float = np.inf,
    max_iter: int = MAX_ITER,
    condense: bool = True,
    deadline: float = np.inf,
) -> StartMap:
    """Runs can come close on their way to a saddle and then part, so cells at a border are run again.

    If `condense`, long data are mapped in condensed form.
    """
    x, y, starts = plane(family, base, pair, size)
    family = family.condensed() if condense else family
    run = partial(run_merging, family, max_iter=max_iter, deadline=deadline, known=KnownMaxima(family))
    ends, spent, merged = run(starts, progress=part_of(progress, 0, 0.7), work=work)
    cut_short = spent >= work
    for _ in range(_MOST_RECHECKS):
        doubtful = (
            np.flatnonzero(merged & _at_a_border(family, starts, ends, len(x)))
            if merged.any()
            else np.zeros(0, int)
        )
        if len(doubtful) == 0 or spent >= work:
            break
        again = run(
            starts[..., doubtful], progress=part_of(progress, 0.7, 1), work=work - spent, close=CLOSE / 100
        )
        spent += again.work
        if spent < work:
            ends.put(doubtful, again.ends)
            merged[doubtful] = False
    return StartMap(x, y, starts, ends, spent, cut_short)


def _at_a_border(family: Family, starts: Floats, ends: Ends, columns: int) -> Flags:
    """Cells whose end differs from a neighbour's. Unfinished runs and identical components make no border."""
    log_likelihoods = np.where(ends.stop_code == COLLAPSED, IMPOSSIBLE, ends.log_likelihood)
    arrived = (family.separations(starts).min(axis=0) > 0) & (ends.stop_code != LIMIT)
    log_likelihoods = np.where(arrived, log_likelihoods, np.nan).reshape(-1, columns)
    around = np.lib.stride_tricks.sliding_window_view(np.pad(log_likelihoods, 1, "edge"), (3, 3))
    differs = np.zeros(log_likelihoods.shape, dtype=bool)
    for row, column in np.ndindex(3, 3):
        differs |= np.abs(around[..., row, column] - log_likelihoods) > SAME_LOG_LIKELIHOOD
    return differs.ravel()


def exact_map(family: Family, base: Floats, max_iter: int = MAX_ITER) -> StartMap:
    """The finest map. On long data each distinct end goes on over all of them."""
    # Hard EM's ends depend on every row, so those of a stand-in would be others.
    rough = start_map(family, base, max_iter=max_iter, condense=not family.hard)
    if rough.ends.family is family:
        return rough
    ends = replace(rough.ends, family=family)
    for code, limit in ((CONVERGED, min(max_iter, affordable_iterations(family))), (LIMIT, 0)):
        if len(cells := np.flatnonzero(rough.ends.stop_code == code)):
            leaders, led_by = distinct(family, ends.theta[..., cells], CLOSE)
            full = run_merging(family, ends.theta[..., cells[leaders]], limit).ends
            ends.theta[..., cells], ends.log_likelihood[cells] = (
                full.theta[..., led_by],
                full.log_likelihood[led_by],
            )
    return replace(rough, ends=ends)
