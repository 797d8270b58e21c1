"""How much the start matters on some data: a map, and the solutions that starts lead to. It sharpens."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from threecoin.model.engine.batches import WORK_PER_ITERATION, Ends, climb
from threecoin.model.engine.merged_runs import run_merging
from threecoin.model.engine.progress import Progress, part_of, unwatched
from threecoin.model.engine.runs import Sketch, sketch_each
from threecoin.model.engine.squarem import affordable_cycles, squarem
from threecoin.model.engine.stopping import COLLAPSED, LIMIT
from threecoin.model.errors import InputError
from threecoin.model.families.base import Family
from threecoin.model.observations import Floats, Integers
from threecoin.model.starts.maps import SAME_HEIGHT, SIZES, Pair, StartMap, start_map
from threecoin.model.starts.optima import Kind, Solution, Survey, survey
from threecoin.model.starts.search import best_run
from threecoin.model.starts.seeding import random_starts

SWARM = 70
MOST_LISTED = 6  # maxima
_RANDOM_STARTS = (30, 400)
_GUESSED_ITERATIONS = 40
# In array elements; a billion take about two seconds.
_WORK_FOR_A_SWEEP, _WORK_FOR_A_FIRST_LOOK, _WORK_BETWEEN, _WORK_IN_ALL = 6e6, 1e8, 1e9, 8e9


@dataclass(frozen=True)
class Atlas:
    cells: StartMap
    starts: Floats  # those that the survey is of: the map's, or ones that are random in everything
    ends: Ends
    survey: Survey
    checked: bool = False  # whether a search has shown what the best fit is

    def solutions_of(self, heights: Floats, stop_code: Integers) -> Integers:
        """Which solution some other runs reached, going by their heights; -1 for none of these."""
        reached = np.full(len(heights), -1)
        for place, solution in reversed(list(enumerate(self.survey.solutions))):
            code = {Kind.COLLAPSED: COLLAPSED, Kind.LIMIT: LIMIT}.get(solution.kind)
            if code is None:
                known = np.unique(self.ends.log_likelihood[self.survey.reached == place].round(5))[-50:]
                near = (np.abs(heights[:, None] - known) <= SAME_HEIGHT).any(axis=1)
                reached[near & (stop_code != COLLAPSED)] = place
            else:
                reached[stop_code == code] = place
        return reached

    def way_to(self, solution: Solution) -> Floats:
        """A start that ends at the solution under the names in which it is listed."""
        start, end = self.starts[..., solution.start], self.ends.theta[..., solution.start]
        if solution.kind != Kind.MAXIMUM:
            return start
        apart = (solution.theta[:, :, None] - end[:, None]) / self.ends.family.units(end[..., None])
        return start[:, np.abs(apart).max(axis=0).argmin(axis=1)]


def plane_says_all(family: Family) -> bool:
    """Whether the plane holds all the places that a start can have."""
    return family.components == 2 and family.data.width == 1 and not family.places(family.held).any()


def _size_for(work: float, per_cell: float) -> int:
    return max((size for size in SIZES if size**2 * per_cell <= work), default=SIZES[0])


def sweep(family: Family, base: Floats, pair: Pair) -> StartMap | None:
    """A map rough enough to follow a slider, if there is one."""
    per_cell = family.condensed().cost * 15
    if SIZES[1] ** 2 * per_cell > _WORK_FOR_A_SWEEP:
        return None
    return start_map(family, base, pair, _size_for(_WORK_FOR_A_SWEEP, per_cell), work=3 * _WORK_FOR_A_SWEEP)


def atlases(family: Family, base: Floats, pair: Pair, progress: Progress = unwatched) -> Iterator[Atlas]:
    """A first look, unless the whole is as quick; then each finer than the last."""
    short = family.condensed()
    per_cell = float(short.cost * _GUESSED_ITERATIONS)
    size, best, atlas = _size_for(_WORK_FOR_A_FIRST_LOOK / 2, per_cell), None, None
    if size < SIZES[-1]:
        atlas = _drawn(family, base, pair, size, _WORK_FOR_A_FIRST_LOOK, None, part_of(progress, 0, 0.05))
        yield atlas
    with suppress(InputError):  # every start collapses, as the survey will say
        best = best_run(short, base, 2_000, part_of(progress, 0.05, 0.1)).theta[..., [0, -1]]
    for work, share in ((_WORK_BETWEEN, (0.1, 0.3)), (_WORK_IN_ALL, (0.3, 1))):
        if atlas is not None:
            per_cell = max(per_cell, atlas.cells.work / len(atlas.cells.ends.iterations))
        if atlas is not None and atlas.checked and size >= _size_for(work, per_cell):
            break
        size = max(size, _size_for(work, per_cell))
        atlas = _drawn(family, base, pair, size, 2 * work, best, part_of(progress, *share))
        atlas = replace(atlas, checked=True)
        yield atlas if short is family else _on_all_rows(family, atlas, part_of(progress, share[1], share[1]))


def _drawn(
    family: Family, base: Floats, pair: Pair, size: int, work: float, best: Floats | None, progress: Progress
) -> Atlas:
    """`best` is the start and the end of the best run known."""
    cells = start_map(family, base, pair, size, part_of(progress, 0, 0.7), work)
    starts, ends, short = cells.starts, cells.ends, cells.ends.family
    if not plane_says_all(family):
        count = int(np.clip(work / (300 * short.cost), *_RANDOM_STARTS))
        starts = random_starts(short, base, count)
        ends = run_merging(short, starts, progress=part_of(progress, 0.7, 0.95), work=work).ends
    counted = starts.shape[-1]
    if best is not None:
        starts, ends = (
            np.concatenate([starts, best[..., :1]], axis=-1),
            ends.joined(climb(short, best[..., 1:], 5)),
        )
    return Atlas(cells, starts, ends, survey(ends, part_of(progress, 0.95, 1), counted))


def _on_all_rows(family: Family, atlas: Atlas, progress: Progress) -> Atlas:
    """The listed solutions' values and heights, on the data themselves and not on their stand-in."""
    solutions = list(atlas.survey.solutions)
    listed = [n for n, solution in enumerate(solutions) if solution.kind == Kind.MAXIMUM][:MOST_LISTED]
    for place in listed:
        cycles = affordable_cycles(family, _WORK_BETWEEN / len(listed), 2, 50)
        end = squarem(family, solutions[place].theta[..., None], cycles, 1e-7, progress)
        solutions[place] = replace(
            solutions[place], theta=end.theta[..., 0], log_likelihood=float(end.log_likelihood[0])
        )
    return replace(atlas, survey=replace(atlas.survey, solutions=solutions))


def swarm(family: Family, base: Floats, seed: int, progress: Progress = unwatched) -> list[Sketch]:
    """Runs from random starts: anywhere on the plane if that says all, and otherwise random in everything."""
    short = family.condensed()
    starts = random_starts(short, base, SWARM, seed)
    if plane_says_all(family):
        starts[:] = base[..., None]
        low, high = family.locations()[[1, -2]].tolist()
        family.places(starts)[:] = np.random.default_rng(seed).uniform(low, high, (2, SWARM))
    return sketch_each(
        short, starts, int(np.clip(4e8 / (SWARM * short.cost + WORK_PER_ITERATION), 30, 20_000)), progress
    )
