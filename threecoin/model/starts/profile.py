"""The profile of the log-likelihood over the plane: its maximum with two components' places kept."""

import numpy as np

from threecoin.model.engine.blocks import BLOCK_ELEMENTS, Block
from threecoin.model.engine.effort import SECOND
from threecoin.model.engine.logs import quietly
from threecoin.model.engine.progress import Progress, unwatched
from threecoin.model.engine.sweep import log_likelihoods
from threecoin.model.families.base import Family
from threecoin.model.families.parameters import WEIGHT
from threecoin.model.observations import Floats
from threecoin.model.starts.maps import Pair, plane, size_for

_HALVINGS = 32


def has_profile(family: Family) -> bool:
    """Whether only two weights are left to maximise over. In those the log-likelihood has one maximum.

    With more left free it has many, or none, and no picture of one of them would be the profile.
    """
    others = np.delete(family.held, [WEIGHT, family.location_slot], axis=0)
    return family.components == 2 and not family.hard and bool(others.all())


def profile(family: Family, base: Floats, pair: Pair, progress: Progress = unwatched) -> Floats | None:
    """(y, x), or None where the family has none."""
    if not has_profile(family):
        return None
    short = family.condensed()
    x, y, theta = plane(family, base, pair, size_for(SECOND, short.rows * _HALVINGS))
    if not family.held[WEIGHT].any():
        batch = max(1, BLOCK_ELEMENTS // short.rows)
        for first in range(0, theta.shape[-1], batch):
            progress(first / theta.shape[-1])
            some = theta[..., first : first + batch]
            weight = _best_weight(short, some)
            some[WEIGHT] = weight, 1 - weight
    return log_likelihoods(short, theta).reshape(len(y), len(x))


@quietly
def _best_weight(family: Family, theta: Floats) -> Floats:
    """Of the first component, by bisection: the slope Σ (f − g) / (πf + (1 − π)g) falls as π grows."""
    even = theta - family.origin
    even[WEIGHT] = 0.5
    joint = family.log_joint(even, Block(family.columns(slice(None))))
    f, g = np.exp(joint - joint.max(axis=0))
    count = np.ones(family.rows) if family.count is None else family.count
    weight, gap = np.full(len(f), 0.5), f - g
    for halving in range(2, _HALVINGS):
        weight += np.sign(gap / (g + weight[:, None] * gap) @ count) / 2**halving
    return weight
