"""Q by its definition (9.9): a sum over every hidden sequence."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from threecoin.model.explain.counting import log_joints
from threecoin.model.families.base import Family
from threecoin.model.observations import Floats, Integers

MAX_SEQUENCES = 100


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
