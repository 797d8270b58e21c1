"""Parts of the data, of any kind: the rows that are kept, and random samples of long data."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from threecoin.model.families.base import Family
from threecoin.model.observations import Integers, Observations

_SEARCHED = 30_000  # numbers


def part(data: Observations, rows: NDArray[Any], count: Integers | None = None) -> Any:
    """The `rows`, given as indices or flags, with their own counts or with `count`."""
    columns = {name: getattr(data, name)[rows] for name in data.column_names}
    kind: Any = type(data)
    some = kind(**columns, count=data.count[rows] if count is None else count)
    some.names = data.names
    return some


def thinned(data: Observations, size: int, random: np.random.Generator) -> Observations:
    """About `size` of the observations, drawn without replacement; all, if there are no more."""
    if data.size <= size:
        return data
    count = random.binomial(data.count, size / data.size)
    return part(data, count > 0, count[count > 0])


def shortened(family: Family) -> Family:
    """The same model on data short enough to search and resample: condensed if they can be, else thinned."""
    short, most = family.condensed(), max(_SEARCHED // family.data.width, 2_000)
    if short.rows <= most:
        return short
    return family.like(thinned(family.data, most, np.random.default_rng(0)))
