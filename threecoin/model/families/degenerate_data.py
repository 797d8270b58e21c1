"""Whether data are spread enough for Gaussians, whose likelihood has no maximum otherwise."""

import numpy as np

from threecoin.model.engine.blocks import BLOCK_ROWS
from threecoin.model.errors import InputError
from threecoin.model.observations import MAX_MAGNITUDE, Floats, Integers, Points, Values

_SUSPECT = 1e-10  # the correlations cannot tell a smaller variance from none


def check_values(data: Values, components: int) -> None:
    if data.low == data.high:
        raise InputError("constant", value=data.low)
    if data.high - data.low < 1 / MAX_MAGNITUDE:
        raise InputError("too_narrow", limit=1 / MAX_MAGNITUDE)
    _check_distinct(_distinct_up_to(data, components + 1), components)


def check_points(data: Points, components: int) -> None:
    if not (seen := data.together.diagonal()).all():
        raise InputError("blank_column", column=data.column_name(int(seen.argmin())))
    narrowest = int((data.high - data.low).argmin())
    low, high, column = data.low[narrowest], data.high[narrowest], data.column_name(narrowest)
    if low == high:
        raise InputError("constant_column", column=column, value=low)
    if high - low < 1 / MAX_MAGNITUDE:
        raise InputError("column_too_narrow", column=column, limit=1 / MAX_MAGNITUDE)
    distinct = _distinct_up_to(data, max(data.width, components) + 1)
    if distinct <= data.width:
        raise InputError("too_few_points", distinct=distinct, width=data.width, needed=data.width + 1)
    _check_independent(data)
    _check_distinct(distinct, components)


def rounding_of(data: Points) -> Floats:
    """The last digit of each column."""
    return np.spacing(np.maximum(np.abs(data.low), np.abs(data.high)))


def _check_distinct(distinct: int, components: int) -> None:
    if distinct <= components:
        raise InputError("too_few_distinct", distinct=distinct, k=components, needed=components + 1)


def _distinct_up_to(data: Values | Points, enough: int) -> int:
    """How many different rows there are. It stops counting once there are `enough`."""
    distinct: set[tuple[float, ...]] = set()
    first, length = 0, 16
    while len(distinct) < enough and first < len(data):
        rows = slice(first, first + length)
        x = data.x[rows][data.count[rows] > 0].reshape(-1, data.width)
        x = np.where(np.isnan(x), np.inf, x)  # a blank is then equal to a blank
        for known in distinct:
            x = x[(x != known).any(axis=1)]
        distinct.update(map(tuple, x.tolist()))
        first, length = first + length, BLOCK_ROWS
    return len(distinct)


def _check_independent(data: Points) -> None:
    """Refuse a column that follows from the others, such as their total."""
    x, covariance = data.x, data.moments[1]
    deviations = np.sqrt(covariance.diagonal())
    last_digit = 1e-15 + float((rounding_of(data) / deviations).max())
    if data.incomplete:
        # The complete rows suggest which columns are tied. All the rows that have those must bear it out.
        tied = _tied(x[~data.blank.any(axis=1) & (data.count > 0)], deviations, last_digit)
        rows = x[~data.blank[:, tied].any(axis=1) & (data.count > 0)][:, tied]
        tied = tied[_tied(rows, deviations[tied], last_digit)] if len(tied) else tied
    elif np.linalg.eigvalsh(covariance / deviations / deviations[:, None])[0] > _SUSPECT + last_digit**2:
        return
    else:  # tight groups far apart look the same there. The points themselves have twice the digits
        tied = _tied(x[data.count > 0], deviations, last_digit)
    if len(tied):
        raise InputError("dependent_column", column=data.column_name(int(tied[-1])))


def _tied(x: Floats, deviations: Floats, last_digit: float) -> Integers:
    """The columns of an equation that every row satisfies, if the rows are enough to show one."""
    if len(x) > x.shape[1]:
        x = x - x[0]
        _, singular_values, directions = np.linalg.svd(
            np.linalg.qr((x - x.mean(axis=0)) / deviations, mode="r")
        )
        if singular_values[-1] / np.sqrt(len(x)) < 1e-13 + last_digit:
            return np.flatnonzero(np.abs(directions[-1]) > 1e-3)
    return np.zeros(0, dtype=np.int64)
