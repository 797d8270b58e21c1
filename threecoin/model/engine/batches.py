"""The EM algorithm: one loop for every family, run from many starts at once."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from threecoin.model.engine.blocks import BLOCK_ELEMENTS, BLOCK_ROWS, FEW_ROWS, Block
from threecoin.model.engine.stopping import COLLAPSED, CONVERGED, LIMIT, STOPS, converged
from threecoin.model.errors import InputError
from threecoin.model.families.base import IMPOSSIBLE, LOCATION, Family
from threecoin.model.observations import Floats, Integers

MAX_ITER = 20_000
_BUFFER = 1024  # NumPy copies broadcast operands shorter than its buffer, which is wasted work here

# Told the share of the work done. It may raise, to interrupt.
Progress = Callable[[float], None]
# Told each iteration's number, which starts are still running, their theta and their log-likelihood.
Watch = Callable[[int, Integers, Floats, Floats], None]

# Logs of zero and 0/0 are expected, and replaced where they arise.
quietly = np.errstate(divide="ignore", invalid="ignore", over="ignore", under="ignore")


def e_step(family: Family, theta: Floats, block: Block) -> tuple[Floats, Floats]:
    """Each component's responsibility for each row, and each row's log-likelihood.

    A responsibility is one component's joint probability divided by the sum of them all.
    """
    joint = family.log_joint(theta, block)
    largest = np.maximum.reduce(joint)
    joint -= largest  # so that the largest term is 1, and the sum cannot underflow
    np.exp(joint, out=joint)
    total = np.add.reduce(joint)
    largest += np.log(total)
    joint *= np.reciprocal(total, out=total)
    return joint, largest


def iterate(family: Family, theta: Floats, blocks: Iterator[Block] | list[Block]) -> tuple[Floats, Floats]:
    """One E-step and one M-step: the log-likelihood of `theta`, and the next theta."""
    log_likelihood: Any = 0.0
    summaries = []
    for block in blocks:
        responsibility, row_log_likelihood = e_step(family, theta, block)
        log_likelihood += block.total(row_log_likelihood, block.count)
        if block.count is not None:
            responsibility *= block.count
        summaries.append(family.summarise(responsibility, block))
    improved = family.m_step(summaries, theta)
    _keep_twins(theta, improved)
    if family.hold:
        improved[family.held] = theta[family.held]
    return log_likelihood, improved


@dataclass(frozen=True)
class Ends:
    """Where each of many starts ended."""

    family: Family
    theta: Floats
    log_likelihood: Floats
    iterations: Integers
    stop_code: Integers

    @property
    def final(self) -> Any:
        return self.family.unpack(self.theta)

    @property
    def stop(self) -> NDArray[Any]:
        return np.array(STOPS, dtype=object)[self.stop_code]


def unwatched(_: float) -> None:
    """The Progress of work that nobody is waiting on."""


def part_of(progress: Progress, begin: float, end: float) -> Progress:
    return lambda share: progress(begin + share * (end - begin))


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
    running = np.arange(total)
    theta = starts - family.origin
    before = theta
    np.setbufsize(_BUFFER)  # `quietly` restores it
    iterate_all = _Sweep(family)
    for iteration in range(max_iter + 1):
        done = 1 - len(running) / total * (1 - iteration / (max_iter + 1))
        log_likelihood, improved = iterate_all(theta, counts, progress, done)
        if iteration == 0:
            _refuse_impossible(family, starts, log_likelihood)
        if watch:
            watch(iteration, running, theta, log_likelihood)
        stop = _stops(family, before, theta, improved, iteration, max_iter)
        if stop is not None:
            stopped, going = np.flatnonzero(stop >= 0), np.flatnonzero(stop < 0)
            which = running[stopped]
            ends.theta[..., which] = theta.take(stopped, -1) + family.origin
            ends.log_likelihood[which], ends.stop_code[which] = log_likelihood[stopped], stop[stopped]
            ends.iterations[which] = iteration
            if len(going) == 0:
                break
            running, theta, improved = running[going], theta.take(going, -1), improved.take(going, -1)
            counts = None if counts is None else counts[going]
        before, theta = theta, improved
    return ends


def blocks_of(family: Family, counts: Floats | None = None) -> Iterator[Block]:
    count = family.count if counts is None else counts
    for first in range(0, family.rows, BLOCK_ROWS):
        rows = slice(first, first + BLOCK_ROWS)
        seen = None if count is None else np.asarray(count[..., rows], dtype=float)
        yield Block(family.columns(rows), seen, starts_last=family.rows <= FEW_ROWS)


@quietly
def log_likelihoods(family: Family, theta: Floats, progress: Progress = unwatched) -> Floats:
    """The log-likelihood at each of many thetas."""
    return _Sweep(family)(theta - family.origin, None, progress, 0.0)[0]


@quietly
def posterior(family: Family, theta: Floats, rows: slice = slice(None)) -> tuple[Floats, Floats]:
    """For one theta and the user's rows: responsibilities, (rows, K), and log-likelihoods, (rows,)."""
    responsibility, log_likelihood = e_step(family, theta[..., None], Block(family.input_columns(rows), None))
    return responsibility[:, 0].T, log_likelihood[0]


class _Sweep:
    """Runs `iterate` over any number of starts, a cache-sized batch at a time."""

    def __init__(self, family: Family) -> None:
        self.family = family
        self.batch = max(1, BLOCK_ELEMENTS // (family.components * min(family.rows, BLOCK_ROWS)))
        self.only_block = list(blocks_of(family)) if family.rows <= BLOCK_ROWS else None

    def __call__(
        self, theta: Floats, counts: Floats | None, progress: Progress, done: float
    ) -> tuple[Floats, Floats]:
        parts = []
        for first in range(0, theta.shape[-1], self.batch):
            progress(done)
            batch = slice(first, first + self.batch)
            if counts is None:
                blocks = self.only_block or blocks_of(self.family)
            else:
                blocks = blocks_of(self.family, counts[batch])
            parts.append(iterate(self.family, theta[..., batch], blocks))
        if len(parts) == 1:
            return parts[0]
        log_likelihood, improved = zip(*parts, strict=True)
        return np.concatenate(log_likelihood), np.concatenate(improved, axis=-1)


def _keep_twins(theta: Floats, improved: Floats) -> None:
    """Identical components stay identical in exact arithmetic. Do not let rounding part them."""
    location = theta[LOCATION]
    if np.count_nonzero(location[:, None] == location) == location.size:
        return
    for second in range(1, len(location)):
        for first in range(second):
            twins = (theta[LOCATION:, first] == theta[LOCATION:, second]).all(axis=0)
            twins &= (improved[0, first] > 0) & (improved[0, second] > 0)
            np.copyto(improved[LOCATION:, second], improved[LOCATION:, first], where=twins)


def _stops(
    family: Family, before: Floats, theta: Floats, improved: Floats, iteration: int, max_iter: int
) -> Integers | None:
    """Each start's stop code, or -1 to go on. None if all go on."""
    stop = np.full(theta.shape[-1], LIMIT) if iteration == max_iter else None
    if iteration == 0:
        return stop
    for code, reached in (
        (CONVERGED, converged(family, before, theta, improved)),
        (COLLAPSED, family.collapsed(theta)),
    ):
        if reached is not None and reached.any():
            stop = np.where(reached, code, -1 if stop is None else stop)
    return stop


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
