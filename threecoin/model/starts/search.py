"""The best of many seeded starts."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from threecoin.model.engine.batches import MAX_ITER
from threecoin.model.engine.progress import Progress, part_of, unwatched
from threecoin.model.engine.runs import Run, run_from
from threecoin.model.engine.squarem import Restraint, affordable_cycles, squarem, unrestrained
from threecoin.model.engine.stopping import COLLAPSED, Stop
from threecoin.model.engine.sweep import posterior
from threecoin.model.errors import InputError
from threecoin.model.families.base import Family
from threecoin.model.families.parameters import WEIGHT
from threecoin.model.observations import Floats
from threecoin.model.starts.redundant import has_twins, redundancy_can_be_best, unused
from threecoin.model.starts.seeding import search_starts
from threecoin.model.starts.spikes import Spike, has_spike, spike_in, worst_tolerated

STARTS = 100
_FINALISTS = 6
_REPLAY = 2_000  # iterations: a slower run is not worth repeating from its start
_WORK = 1.5e8  # array elements for each stage: about half a second


class Effort(NamedTuple):
    """The most cycles for every start, and for a finalist; and the gain at which a finalist has arrived."""

    screening: int
    final: int
    gain: float


class LocalMaximum(NamedTuple):
    theta: Floats
    log_likelihood: float
    start: int
    spike: bool


_THOROUGH = Effort(25, 300, 1e-9)


def tolerance(log_likelihood: float) -> float:
    """Log-likelihoods closer than this are a tie."""
    return 1e-6 + 1e-12 * abs(log_likelihood)


def local_maxima(
    family: Family,
    starts: Floats,
    effort: Effort,
    progress: Progress = unwatched,
    restrain: Restraint = unrestrained,
    work: float = _WORK,
) -> Iterator[LocalMaximum]:
    """Climb briefly from every start, then on from a few at a time, the most promising first.

    Each few come highest first. Collapses are left out, and spikes come last of all.
    """
    cycles = affordable_cycles(family, work, 4, effort.screening, starts.shape[-1])
    screened = squarem(family, starts, cycles, 1e-4, part_of(progress, 0, 0.6), restrain=restrain)
    cycles = affordable_cycles(family, work, 10, effort.final, _FINALISTS)
    queue = [i for i in _ranked(screened.log_likelihood) if screened.stop_code[i] != COLLAPSED]
    spikes: list[LocalMaximum] = []
    while queue:
        finalists: list[int] = []
        while queue and len(finalists) < _FINALISTS:
            start = queue.pop(0)
            theta, log_likelihood = screened.theta[..., start], float(screened.log_likelihood[start])
            if has_spike(family, theta):
                spikes.append(LocalMaximum(theta, log_likelihood, start, True))
            else:
                finalists.append(start)
        if not finalists:
            break
        report = part_of(progress, 0.6, 1)
        ends = squarem(family, screened.theta[..., finalists], cycles, effort.gain, report, restrain=restrain)
        for i in _ranked(ends.log_likelihood):
            if ends.stop_code[i] != COLLAPSED:
                theta = ends.theta[..., i]
                maximum = LocalMaximum(
                    theta, float(ends.log_likelihood[i]), finalists[i], has_spike(family, theta)
                )
                if maximum.spike:
                    spikes.append(maximum)
                else:
                    yield maximum
    yield from sorted(spikes, key=lambda maximum: -maximum.log_likelihood)


def _ranked(log_likelihoods: Floats) -> list[int]:
    """Highest first. Of those that tie for the top the earliest leads, whatever the rounding."""
    top = float(np.nan_to_num(log_likelihoods, nan=-np.inf).max())
    return np.argsort(-np.minimum(log_likelihoods, top - tolerance(top) / 10), kind="stable").tolist()


def best_run(
    family: Family,
    base: Floats | None = None,
    max_iter: int = MAX_ITER,
    progress: Progress = unwatched,
    *,
    seed: int = 0,
    polish: int | None = None,
    tries: int = STARTS,
    work: float = _WORK,
) -> Run:
    """A run of plain EM to the highest maximum that a search finds.

    A collapse never wins, and a spike only on short data where every maximum has one.
    Long data are searched in condensed form. The winner then goes on over all of them, for up to
    `polish` iterations. `work` is for each stage of the search.
    """
    short = family.condensed()
    starts = search_starts(
        family, base, 1 if family.components == 1 and not family.fills_blanks else tries, seed
    )
    report, spiked, tried = part_of(progress, 0.7, 1), list[Run](), list[float]()
    slight, tolerated = False, worst_tolerated(family)
    for found in local_maxima(short, starts, _THOROUGH, part_of(progress, 0, 0.7), work=work):
        if any(abs(found.log_likelihood - known) <= tolerance(known) for known in tried):
            continue
        tried.append(found.log_likelihood)
        spike = spike_in(short, found.theta)
        if spike == Spike.NONE or (spike <= tolerated and len(spiked) < _FINALISTS):
            if short is family:
                run = _run_to(family, found, starts[..., found.start], max_iter, report, work)
            else:
                run = _run_on(family, found.theta, max_iter if polish is None else polish, report, work)
            if run.stop == Stop.COLLAPSED or _is_stuck(family, run.theta[..., -1:]):
                continue
            if (spike := spike_in(short, run.theta[..., -1])) == Spike.NONE:
                return run
            spiked += [run] * (spike <= tolerated)
        slight |= spike == Spike.SLIGHT
    if spiked:
        return max(spiked, key=lambda run: run.log_likelihood[-1])
    if slight:  # the data hold no more components than one fewer
        fewer = best_run(
            family.like(components=family.components - 1),
            None,
            max_iter,
            report,
            seed=seed,
            tries=tries,
            work=work,
        )
        return _run_on(family, with_twin(fewer.theta[..., -1]), max_iter, report, work)
    raise _all_collapsed(family, starts[..., 0])


def _is_stuck(family: Family, end: Floats) -> bool:
    return not redundancy_can_be_best(family) and bool(has_twins(family, end)[0] or unused(family, end).any())


def with_twin(theta: Floats) -> Floats:
    """The same mixture with one more component: the heaviest is halved."""
    heaviest = int(theta[WEIGHT].argmax())
    more = np.concatenate([theta, theta[:, [heaviest]]], axis=1)
    more[WEIGHT, [heaviest, -1]] /= 2
    return more


def _run_to(
    family: Family, maximum: LocalMaximum, start: Floats, max_iter: int, progress: Progress, work: float
) -> Run:
    """From the maximum's own start, if plain EM soon gets there too."""
    limit = min(max_iter, _REPLAY, max(100, int(work / family.cost)))
    run = run_from(family, start, limit, progress)
    arrived = abs(run.log_likelihood[-1] - maximum.log_likelihood) <= tolerance(maximum.log_likelihood)
    if (arrived and run.stop == Stop.CONVERGED) or max_iter == 0:
        return run
    return _run_on(family, maximum.theta, max_iter, progress, work)


def _run_on(family: Family, theta: Floats, max_iter: int, progress: Progress, work: float) -> Run:
    """From beside a maximum. Surplus components would crawl for ever, so the work is bounded."""
    ends = squarem(family, theta[..., None], affordable_cycles(family, work, 15, 1_000), 0.0, progress)
    limit = min(max_iter, int(np.clip(work / 2 / family.cost, 50, 5 * _REPLAY)))
    return run_from(family, ends.theta[..., 0], limit, progress)


def _all_collapsed(family: Family, start: Floats) -> InputError:
    """Names the row that the plainest start collapses onto: the one that is then likeliest by far."""
    if family.components == 1 and family.fills_blanks:
        return InputError("single_collapsed")
    end = squarem(family.condensed(), start[..., None], _THOROUGH.final, 0.0).theta[..., 0]
    log_likelihoods = np.where(
        family.data.count > 0, np.nan_to_num(posterior(family, end)[1], nan=-np.inf), -np.inf
    )
    return InputError(
        "all_collapsed", k=family.components, row=family.data.row_number(int(log_likelihoods.argmax()))
    )
