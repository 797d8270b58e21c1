"""A whole run of EM, kept so that any iteration can be looked at."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import ceil
from typing import Any

import numpy as np

from threecoin.model.engine.batches import MAX_ITER, WORK_PER_ITERATION, climb
from threecoin.model.engine.progress import Progress, unwatched
from threecoin.model.engine.stopping import STOPS, Stop
from threecoin.model.engine.sweep import posterior
from threecoin.model.families.base import Family
from threecoin.model.observations import Floats, Integers

_SKETCH_POINTS = 90
_WORK_PER_GLIMPSE = 4e6
_WORK_PER_RUN = 6e9  # array elements: about twenty seconds
_NUMBERS_PER_RUN = 25_000_000  # in its path: 200 MB


@dataclass(frozen=True, repr=False, eq=False)
class Run:
    family: Family
    theta: Floats  # (fields, K, iterations + 1)
    log_likelihood: Floats  # of each theta
    stop: Stop

    @property
    def iterations(self) -> int:
        return len(self.log_likelihood) - 1

    @property
    def path(self) -> "Path":
        """The parameters at each iteration; path[0] is the start."""
        return Path(self)

    @property
    def final(self) -> Any:
        return self.path[-1]

    def responsibilities(self, iteration: int = -1) -> Floats:
        """(rows, K): the chance that each row came from each component, under path[iteration]."""
        return posterior(self.family, self.theta[..., iteration])[0]

    def sketch(self) -> "Sketch":
        kept = landmarks(self.iterations, _SKETCH_POINTS)
        return Sketch(kept, self.theta[..., kept], self.log_likelihood[kept], self.stop)

    def __repr__(self) -> str:
        return (
            f"Run(final={self.final}, log_likelihood={self.log_likelihood[-1]:.6f}, "
            f"iterations={self.iterations}, stop={self.stop.value!r})"
        )


@dataclass(frozen=True)
class Sketch:
    """Enough of a run to draw it."""

    iterations: Integers
    theta: Floats
    log_likelihood: Floats
    stop: Stop


class Path(Sequence[Any]):
    def __init__(self, run: Run) -> None:
        self._run = run

    def __len__(self) -> int:
        return self._run.iterations + 1

    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):
            return [self[i] for i in range(len(self))[index]]
        return self._run.family.form.unpack(self._run.theta[..., index])


def run_each(
    family: Family, starts: Floats, max_iter: int = MAX_ITER, progress: Progress = unwatched
) -> list[Run]:
    """The whole run from each of a few starts."""
    stretches: list[tuple[Integers, list[Floats], list[Floats]]] = []

    def record(_: int, running: Integers, theta: Floats, log_likelihood: Floats) -> None:
        if not stretches or len(running) != len(stretches[-1][0]):
            stretches.append((running, [], []))
        stretches[-1][1].append(theta)
        stretches[-1][2].append(log_likelihood)

    ends = climb(family, starts, max_iter, progress, watch=record)
    paths: list[list[Floats]] = [[] for _ in ends.iterations]
    each_log_likelihood: list[list[Floats]] = [[] for _ in ends.iterations]
    for running, thetas, log_likelihoods in stretches:
        theta, log_likelihood = np.array(thetas).T, np.array(log_likelihoods).T
        for index, start in enumerate(running):
            paths[start].append(theta[index].swapaxes(0, 1))
            each_log_likelihood[start].append(log_likelihood[index])
    runs = []
    for start, code in enumerate(ends.stop_code):
        path = np.concatenate(paths[start], axis=-1) + family.origin
        path[..., 0] = starts[..., start]  # exactly as given, whatever the origin rounded
        runs.append(Run(family, path, np.concatenate(each_log_likelihood[start]), STOPS[code]))
    return runs


def run_from(family: Family, start: Floats, max_iter: int = MAX_ITER, progress: Progress = unwatched) -> Run:
    return run_each(family, start[..., None], max_iter, progress)[0]


def glimpse_of(family: Family, start: Floats, work: float = _WORK_PER_GLIMPSE) -> Run:
    """As much of a run as takes a few hundredths of a second, on a short stand-in for long data."""
    short = family.condensed()
    return run_from(short, start, ceil(work / (short.cost + WORK_PER_ITERATION)))


def sketch_each(
    family: Family, starts: Floats, max_iter: int, progress: Progress = unwatched
) -> list[Sketch]:
    """The runs from many starts, each kept only at its landmarks and its end."""
    kept = set(landmarks(max_iter, _SKETCH_POINTS).tolist())
    points: list[list[tuple[int, Floats, float]]] = [[] for _ in range(starts.shape[-1])]

    def record(iteration: int, running: Integers, theta: Floats, log_likelihood: Floats) -> None:
        if iteration in kept:
            theta = theta + family.origin
            for index, start in enumerate(running):
                points[start].append((iteration, theta[..., index], log_likelihood[index]))

    ends = climb(family, starts, max_iter, progress, watch=record)
    sketches = []
    for start, path in enumerate(points):
        path.append((ends.iterations[start], ends.theta[..., start], ends.log_likelihood[start]))
        iterations, thetas, log_likelihoods = zip(*path, strict=True)
        stop = STOPS[ends.stop_code[start]]
        theta = np.stack(thetas, axis=-1)
        sketches.append(Sketch(np.array(iterations), theta, np.array(log_likelihoods), stop))
    return sketches


def affordable_iterations(family: Family, starts: int = 1) -> int:
    """The iteration limit for work that one click starts: lower than MAX_ITER on long or wide data."""
    most = min(MAX_ITER, _NUMBERS_PER_RUN // family.held.size)
    return int(np.clip(_WORK_PER_RUN / (starts * family.cost), 100, most))


@lru_cache(maxsize=256)
def landmarks(last: int, most: int) -> Integers:
    """Up to `most` iterations from 0 to `last`: every early one, then ever further apart."""
    if last < most:
        return np.arange(last + 1)
    return np.unique(np.geomspace(1, last + 1, most).round().astype(int) - 1)
