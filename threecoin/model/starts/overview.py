"""How much the start matters on some data: a map, and the solutions that it and random starts lead to."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial, reduce

import numpy as np

from threecoin.model.engine.batches import WORK_PER_ITERATION, Ends, climb
from threecoin.model.engine.effort import SECOND, clock, effort
from threecoin.model.engine.merged_runs import run_merging
from threecoin.model.engine.progress import Progress, part_of, unwatched
from threecoin.model.engine.runs import Sketch, sketch_each
from threecoin.model.engine.squarem import squarem
from threecoin.model.engine.stopping import COLLAPSED, LIMIT
from threecoin.model.errors import InputError
from threecoin.model.families.base import Family
from threecoin.model.observations import Flags, Floats, Integers
from threecoin.model.starts.clusters import distance
from threecoin.model.starts.labels import ordered
from threecoin.model.starts.maps import SAME_LOG_LIKELIHOOD, SIZES, Pair, StartMap, size_for, start_map
from threecoin.model.starts.optima import EndKind, Solution, Survey, survey
from threecoin.model.starts.redundant import has_twins, unused
from threecoin.model.starts.search import STARTS, best_run
from threecoin.model.starts.seeding import random_starts

RANDOM_RUNS = 70
MOST_LISTED = 6  # maxima
_RANDOM_STARTS = (12, 400)
_GUESSED_ITERATIONS = 80
_GROWTH = 1.5  # a map's work grows as this power of its side, and not as the square, since runs merge
_LEVEL = 1e-6  # in log-likelihood: a flat maximum has no one place
_NEAR, _NEAR_ON_STAND_IN = 1e-3, 0.3  # in units

_WORK_UNDER_A_DRAG, _WORK_IN_A_HURRY, _WORK_FOR_A_FIRST_LOOK = 0.04 * SECOND, 0.06 * SECOND, 0.22 * SECOND
_WORK_FOR_RANDOM_STARTS, _WORK_BETWEEN, _WORK_FOR_THE_FINEST = 0.5 * SECOND, 0.35 * SECOND, 5 * SECOND
_WORK_FOR_A_SEARCH, _WORK_ON_ALL_ROWS, _WORK_FOR_RANDOM_RUNS = 0.15 * SECOND, 0.4 * SECOND, SECOND
_SECONDS = 3.5  # after the first look


@dataclass(frozen=True)
class Overview:
    """The survey is of the random starts, then of the map's cells, then of the best run that is known."""

    cells: StartMap
    starts: Floats
    ends: Ends
    survey: Survey
    random: int = 0  # how many of the starts are random. A first look has none
    condensed: bool = False  # whether the runs were on a stand-in for long data
    on_all_rows: bool = True  # whether the listed log-likelihoods are the data's own, and not a stand-in's

    @property
    def checked(self) -> bool:
        """Whether a search has shown what the best fit is."""
        return self.random > 0

    @property
    def _map(self) -> slice:
        return slice(self.random, self.random + self.cells.starts.shape[-1])

    @property
    def reached_by_cells(self) -> Integers:
        return self.survey.reached[self._map]

    @property
    def successful_cells(self) -> Flags:
        return self.survey.as_good_as_best[self._map]

    @cached_property
    def listed(self) -> list[int]:
        """The maxima that are named singly: the highest, and then those that are most often reached."""
        solutions = self.survey.solutions
        of_plane = np.bincount(self.reached_by_cells, minlength=len(solutions)) / len(self.reached_by_cells)
        maxima = [n for n, solution in enumerate(solutions) if solution.kind == EndKind.MAXIMUM]
        commonest = sorted(maxima[1:], key=lambda n: -solutions[n].share - of_plane[n])
        return sorted([*maxima[:1], *commonest[: MOST_LISTED - 1]])

    def solutions_of(self, ends: Ends) -> Integers:
        """Which solution each of some other runs on these data reached; -1 for none of these."""
        family, solutions = self.ends.family, self.survey.solutions
        theta, reached = ordered(family, ends.theta), np.full(len(ends.stop_code), -1)
        nearest = np.full(len(reached), _NEAR_ON_STAND_IN if self.condensed else _NEAR)
        for n in [n for n, solution in enumerate(solutions) if solution.kind == EndKind.MAXIMUM]:
            apart = distance(family, theta, solutions[n].theta[..., None])
            reached[(reached < 0) & (np.abs(ends.log_likelihood - solutions[n].log_likelihood) < _LEVEL)] = n
            reached[apart < nearest], nearest = n, np.minimum(apart, nearest)
        index = {solution.kind: n for n, solution in enumerate(solutions)}

        def level_with(kind: EndKind) -> Flags:
            known = np.unique(self.ends.log_likelihood[self.survey.reached == index.get(kind, -1)].round(5))
            return (np.abs(ends.log_likelihood[:, None] - known[-50:]) <= SAME_LOG_LIKELIHOOD).any(axis=1)

        for kind, members in (  # each overrules those before it
            (EndKind.SADDLE, level_with(EndKind.SADDLE) & (reached < 0)),
            (EndKind.SPIKE, level_with(EndKind.SPIKE) & (reached < 0)),
            (EndKind.EQUAL, has_twins(family, theta)),
            (EndKind.UNUSED, unused(family, theta).any(axis=0)),
            (EndKind.UNIDENTIFIABLE, level_with(EndKind.UNIDENTIFIABLE)),
            (EndKind.LIMIT, ends.stop_code == LIMIT),
            (EndKind.COLLAPSED, ends.stop_code == COLLAPSED),
        ):
            reached[members] = index.get(kind, -1)
        return reached

    def identity(self, index: int) -> tuple[str, float, int]:
        """By which `solution_like` finds a solution again, although a finer map may have added others."""
        solution = self.survey.solutions[index]
        return solution.kind, float(np.nan_to_num(solution.log_likelihood)), index

    def solution_like(self, kind: str, log_likelihood: float, index: int) -> Solution | None:
        def unlikeness(n: int) -> tuple[float, int]:
            return round(abs(self.identity(n)[1] - log_likelihood), 4), abs(n - index)

        solutions = self.survey.solutions
        alike = [n for n, solution in enumerate(solutions) if solution.kind == kind]
        return solutions[min(alike, key=unlikeness)] if alike else None

    def way_to(self, solution: Solution) -> Floats:
        """A start that ends at the solution under the names in which it is listed."""
        start, end = self.starts[..., solution.start], self.ends.theta[..., solution.start]
        if solution.kind != EndKind.MAXIMUM:
            return start
        named = ordered(self.ends.family, end[..., None])
        return start[:, np.abs(named - end[:, None]).max(axis=0).argmin(axis=1)]


def rough_map(family: Family, base: Floats, pair: Pair) -> StartMap | None:
    """A map rough enough to follow a slider, if there is one."""
    size = size_for(_WORK_UNDER_A_DRAG, effort(family.condensed()) * 15)
    return start_map(family, base, pair, size, work=2 * _WORK_UNDER_A_DRAG) if size > SIZES[1] else None


def overviews(
    family: Family, base: Floats, pair: Pair, progress: Progress = unwatched, hurried: bool = False
) -> Iterator[Overview]:
    """A first look at the map; then with a search and random starts; then with a finer map, if one fits.

    If `hurried`, a still rougher look comes before these.
    Only the last map's resolution depends on the clock, since underflow can treble an iteration's time.
    """
    short = family.condensed()
    for work in [_WORK_IN_A_HURRY] * hurried + [_WORK_FOR_A_FIRST_LOOK]:
        size = size_for(work, effort(short) * _GUESSED_ITERATIONS)
        cells = start_map(family, base, pair, size, part_of(progress, 0, 0.04), work)
        first = survey(cells.ends, part_of(progress, 0.04, 0.05), probing=False)
        yield Overview(cells, cells.starts, cells.ends, first, 0, short is not family, short is family)

    began = clock()
    best = _best_of_a_search(short, base, part_of(progress, 0.05, 0.15))
    count = int(np.clip(_WORK_FOR_RANDOM_STARTS / (150 * effort(short)), *_RANDOM_STARTS))
    starts = random_starts(short, base, count)
    random = run_merging(short, starts, progress=part_of(progress, 0.15, 0.35), work=_WORK_FOR_RANDOM_STARTS)

    def surveyed(cells: StartMap, progress: Progress) -> Overview:
        every, ends = zip((starts, random.ends), (cells.starts, cells.ends), *best, strict=True)
        joined = reduce(Ends.joined, ends)
        overview = Overview(
            cells,
            np.concatenate(every, axis=-1),
            joined,
            survey(joined, progress, count),
            count,
            short is not family,
        )
        return overview if short is family else _on_all_rows(family, overview, part_of(progress, 1, 1))

    refining = partial(_refined, family, base, pair)
    cells = refining(cells, _WORK_BETWEEN, np.inf, part_of(progress, 0.35, 0.45))
    timed = clock()
    overview = surveyed(cells, part_of(progress, 0.45, 0.5))
    seconds_left = _SECONDS - (clock() - began) - (clock() - timed)
    yield overview

    if seconds_left > 0:
        finest = refining(cells, _WORK_FOR_THE_FINEST, clock() + seconds_left, part_of(progress, 0.5, 0.95))
        if finest is not cells:
            yield surveyed(finest, part_of(progress, 0.95, 1))


def _best_of_a_search(family: Family, base: Floats, progress: Progress) -> list[tuple[Floats, Ends]]:
    """Its start and end, unless every start collapses."""
    iterations = _WORK_FOR_A_SEARCH / effort(family)
    with suppress(InputError):
        tries = int(np.clip(iterations / 25, 2, STARTS))
        theta = best_run(family, base, 2_000, progress, tries=tries, work=iterations * family.cost).theta
        return [(theta[..., :1], climb(family, theta[..., -1:], 5))]
    return []


def _refined(
    family: Family,
    base: Floats,
    pair: Pair,
    known: StartMap,
    work: float,
    deadline: float,
    progress: Progress,
) -> StartMap:
    """Ever finer maps while `work` lasts. One that it leaves far less finished than the last is dropped."""
    left = work
    while left > 0:
        side = max(len(known.x), len(known.y), SIZES[0])
        finer = [size for size in SIZES if size > side and known.work * (size / side) ** _GROWTH <= left]
        if known.cut_short and left > 1.5 * known.work:
            size = side
        elif finer and not known.cut_short:
            size = finer[-1] if known.work * (finer[-1] / side) ** 2 <= left / 4 else finer[0]
        else:
            break
        report = part_of(progress, 1 - left / work, 1)
        drawn = start_map(family, base, pair, size, report, left, deadline=deadline)
        left -= drawn.work
        if drawn.unfinished > known.unfinished + 0.1 * (size > side):
            break
        known = drawn
    return known


def _on_all_rows(family: Family, overview: Overview, progress: Progress) -> Overview:
    """The listed solutions' values and log-likelihoods on the data themselves, if that is affordable."""
    solutions = list(overview.survey.solutions)
    passes = _WORK_ON_ALL_ROWS / (effort(family) * max(len(overview.listed), 1))
    if passes < 4 or not overview.listed:
        return replace(overview, on_all_rows=False)
    starts = np.stack([solutions[n].theta for n in overview.listed], axis=-1)
    ends = squarem(family, starts, min(int(passes - 1) // 3, 50), 1e-7, progress)
    for i, n in enumerate(overview.listed):
        solutions[n] = replace(solutions[n], theta=ends.theta[..., i], log_likelihood=ends.log_likelihood[i])
    return replace(overview, survey=replace(overview.survey, solutions=solutions))


def random_runs(family: Family, base: Floats, seed: int, progress: Progress = unwatched) -> list[Sketch]:
    """Runs from starts that are random in everything, as the survey's are."""
    short = family.condensed()
    limit = int(
        np.clip(_WORK_FOR_RANDOM_RUNS / (RANDOM_RUNS * effort(short) + WORK_PER_ITERATION), 8, 20_000)
    )
    return sketch_each(short, random_starts(short, base, RANDOM_RUNS, seed), limit, progress)
