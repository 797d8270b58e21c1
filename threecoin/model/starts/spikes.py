"""A spike is a narrow component on a few values that happen to lie close. It is a maximum, but no group."""

from enum import IntEnum

import numpy as np

from threecoin.model.engine.blocks import Block
from threecoin.model.engine.logs import log, quietly
from threecoin.model.engine.squarem import squarem
from threecoin.model.engine.stopping import COLLAPSED
from threecoin.model.families.base import Family
from threecoin.model.families.parameters import WEIGHT
from threecoin.model.observations import Flags, Floats

_NARROW, _VERY_NARROW = 1 / 4, 1 / 8  # of the widest component's width
_FEW = 3.5  # more values than columns
_FAR = 50  # in log density: ten standard deviations
_BEYOND_CHANCE = 5  # in log-likelihood, on top of what BIC charges for a component
_MOST_ROWS = 20_000
_SIZEABLE = 0.1  # of the data
_SHORT = 20  # observations: among more, a tenth often lie close by chance
_SMALL = 50  # values: one outlier can set the width of a component that has fewer
_MOST_OUTLIERS = 3
_INFLATED = 3  # times as wide with its outliers as without


class Spike(IntEnum):
    """The worse, the higher."""

    NONE = 0
    SIZEABLE = 1  # a fair part of short data: the best fit where every maximum has a spike
    SLIGHT = 2
    DEGENERATE = 3  # too few values to have a width in every direction: all but a collapse


def has_spike(family: Family, theta: Floats) -> bool:
    """Whether the one `theta` has a narrow component that chance explains."""
    return _narrowest(family, theta)[1] < np.inf


def spike_in(family: Family, theta: Floats) -> Spike:
    """The worst spike of the one `theta`."""
    narrow, by_chance = _narrowest(family, theta)
    if narrow < family.data.width + 0.5:
        return Spike.DEGENERATE
    if by_chance == np.inf:
        return Spike.NONE
    n = family.data.size
    return Spike.SIZEABLE if n <= _SHORT and by_chance >= _SIZEABLE * n else Spike.SLIGHT


def worst_tolerated(family: Family) -> Spike:
    """In the best fit, where every maximum has a spike. Fixed values rule out a fit with fewer components."""
    return Spike.SLIGHT if family.hold else Spike.SIZEABLE


@quietly
def _narrowest(family: Family, theta: Floats) -> tuple[float, float]:
    """How many values the smallest narrow component holds, and the smallest spike. Infinite if there is none.

    A narrow component is no spike if it lies far from all the others, or if it holds more values than chance
    would have put so close.
    """
    k, n, columns = family.components, family.data.size, family.data.width
    if k == 1 or not can_collapse(family):
        return np.inf, np.inf
    sample = slice(None, None, -(-family.rows // _MOST_ROWS))
    moved = theta[..., None] - family.origin
    rows = family.completed(moved, Block(family.columns(sample)))
    joint = family.log_joint(moved, rows)[:, 0]
    count = np.ones(joint.shape[1]) if family.count is None else family.count[sample]
    claimed = np.exp(joint - np.logaddexp.reduce(joint)) * count * (n / count.sum())
    # With its blanks filled in, every row has a density in the same units.
    entropy = np.broadcast_to(rows.entropy, (k, 1, len(count)))[:, 0]
    size, density = claimed.sum(axis=1), joint - log(theta[WEIGHT])[:, None] - entropy
    # The mean log density of a component's own rows is minus the log of its width, in any dimension.
    log_width, used = -(claimed * density).sum(axis=1) / size, size > 0.5
    few = size < columns + _FEW

    def narrower_than(log_widths: Floats) -> Flags:
        widest = log_widths.max(where=used, initial=-np.inf)
        return used & (np.exp(log_width - widest) < np.where(few, _NARROW, _VERY_NARROW))

    suspects = narrower_than(log_width)
    smallest = float(size.min(where=suspects, initial=np.inf))
    if (suspects & (size > columns + 1.5)).any() and sample.step == 1:
        unseen = (claimed * entropy).sum(axis=1) / size
        plainly = narrower_than(
            _without_outliers(family, theta, claimed, density, log_width - unseen) + unseen
        )
        suspects &= plainly | (size <= columns + 1.5)
    for one in sorted(np.flatnonzero(suspects).tolist(), key=lambda one: size[one]):
        others = used & (np.arange(k) != one)
        if (-log_width[others] - density[others] @ claimed[one] / size[one]).min() > _FAR:
            continue
        if few[one] or not _earns_its_place(family, theta, one):
            return smallest, float(size[one])
    return smallest, np.inf


def can_collapse(family: Family) -> bool:
    """Whether a component is free to narrow on its own."""
    return family.unbounded and not family.shared_variance and not family.held[-1].all()


def _without_outliers(
    family: Family, theta: Floats, claimed: Floats, density: Floats, log_width: Floats
) -> Floats:
    """Each component's log width, less what a few outliers add. Beside those, any real group looks narrow."""
    size, trimmed, owners, counts = claimed.sum(axis=1), log_width.copy(), [], []
    for one in np.flatnonzero(size < _SMALL).tolist():
        order = np.argsort(density[one])
        passed = claimed[one, order].cumsum()
        for dropped in range(1, _MOST_OUTLIERS + 1):
            if size[one] - dropped >= max(family.data.width + 1.5, size[one] / 2):
                owners.append(one)
                counts.append(np.diff((passed - dropped).clip(0), prepend=0)[np.argsort(order)])
    if owners:
        alone, kept = theta[:, None, owners], np.array(counts)
        alone[WEIGHT] = 1
        ends = squarem(family.like(components=1), alone, 1, 0.0, counts=kept)
        narrowed = -ends.log_likelihood / kept.sum(axis=1)
        inflated = (ends.stop_code != COLLAPSED) & (log_width[owners] - narrowed > np.log(_INFLATED))
        np.minimum.at(trimmed, np.array(owners)[inflated], narrowed[inflated])
    return trimmed


def _earns_its_place(family: Family, theta: Floats, one: int) -> bool:
    """Whether the others fit clearly worse without component `one`, once they have closed the gap."""
    both = np.stack([theta, theta], axis=-1)
    both[WEIGHT, one, 1] = 0
    both[WEIGHT] /= both[WEIGHT].sum(axis=0)
    kept, without = squarem(family, both, 2, 0.0).log_likelihood
    charge = family.free_parameters / family.components / 2 * np.log(family.data.size)
    return bool(kept - without > charge + _BEYOND_CHANCE)
