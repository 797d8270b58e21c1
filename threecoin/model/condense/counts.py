"""A stand-in for many counts."""

import numpy as np

from threecoin.model.condense.base import SHORT, remembered
from threecoin.model.condense.values import binned
from threecoin.model.observations import MAX_COUNT, Counts, Values

_MOST_PAIRS = 3_500  # of a count and its exposure


@remembered
def condense_counts(data: Counts) -> Counts | None:
    if data.exposure is not None:
        return _pooled_exposures(data) if len(data.pairs[0]) > _MOST_PAIRS else None
    if len(data.tally[0]) <= SHORT:
        return None
    bins = binned(Values(*data.tally))
    return Counts(bins.x.round().clip(0, MAX_COUNT), bins.count)


def _pooled_exposures(data: Counts) -> Counts:
    """Rows of like count and like rate become one, repeated. Small counts are kept exactly."""
    x, t, count = data.pairs
    band = (8 * np.log1p(x)).astype(np.int64)
    # On this scale a rate's error is the same in every band.
    steps, bands = 10 * np.log((x + 0.5) / t) * np.exp(band / 16), band.max() + 1
    while (group := np.unique(steps // 1 * bands + band, return_inverse=True)[1]).max() >= _MOST_PAIRS:
        steps /= 1.3
    size, events, exposure = (np.bincount(group, count * column) for column in (1, x, t))
    typical = (events / size).round()
    exposure *= np.where(events > 0, typical / events.clip(1), 1 / size)  # which keeps the group's rate
    return Counts(typical, size.clip(0, MAX_COUNT), exposure.clip(t.min(), t.max()))
