"""A spike is a narrow component on a few values that happen to lie close. It is a maximum, but no group."""

import numpy as np

from threecoin.model.engine.blocks import Block
from threecoin.model.engine.logs import log, quietly
from threecoin.model.engine.squarem import squarem
from threecoin.model.families.base import Family
from threecoin.model.families.parameters import WEIGHT
from threecoin.model.observations import Floats

_NARROW, _VERY_NARROW = 1 / 4, 1 / 8  # of the widest component's width
_FEW = 3.5  # more values than columns
_FAR = 50  # in log density: ten standard deviations
_BEYOND_CHANCE = 5  # in log-likelihood, on top of what BIC charges for a component
_MOST_ROWS = 20_000


@quietly
def has_spike(family: Family, theta: Floats) -> bool:
    """Whether the one `theta` has a spike.

    A narrow component is none if it lies far from all the others, or if it holds more values than chance
    would have put so close.
    """
    k, n = family.components, family.data.size
    if k == 1 or not family.unbounded or family.shared_variance:
        return False
    sample = slice(None, None, -(-family.rows // _MOST_ROWS))
    joint = family.log_joint(theta[..., None] - family.origin, Block(family.columns(sample)))[:, 0]
    count = np.ones(joint.shape[1]) if family.count is None else family.count[sample]
    claimed = np.exp(joint - np.logaddexp.reduce(joint)) * count * (n / count.sum())
    size, density = claimed.sum(axis=1), joint - log(theta[WEIGHT])[:, None]
    # The mean log density of a component's own rows is minus the log of its width, in any dimension.
    height, used = (claimed * density).sum(axis=1) / size, size > 0.5
    width, few = np.exp(height.min(where=used, initial=np.inf) - height), size < family.data.width + _FEW
    suspects = np.flatnonzero(used & ~family.held[-1] & (width < np.where(few, _NARROW, _VERY_NARROW)))
    for one in suspects[np.argsort(size[suspects])]:
        others = used & (np.arange(k) != one)
        if (height[others] - density[others] @ claimed[one] / size[one]).min() > _FAR:
            continue
        if few[one] or not _earns_its_place(family, theta, one):
            return True
    return False


def _earns_its_place(family: Family, theta: Floats, one: int) -> bool:
    """Whether the others fit clearly worse without component `one`, once they have closed the gap."""
    both = np.stack([theta, theta], axis=-1)
    both[WEIGHT, one, 1] = 0
    both[WEIGHT] /= both[WEIGHT].sum(axis=0)
    kept, without = squarem(family, both, 2, 0.0).log_likelihood
    charge = family.free_parameters / family.components / 2 * np.log(family.data.size)
    return bool(kept - without > charge + _BEYOND_CHANCE)
