"""The terms and sums of one iteration, for checking it by hand."""

import numpy as np

from threecoin.model.em import e_step
from threecoin.model.engine.blocks import Block
from threecoin.model.engine.logs import quietly
from threecoin.model.engine.repair import keep_valid
from threecoin.model.engine.sweep import blocks_of
from threecoin.model.families.base import Family
from threecoin.model.observations import Floats, Integers

_MOST_REPEATS = 500


@quietly
def log_joints(family: Family, theta: Floats, rows: slice) -> Floats:
    """(rows, K): log P(observation, component) for the user's rows."""
    return family.log_joint(theta[..., None], Block(family.input_columns(rows)))[:, 0].T


@quietly
def credited(family: Family, theta: Floats) -> Floats:
    """(1 + columns, K): the responsibilities summed over all rows, alone and times each data column."""
    moved = theta[..., None] - family.origin
    sums = [rows.totals(e_step(family, moved, rows).mu, rows.plain) for rows in blocks_of(family)]
    totals = np.sum(sums, axis=0)[..., 0]
    # The loop measures each column from the origin of the slot that it estimates.
    origins = np.broadcast_to(family.origin, moved.shape)[1 : len(totals), :, 0]
    totals[1 : 1 + len(origins)] += origins * totals[0]
    return totals


@quietly
def count_visible(family: Family, hidden: Integers, theta: Floats) -> Floats:
    """The estimate by plain counting when each row's component is known: an M-step on 0s and 1s.

    Blank cells are still hidden, so with those it is repeated.
    """
    known = (hidden == np.arange(family.components)[:, None, None]).astype(float)
    free, theta = family.like(), theta[..., None]
    rows = Block(family.input_columns(slice(None)))
    for _ in range(_MOST_REPEATS if family.fills_blanks else 1):
        before, theta = theta, free.m_step(free.sums.of(known, free.completed(theta, rows)), theta)
        keep_valid(free, before, theta)
        if np.abs((theta - before) / free.units(theta)).max() < 1e-9:
            break
    return theta[..., 0]
