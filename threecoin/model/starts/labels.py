"""The one place that decides which component is called what.

Swapping two components' names gives the same solution, unless a hold tells them apart.
"""

import numpy as np

from threecoin.model.em import e_step
from threecoin.model.engine.blocks import BLOCK_ELEMENTS, Block
from threecoin.model.engine.logs import quietly
from threecoin.model.families.base import Family
from threecoin.model.observations import Floats, Integers

_MOST_ROWS = 2_000
_TIE = 1e-5  # ten times the promise of convergence


def _swap_sets(family: Family, base: Floats) -> Integers:
    """For each component, the first one that it may swap with: one that holds the same values."""
    held = np.where(family.held, base, np.inf)
    return np.isclose(held[:, :, None], held[:, None], rtol=1e-12, atol=0).all(axis=0).argmax(axis=0)


def ordered(family: Family, theta: Floats) -> Floats:
    """Each start's components in rising order, as far as holds allow, so that mirror images coincide."""
    swap_sets, units, theta = _swap_sets(family, theta[..., 0]), family.units(theta), theta.copy()
    for swap_set in np.unique(swap_sets):
        members = np.flatnonzero(swap_sets == swap_set)
        part = theta[:, members]
        theta[:, members] = np.take_along_axis(part, _rising(part, units[:, members])[None], axis=1)
    return theta


def _rising(theta: Floats, units: Floats) -> Integers:
    """The order by the first location. Where two tie, as chances near 0 do, the next slot decides."""
    k = theta.shape[1]
    above = np.zeros((k, *theta.shape[1:]))
    for slot in np.roll(np.arange(len(theta)), -1):  # the weight comes last
        apart = (theta[slot, :, None] - theta[slot]) / np.minimum(units[slot, :, None], units[slot])
        above = np.where((above == 0) & (np.abs(apart) > _TIE), np.sign(apart), above)
        if np.count_nonzero(above) == above.size - theta[slot].size:
            break
    return np.lexsort([theta[1], above.sum(axis=1)], axis=0)


@quietly
def pairings(family: Family, theta: Floats, reference: Floats, free: bool = False) -> Integers:
    """(K, starts): which component of each theta plays the part of each one of `reference`.

    Two components correspond when they claim the same rows, which weighs all their parameters at once.
    If `free`, holds are ignored, as they must be for a simulation's truth.
    """
    short, k = family.condensed(), family.components
    sample = slice(None, None, -(-short.rows // _MOST_ROWS))
    rows = Block(short.columns(sample))
    count = np.ones(rows.table.shape[1]) if short.count is None else short.count[sample].astype(float)
    share = count / count.sum()

    def claims(of: Floats) -> Floats:
        mu = np.nan_to_num(e_step(short, of - short.origin, rows).mu)
        centred = (mu - (mu @ share)[..., None]) * np.sqrt(share)
        return centred / (np.linalg.norm(centred, axis=-1, keepdims=True) + 1e-9)

    swap_sets, theirs = _swap_sets(family, reference), claims(reference[..., None])[:, 0]
    # Where nothing decides, a component keeps its name.
    bias = 1e-6 * np.eye(k) - (0 if free else 10 * k * (swap_sets[:, None] != swap_sets))
    batch, found = max(1, BLOCK_ELEMENTS // (k * len(share))), []
    for first in range(0, theta.shape[-1], batch):
        found.append(np.tensordot(theirs, claims(theta[..., first : first + batch]), (1, 2)))
    return best_assignments(np.concatenate(found, axis=-1) + bias[..., None])


def best_assignments(scores: Floats) -> Integers:
    """(K, problems): the column for each row that maximises the total of `scores`, (K, K, problems).

    Dynamic programming over the sets of columns that the first rows take, for all problems at once.
    """
    k, problems = scores.shape[1:]
    totals, last = np.zeros((2**k, problems)), np.zeros((2**k, problems), dtype=np.int64)
    for taken in range(1, 2**k):
        columns = np.flatnonzero(taken >> np.arange(k) & 1)
        options = totals[taken - (1 << columns)] + scores[len(columns) - 1, columns]
        totals[taken], last[taken] = options.max(axis=0), columns[options.argmax(axis=0)]
    chosen, left = np.empty((k, problems), dtype=np.int64), np.full(problems, 2**k - 1)
    for row in reversed(range(k)):
        chosen[row] = last[left, np.arange(problems)]
        left = left - (1 << chosen[row])
    return chosen


def matched(family: Family, theta: Floats, reference: Floats) -> Floats:
    """Many thetas, each under the names of the one `reference`."""
    return np.take_along_axis(theta, pairings(family, theta, reference)[None], axis=1)
