"""Parts of the data, of any kind: the rows that are kept, and random samples of long data."""

from copy import copy
from typing import Any

import numpy as np
from numpy.typing import NDArray

from threecoin.model.engine.sweep import posterior
from threecoin.model.families.base import Family
from threecoin.model.observations import Floats, Integers, Observations


def part(data: Observations, rows: NDArray[Any], count: Integers | None = None) -> Any:
    """The `rows`, given as indices or flags, with their own counts or with `count`."""
    columns = {name: getattr(data, name)[rows] for name in data.column_names}
    kind: Any = type(data)
    return kind(**columns, count=data.count[rows] if count is None else count, **data.description)


def random_sample(data: Observations, size: int, random: np.random.Generator) -> Observations:
    """About `size` of the observations, drawn without replacement; all, if there are no more."""
    if data.size <= size:
        return data
    count = random.binomial(data.count, size / data.size)
    return part(data, count > 0, count[count > 0])


def on_rows(family: Family, data: Observations) -> Family:
    """The family with other rows, to be judged but not fitted. So even one row will do."""
    other = copy(family)
    other.data = data
    return other


def responsibilities_of(data: Observations, family: Family, theta: Floats) -> Floats:
    """(rows, K) for any rows. One that no component can give is shared evenly."""
    mu = np.nan_to_num(posterior(on_rows(family, data), theta)[0]) + 1e-300
    return mu / mu.sum(axis=1, keepdims=True)
