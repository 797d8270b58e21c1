"""A stand-in for many observations."""

import numpy as np

from threecoin.model.condense.base import remembered
from threecoin.model.observations import MAX_COUNT, Tosses

_BANDS = 28  # of observations' lengths, by count and again by width
_MOST_TRIALS = 3_500


@remembered
def condense_tosses(data: Tosses) -> Tosses | None:
    """Observations of like length and like share of heads become one, repeated."""
    heads, tosses, count = data.tally
    if len(count) <= _MOST_TRIALS:
        return None
    # Bands must be narrow where most observations are, or their mixed lengths would pass for several coins.
    lengths = np.log(tosses)
    by_count = np.quantile(lengths, np.linspace(0, 1, _BANDS), weights=count, method="inverted_cdf")
    band = np.searchsorted(np.union1d(by_count, np.linspace(lengths.min(), lengths.max(), _BANDS)), lengths)
    # On this scale a share's error depends on the length alone.
    typical = np.bincount(band, lengths) / np.bincount(band).clip(1)
    steps = 20 * np.arcsin(np.sqrt(heads / tosses)) * np.exp(typical / 2)[band]
    while (
        len((found := np.unique(steps.astype(np.int64) * 2 * _BANDS + band, return_inverse=True))[0])
        > _MOST_TRIALS
    ):
        steps /= 1.3
    size, shares, errors = (
        np.bincount(found[1], count * column) for column in (1, heads / tosses, 1 / tosses)
    )
    length = (
        size / errors
    ).round()  # the harmonic mean, which keeps the shares as spread as chance makes them
    return Tosses((shares / size * length).round(), length, size.clip(0, MAX_COUNT))
