"""One pass over the data for any number of starts, a cache-sized batch at a time."""

from collections.abc import Iterable, Iterator

import numpy as np

from threecoin.model.em import e_step, iterate
from threecoin.model.engine.blocks import BLOCK_ELEMENTS, BLOCK_ROWS, FEW_ROWS, Block
from threecoin.model.engine.logs import quietly
from threecoin.model.engine.progress import Progress, unwatched
from threecoin.model.engine.repair import repaired
from threecoin.model.families.base import Family
from threecoin.model.observations import Floats, Integers

_BLOCK_NUMBERS = 130_000  # rows of many numbers go in shorter blocks, which more starts can share
# Longer data are cut into blocks afresh, so that a fit needs no memory for them.
_MOST_ROWS_KEPT, _MOST_NUMBERS_KEPT = 200_000, 2_000_000


def _evenly(total: int, most: int) -> int:
    """The length of the fewest equal parts of `total` that are no longer than `most`."""
    return -(-total // -(-total // most))


def _block_rows(family: Family) -> int:
    return _evenly(family.rows, min(BLOCK_ROWS, _BLOCK_NUMBERS // family.breadth))


def blocks_of(family: Family, counts: Floats | None = None) -> Iterator[Block]:
    count = family.count if counts is None else counts
    starts_last = family.rows <= FEW_ROWS and family.data.width == 1
    length = _block_rows(family)
    for first in range(0, family.rows, length):
        rows = slice(first, first + length)
        seen = None if count is None else np.asarray(count[..., rows], dtype=float)
        yield Block(family.columns(rows), seen, starts_last, family.middle)


class Sweep:
    """Its thetas are measured from the family's origin. `counts`, (starts, rows), gives each a resample."""

    def __init__(self, family: Family, progress: Progress = unwatched) -> None:
        self.family, self.progress, self.done = family, progress, 0.0
        self._batch = max(1, BLOCK_ELEMENTS // (family.components * _block_rows(family) * family.effort))
        short = family.rows <= min(_MOST_ROWS_KEPT, _MOST_NUMBERS_KEPT / family.breadth)
        self._kept = list(blocks_of(family)) if short else None

    def _batches(self, theta: Floats, counts: Floats | None) -> Iterator[tuple[Floats, Iterable[Block]]]:
        length = _evenly(theta.shape[-1] or 1, self._batch)
        for first in range(0, theta.shape[-1], length):
            self.progress(self.done)
            batch = slice(first, first + length)
            if counts is None:
                yield theta[..., batch], self._kept or blocks_of(self.family)
            else:
                yield theta[..., batch], blocks_of(self.family, counts[batch])

    def step(
        self, theta: Floats, counts: Floats | None = None, measure: bool = False
    ) -> tuple[Floats, Floats]:
        """The next theta and, if asked to `measure`, the log-likelihood of this one."""
        if self._kept and counts is None and theta.shape[-1] <= self._batch:
            self.progress(self.done)
            improved, log_likelihood = iterate(self.family, theta, self._kept, measure)
        else:
            parts = [iterate(self.family, *batch, measure) for batch in self._batches(theta, counts)]
            improved, log_likelihood = (np.concatenate(part, axis=-1) for part in zip(*parts, strict=True))
        return repaired(self.family, theta, improved), log_likelihood

    def log_likelihoods(self, theta: Floats, counts: Floats | None = None) -> Floats:
        """The log-likelihoods alone."""
        return np.concatenate(
            [
                np.sum([rows.total(e_step(self.family, batch, rows).log_likelihood) for rows in blocks], 0)
                for batch, blocks in self._batches(theta, counts)
            ]
        )


@quietly
def log_likelihoods(family: Family, theta: Floats, progress: Progress = unwatched) -> Floats:
    """The log-likelihood at each of many thetas."""
    return Sweep(family, progress).log_likelihoods(theta - family.origin)


@quietly
def next_theta(family: Family, theta: Floats) -> Floats:
    """One iteration from one theta."""
    return (Sweep(family).step(theta[..., None] - family.origin)[0] + family.origin)[..., 0]


@quietly
def posterior(family: Family, theta: Floats, rows: slice = slice(None)) -> tuple[Floats, Floats]:
    """For one theta and the user's rows: responsibilities, (rows, K), and log-likelihoods, (rows,)."""
    chosen, length = range(len(family.data))[rows], _BLOCK_NUMBERS // family.breadth
    mu, log_likelihood = np.empty((theta.shape[1], len(chosen))), np.empty(len(chosen))
    for first in range(0, len(chosen), length):
        part = slice(first, first + length)
        some = chosen[part]
        block = Block(
            family.input_columns(slice(some.start, None if some.stop < 0 else some.stop, some.step))
        )
        found = e_step(family, theta[..., None], block)
        mu[:, part], log_likelihood[part] = found.mu[:, 0], found.log_likelihood[0]
    return mu.T, log_likelihood


def likeliest(family: Family, theta: Floats) -> tuple[Integers, Floats]:
    """For one theta and the user's rows: each row's most likely component, and its responsibility."""
    best, share = np.empty(len(family.data), np.int64), np.empty(len(family.data))
    for first in range(0, len(best), BLOCK_ROWS):
        rows = slice(first, first + BLOCK_ROWS)
        mu = np.nan_to_num(posterior(family, theta, rows)[0])
        best[rows], share[rows] = mu.argmax(axis=1), mu.max(axis=1)
    return best, share


@quietly
def responsibilities(family: Family, theta: Floats, columns: Floats) -> Floats:
    """(rows, K) for any rows, given as (columns, rows). One that no component can give is shared evenly."""
    return np.nan_to_num(e_step(family, theta[..., None], Block(columns)).mu[:, 0].T, nan=1 / theta.shape[1])
