"""The best of many seeded starts."""

import numpy as np

from threecoin.model.engine.batches import MAX_ITER, Ends, climb
from threecoin.model.engine.progress import Progress, part_of, unwatched
from threecoin.model.engine.runs import Run, affordable_iterations, run_each, run_from
from threecoin.model.engine.stopping import CONVERGED, LIMIT, Stop
from threecoin.model.errors import InputError
from threecoin.model.families.base import Family
from threecoin.model.observations import Floats
from threecoin.model.starts.seeding import search_starts

STARTS = 100
_SCREENING_ITERATIONS = 150
_FINALISTS = 4


def tolerance(log_likelihood: float) -> float:
    """Log-likelihoods closer than this are a tie."""
    return 1e-6 + 1e-12 * abs(log_likelihood)


def best_run(
    family: Family,
    base: Floats | None = None,
    max_iter: int = MAX_ITER,
    progress: Progress = unwatched,
    *,
    seed: int = 0,
    polish: int | None = None,
) -> Run:
    """Run many starts briefly, and the most promising to the end. A collapse never wins.

    Long data are searched in condensed form. The winner then goes on over all of them, for up to
    `polish` iterations.
    """
    short = family.condensed()
    starts = search_starts(family, base, 1 if family.components == 1 else STARTS, seed)
    screening = min(max_iter, _SCREENING_ITERATIONS, max(affordable_iterations(short) // 30, 10))
    screened = climb(short, starts, screening, part_of(progress, 0, 0.4))
    for finalists in _rounds(screened):
        runs = run_each(short, starts[..., finalists], max_iter, part_of(progress, 0.4, 0.8))
        for run in _best_first(runs):
            if short is not family:
                limit = max_iter if polish is None else polish
                run = run_from(family, run.theta[..., -1], limit, part_of(progress, 0.8, 1))
            if run.stop != Stop.COLLAPSED:
                return run
    raise InputError("all_collapsed", k=family.components)


def _rounds(screened: Ends) -> list[list[int]]:
    """The best finished start with the best unfinished ones; then reserves, should those collapse."""
    ranked = np.argsort(-screened.log_likelihood, kind="stable")
    finished = ranked[screened.stop_code[ranked] == CONVERGED]
    unfinished = ranked[screened.stop_code[ranked] == LIMIT].tolist()
    if len(finished):
        heights = screened.log_likelihood[finished]
        finished = finished[heights >= heights[0] - tolerance(heights[0])]
    queue = [*np.sort(finished)[:1].tolist(), *unfinished]
    first, reserves = queue[: _FINALISTS + 1], queue[_FINALISTS + 1 : 6 * _FINALISTS]
    return [group for group in (first, reserves) if group]


def _best_first(runs: list[Run]) -> list[Run]:
    """By log-likelihood; among ties, one that converged."""

    def merit(run: Run) -> float:
        height = float(run.log_likelihood[-1])
        return height + tolerance(height) * (run.stop == Stop.CONVERGED)

    return sorted((run for run in runs if run.stop != Stop.COLLAPSED), key=merit, reverse=True)
