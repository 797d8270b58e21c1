"""A few weighted rows that stand in for many, for searches and resampling."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from threecoin.model.observations import (
    BLANK,
    MAX_COUNT,
    Counts,
    Floats,
    Integers,
    Observations,
    Points,
    Responses,
    Tosses,
    Values,
)

SHORT = 1_000
_CUTS = 128
_BANDS = 28  # of trials' lengths, by count and again by width
_MOST_TRIALS = 3_500
_SAMPLE = 2_000
_MOST_UNSAMPLED = 2 * _SAMPLE + 100  # every pattern of twelve questions is kept

Data = TypeVar("Data", bound=Observations)


def _remembered(shorten: Callable[[Data], Data | None]) -> Callable[[Data], Data]:
    """Work each stand-in out once. Where `shorten` gives none, the data stand for themselves."""
    known: WeakKeyDictionary[Data, Data | None] = WeakKeyDictionary()

    @wraps(shorten)
    def stand_in(data: Data) -> Data:
        if data not in known:
            known[data] = shorten(data)
        return known[data] or data

    return stand_in


@_remembered
def condense(data: Values) -> Values | None:
    """Narrow bins, each keeping its count, mean and variance."""
    if len(data) <= SHORT:
        return None
    return Values(*data.tally) if len(data.tally[0]) <= SHORT else _binned(data)


@_remembered
def condense_tosses(data: Tosses) -> Tosses | None:
    """Trials of like length and like share of heads become one, repeated."""
    heads, tosses, count = data.tally
    if len(count) <= _MOST_TRIALS:
        return None
    # Bands must be narrow where most trials are, or their mixed lengths would pass for a mixture of coins.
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


@_remembered
def condense_counts(data: Counts) -> Counts | None:
    if data.exposure is not None:
        return _pooled_exposures(data) if len(data.pairs[0]) > _MOST_TRIALS else None
    if len(data.tally[0]) <= SHORT:
        return None
    binned = _binned(Values(*data.tally))
    return Counts(binned.x.round().clip(0, MAX_COUNT), binned.count)


def _pooled_exposures(data: Counts) -> Counts:
    """Rows of like count and like rate become one, repeated. Small counts are kept exactly."""
    x, t, count = data.pairs
    band = (8 * np.log1p(x)).astype(np.int64)
    # On this scale a rate's error is the same in every band.
    steps, bands = 10 * np.log((x + 0.5) / t) * np.exp(band / 16), band.max() + 1
    while (group := np.unique(steps // 1 * bands + band, return_inverse=True)[1]).max() >= _MOST_TRIALS:
        steps /= 1.3
    size, events, exposure = (np.bincount(group, count * column) for column in (1, x, t))
    typical = (events / size).round()
    exposure *= np.where(events > 0, typical / events.clip(1), 1 / size)  # which keeps the group's rate
    return Counts(typical, size.clip(0, MAX_COUNT), exposure.clip(t.min(), t.max()))


@_remembered
def condense_responses(data: Responses) -> Responses | None:
    patterns, count = data.tally
    if len(count) <= _MOST_UNSAMPLED:
        return None
    chosen, stands_for = weighted_sample(count, count, _SAMPLE)
    codes = patterns[:, chosen].T
    return Responses(np.where(codes == BLANK, np.nan, codes), stands_for, names=data.names)


@_remembered
def condense_points(data: Points) -> Points | None:
    """Half of the sample goes by distance from the mean, so that a small, far group is not lost."""
    if len(data) <= _MOST_UNSAMPLED:
        return None
    (mean, covariance), far = data.moments, np.zeros(len(data))
    for column, centre, variance in zip(data.x.T, mean, covariance.diagonal(), strict=True):
        far += (column - centre) ** 2 / variance
    order = np.argsort(far)
    count = data.count[order].astype(float)
    chosen, stands_for = weighted_sample(count, count * (1 + far[order] / data.width), _SAMPLE)
    return Points(data.x[order[chosen]], stands_for, names=data.names)


def weighted_sample(count: Floats, interest: Floats, size: int) -> tuple[Integers, Floats]:
    """Up to `size` rows, at even steps of `interest`, and how many observations each stands for."""
    step = interest.sum() / size
    chosen = np.unique(np.searchsorted(interest.cumsum(), (np.arange(size) + 0.5) * step))
    so_far = (count[chosen] * np.maximum(step / interest[chosen], 1)).cumsum()
    stands_for = np.diff((so_far * (count.sum() / so_far[-1])).round(), prepend=0)
    return chosen[stands_for > 0], np.minimum(stands_for[stands_for > 0], MAX_COUNT)


def _binned(data: Values) -> Values:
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
    spread = np.sqrt(np.add.reduceat(count * (offset - np.repeat(shift, lengths)) ** 2, first) / size)
    # Two points, one each side of the mean, carry a bin's variance.
    below = np.where(lengths > 1, size // 2, 0)
    above = size - below
    ratio = np.sqrt(np.maximum(below, 1) / above)
    points = np.concatenate([x[first] + shift - spread / ratio, x[first] + shift + spread * ratio])
    counts = np.concatenate([below, above])
    return Values(points[counts > 0], counts[counts > 0])
