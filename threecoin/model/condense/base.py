"""What the stand-ins for all kinds of data share."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from threecoin.model.observations import MAX_COUNT, Floats, Integers, Observations

SHORT = 1_000
SAMPLE = 2_000
MOST_UNSAMPLED = 2 * SAMPLE + 100  # every pattern of twelve questions is kept

Data = TypeVar("Data", bound=Observations)


def remembered(shorten: Callable[[Data], Data | None]) -> Callable[[Data], Data]:
    """Work each stand-in out once. Where `shorten` gives none, the data stand for themselves."""
    known: WeakKeyDictionary[Data, Data | None] = WeakKeyDictionary()

    @wraps(shorten)
    def stand_in(data: Data) -> Data:
        if data not in known:
            known[data] = shorten(data)
        return known[data] or data

    return stand_in


def weighted_sample(count: Floats, interest: Floats, size: int) -> tuple[Integers, Floats]:
    """Up to `size` rows, at even steps of `interest`, and how many observations each stands for."""
    step = interest.sum() / size
    chosen = np.unique(np.searchsorted(interest.cumsum(), (np.arange(size) + 0.5) * step))
    so_far = (count[chosen] * np.maximum(step / interest[chosen], 1)).cumsum()
    stands_for = np.diff((so_far * (count.sum() / so_far[-1])).round(), prepend=0)
    return chosen[stands_for > 0], np.minimum(stands_for[stands_for > 0], MAX_COUNT)
