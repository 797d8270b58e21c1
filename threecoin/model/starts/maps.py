"""Views over the plane of two components' locations: where starts end, and how high the ground is."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from threecoin.model.engine.batches import Ends, climb
from threecoin.model.engine.logs import IMPOSSIBLE
from threecoin.model.engine.progress import Progress, part_of, unwatched
from threecoin.model.engine.runs import Run, affordable_iterations
from threecoin.model.engine.sweep import log_likelihoods
from threecoin.model.families.base import Family
from threecoin.model.observations import Floats, Integers
from threecoin.model.starts.optima import Survey, survey
from threecoin.model.starts.seeding import random_starts

MAP_SIZE = 101
_SIZES = (3, 5, 11, 21, 51, MAP_SIZE)
_WORK_PER_MAP = 2e10  # array elements: about a minute
_WORK_PER_PREVIEW = 1e6  # array elements in one iteration
_LANDSCAPE_SIZE = 81
_MOST_SCATTERED = 500

Pair = tuple[int, int]


@dataclass(frozen=True)
class Scattered:
    starts: Floats
    ends: Ends
    survey: Survey


@dataclass(frozen=True)
class StartMap(Scattered):
    """Cell (row, column) starts at (x[column], y[row]), and is start number row × len(x) + column."""

    x: Floats
    y: Floats


@dataclass(frozen=True)
class Landscape:
    """The log-likelihood over the plane, with all other parameters as they are at one iteration."""

    x: Floats
    y: Floats
    heights: Floats  # (y, x)
    shown: Integers  # the iterations that may be drawn
    uphill: Integers  # those of them, around the current one, that climb on this very surface


def over_plane(family: Family, base: Floats, pair: Pair, x: Floats, y: Floats) -> Floats:
    """Copies of the one theta `base`, with the pair's locations at each (x, y)."""
    theta = np.repeat(base[..., None], x.size, axis=-1)
    family.places(theta)[pair[0]], family.places(theta)[pair[1]] = x.ravel(), y.ravel()
    return theta


def start_map(
    family: Family, base: Floats, pair: Pair = (0, 1), size: int = MAP_SIZE, progress: Progress = unwatched
) -> StartMap:
    """Run EM from every cell. A held location keeps its value, so its axis has that one cell."""
    axis = family.locations()[:: (MAP_SIZE - 1) // (size - 1)]
    x, y = (family.places(base)[[k]] if family.held[family.place, k] else axis for k in pair)
    starts = over_plane(family, base, pair, *np.meshgrid(x, y))
    ends = climb(family, starts, affordable_iterations(family), part_of(progress, 0, 0.98))
    return StartMap(starts, ends, survey(ends, part_of(progress, 0.98, 1)), x, y)


def sharpening_maps(family: Family, base: Floats, pair: Pair, progress: Progress) -> Iterator[StartMap]:
    """A coarse map, then the finest that its cost shows to be affordable."""
    size = max((s for s in _SIZES[:4] if s**2 * family.cost <= _WORK_PER_PREVIEW), default=_SIZES[0])
    coarse = start_map(family, base, pair, size, part_of(progress, 0, 0.1))
    yield coarse
    per_cell = (coarse.ends.iterations.mean() + 1) * family.cost
    finest = max((s for s in _SIZES if s**2 * per_cell <= _WORK_PER_MAP), default=size)
    if finest > size:
        yield start_map(family, base, pair, finest, part_of(progress, 0.1, 1))


def scattered(family: Family, base: Floats, progress: Progress = unwatched) -> Scattered:
    """As many seeded random starts as are affordable, up to _MOST_SCATTERED."""
    count = int(np.clip(_WORK_PER_PREVIEW * 2 / family.cost, 10, _MOST_SCATTERED))
    starts = random_starts(family, base, count)
    ends = climb(family, starts, affordable_iterations(family, count // 3), part_of(progress, 0, 0.98))
    return Scattered(starts, ends, survey(ends, part_of(progress, 0.98, 1)))


def landscape(
    run: Run, iteration: int, pair: Pair, shown: Integers, progress: Progress = unwatched
) -> Landscape:
    """A slice on which the run's next step is sure to climb.

    The M-step's new locations raise Q by themselves, so they raise the log-likelihood even while
    the other parameters stay put. Steps further off were taken on other slices and may not.
    """
    family = run.family.condensed()
    base, path = run.theta[..., iteration], family.places(run.theta)[list(pair)]
    span = family.locations()
    low, high = min(span[0], path.min()), max(span[-1], path.max())
    x = y = np.linspace(low, high, _LANDSCAPE_SIZE)
    heights = log_likelihoods(family, over_plane(family, base, pair, *np.meshgrid(x, y)), progress)
    heights = np.maximum(heights, heights.min(where=heights > IMPOSSIBLE, initial=0))
    shown = np.union1d(shown, [iteration, min(iteration + 1, run.iterations)])
    along = log_likelihoods(family, over_plane(family, base, pair, *path[:, shown]))
    falls = np.flatnonzero(np.diff(along) < -1e-12 * np.abs(along[1:]))
    here = int(np.searchsorted(shown, iteration))
    first = max(falls[falls < here] + 1, default=0)
    last = min(falls[falls >= here], default=len(shown) - 1)
    return Landscape(x, y, heights.reshape(len(y), len(x)), shown, shown[first : last + 1])
