"""Q by its definition (9.9): a sum over every hidden sequence."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from threecoin.model.engine.sweep import posterior
from threecoin.model.explain.counting import log_joints
from threecoin.model.families.base import Family
from threecoin.model.observations import Floats, Integers

MAX_SEQUENCES = 100


@dataclass(frozen=True)
class Enumeration:
    """Every hidden sequence Z for the first few observations."""

    rows: Integers  # where each stands in the data. A row with a frequency holds several
    sequences: Integers  # (sequences, observations): the component behind each observation
    factors: Floats  # the same shape: that component's responsibility
    probability: Floats  # P(Z | Y, theta)
    complete: Floats  # log P(Y, Z | next theta)
    closed_form: float  # Q for the same observations, without listing any sequence

    @property
    def q(self) -> float:
        return float(self.probability @ self.complete)


def enumerate_hidden(family: Family, theta: Floats, improved: Floats, observations: int) -> Enumeration:
    counted_so_far = family.data.count.cumsum()
    rows = counted_so_far.searchsorted(np.arange(min(observations, counted_so_far[-1])), side="right")
    before, after = (
        np.concatenate([log_joints(family, parameters, slice(row, row + 1)) for row in rows])
        for parameters in (theta, improved)
    )
    if family.hard:  # only the likeliest sequence has any weight
        chosen = np.concatenate([posterior(family, theta, slice(row, row + 1))[0] for row in rows])
        before = np.where(chosen > 0, before, -np.inf)
    sequences = np.array(list(product(range(family.components), repeat=len(before))))
    each_row = np.arange(len(before))
    joint = before[each_row, sequences].sum(axis=1)
    probability = np.exp(joint - joint.max())
    responsibility = np.exp(before - np.logaddexp.reduce(before, axis=1, keepdims=True))
    closed_form = float((responsibility * after).sum())
    factors, complete = responsibility[each_row, sequences], after[each_row, sequences].sum(axis=1)
    return Enumeration(rows, sequences, factors, probability / probability.sum(), complete, closed_form)
