"""The quantities behind one iteration: its sums, the lower bound, and Q by enumeration."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from threecoin.model.engine.batches import (
    Progress,
    blocks_of,
    e_step,
    iterate,
    log_likelihoods,
    quietly,
    unwatched,
)
from threecoin.model.engine.blocks import Block
from threecoin.model.errors import InputError
from threecoin.model.families.base import IMPOSSIBLE, LOCATION, Family, log
from threecoin.model.observations import Floats, Integers

MAX_SEQUENCES = 100


@dataclass(frozen=True)
class Bound:
    """Along theta + t·(next theta − theta). The lower bound is q + entropy."""

    t: Floats
    log_likelihood: Floats
    q: Floats
    entropy: float

    @property
    def lower(self) -> Floats:
        return self.q + self.entropy

    def at(self, t: float) -> int:
        return int(np.abs(self.t - t).argmin())


@dataclass(frozen=True)
class Enumeration:
    """Every hidden sequence Z for the first few rows."""

    sequences: Integers  # (sequences, rows): the component behind each row
    probability: Floats  # P(Z | Y, theta)
    complete: Floats  # log P(Y, Z | next theta)
    closed_form: float  # Q for the same rows, without listing any sequence

    @property
    def q(self) -> float:
        return float(self.probability @ self.complete)


@quietly
def next_theta(family: Family, theta: Floats) -> Floats:
    return (iterate(family, theta[..., None] - family.origin, blocks_of(family))[1] + family.origin)[..., 0]


@quietly
def log_joints(family: Family, theta: Floats, rows: slice) -> Floats:
    """(rows, K): log P(component, observation) for the user's rows."""
    return family.log_joint(theta[..., None], Block(family.input_columns(rows), None))[:, 0].T


@quietly
def credited(family: Family, theta: Floats) -> Floats:
    """(1 + columns, K): the responsibilities summed over all rows, alone and times each data column."""
    sums = []
    for block in blocks_of(family):
        share = _shares(family, theta, block)
        sums.append([block.total(share, column)[:, 0] for column in (None, *block.columns)])
    totals = np.sum(sums, axis=0)
    totals[1] += np.broadcast_to(family.origin, (*theta.shape, 1))[LOCATION, :, 0] * totals[0]
    return totals


@quietly
def lower_bound(family: Family, theta: Floats, improved: Floats, progress: Progress = unwatched) -> Bound:
    t = np.arange(-8, 33) / 16
    line = theta[..., None] * (1 - t) + improved[..., None] * t
    line = np.where((theta == improved)[..., None], theta[..., None], line)
    inside = np.array([0 <= step <= 1 or _valid(family, line[..., i]) for i, step in enumerate(t)])
    t, line = t[inside], line[..., inside]
    q, entropy = np.zeros(len(t)), 0.0
    for block in blocks_of(family):
        progress(0)
        responsibility = e_step(family, theta[..., None] - family.origin, block)[0]
        share = responsibility if block.count is None else responsibility * block.count
        entropy -= float((share * log(responsibility)).sum())
        for i in range(len(t)):
            terms = share * family.log_joint(line[..., [i]] - family.origin, block)
            q[i] += terms.sum(where=share > 1e-300)
    heights = log_likelihoods(family, line, progress)
    # Where a responsibility is below rounding, the M-step can land exactly on an edge that it forbids.
    finite = ((q > IMPOSSIBLE / 1e100) & (heights > IMPOSSIBLE)) | (t == 0) | (t == 1)
    return Bound(t[finite], heights[finite], q[finite], entropy)


def enumerate_hidden(family: Family, theta: Floats, improved: Floats, rows: int) -> Enumeration:
    before, after = (log_joints(family, parameters, slice(rows)) for parameters in (theta, improved))
    sequences = np.array(list(product(range(family.components), repeat=len(before))))
    each_row = np.arange(len(before))
    joint = before[each_row, sequences].sum(axis=1)
    probability = np.exp(joint - joint.max())
    responsibility = np.exp(before - np.logaddexp.reduce(before, axis=1, keepdims=True))
    closed_form = float((responsibility * after).sum())
    return Enumeration(
        sequences, probability / probability.sum(), after[each_row, sequences].sum(1), closed_form
    )


@quietly
def count_visible(family: Family, hidden: Integers, theta: Floats) -> Floats:
    """The estimate by plain counting when each row's component is known: an M-step on 0s and 1s."""
    known = (hidden == np.arange(family.components)[:, None, None]).astype(float)
    free = type(family)(family.data, family.components, (), family.shared_variance)
    summary = free.summarise(known, Block(family.input_columns(slice(None)), None))
    return free.m_step([summary], theta[..., None])[..., 0]


def _shares(family: Family, theta: Floats, block: Block) -> Floats:
    responsibility = e_step(family, theta[..., None] - family.origin, block)[0]
    return responsibility if block.count is None else responsibility * block.count


def _valid(family: Family, theta: Floats) -> bool:
    try:
        family.pack(family.unpack(theta))
    except InputError:
        return False
    return True
