"""A stand-in for many values."""

import numpy as np

from threecoin.model.condense.base import SHORT, remembered
from threecoin.model.observations import Values

_CUTS = 128


@remembered
def condense_values(data: Values) -> Values | None:
    """Narrow bins, each keeping its count, mean and variance."""
    if len(data) <= SHORT:
        return None
    return Values(*data.tally) if len(data.tally[0]) <= SHORT else binned(data)


def binned(data: Values) -> Values:
    x, count = data.tally
    # Cuts at equal counts resolve dense stretches, at equal widths the tails, at wide gaps far groups.
    by_count = np.searchsorted(count.cumsum(), np.linspace(0, data.size, _CUTS, endpoint=False))
    by_width = np.searchsorted(x, np.linspace(data.low, data.high, _CUTS, endpoint=False))
    by_gap = np.argpartition(np.diff(x), -_CUTS // 4)[-_CUTS // 4 :] + 1
    first = np.unique(np.concatenate([by_count, by_width, by_gap]))
    lengths = np.diff(first, append=len(x))
    size = np.add.reduceat(count, first)
    offset = x - np.repeat(x[first], lengths)
    shift = np.add.reduceat(count * offset, first) / size
    deviation = np.sqrt(np.add.reduceat(count * (offset - np.repeat(shift, lengths)) ** 2, first) / size)
    # Two points, one each side of the mean, carry a bin's variance.
    below = np.where(lengths > 1, size // 2, 0)
    above = size - below
    ratio = np.sqrt(np.maximum(below, 1) / above)
    points = np.concatenate([x[first] + shift - deviation / ratio, x[first] + shift + deviation * ratio])
    counts = np.concatenate([below, above])
    return Values(points[counts > 0], counts[counts > 0])
