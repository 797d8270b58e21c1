"""Fitting the logarithms of some columns, and giving the groups back in the data's own units."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from threecoin.model.errors import InputError
from threecoin.model.families.ellipsoids import joined, split
from threecoin.model.observations import Floats, Integers, Observations

Columns = tuple[int, ...]  # counted from 0

_WORTHWHILE = 10  # in BIC: "very strong" (Kass and Raftery 1995)
_FEWEST, _ITERATIONS = 5, 8
_GOLDEN = (5**0.5 - 1) / 2  # its multiples fill a step most evenly
_MOST_PARTS = 20_000  # rows, into which counted ones are spread


def _table(data: Any) -> Floats:
    return data.x.reshape(len(data), -1)


def columns_named(data: Observations, wanted: bool | Iterable[int | str]) -> Columns:
    """True stands for them all."""
    if isinstance(wanted, bool):
        return tuple(range(data.width * wanted))
    names, chosen = data.names or (), set[int]()
    for column in [wanted] if isinstance(wanted, int | str) or not isinstance(wanted, Iterable) else wanted:
        if column not in (*names, *range(data.width)):
            raise InputError("no_such_column", column=column, most=data.width - 1)
        chosen.add(names.index(column) if isinstance(column, str) else int(column))
    return tuple(sorted(chosen))


def check_positive(data: Observations, rows: Any, columns: Columns) -> None:
    cells = _table(data)[rows][:, columns]
    if len(bad := np.argwhere((cells <= 0) & (data.count[rows] > 0)[:, None])):
        row, column = bad[0]
        raise InputError("no_logarithm", row=data.row_number(rows[row]), value=cells[row, column])


def _like(data: Any, table: Floats, count: Integers) -> Any:
    return type(data)(table if data.x.ndim > 1 else table[:, 0], count, **data.description)


def unrounded(data: Observations, columns: Columns, steps: Floats) -> tuple[Observations, Integers]:
    """The data with each tie in `columns` spread over its step, and the row that each new row came from.

    On a logarithmic scale the steps between small values grow into gaps, which would pass for valleys.
    """
    parts = np.minimum(data.count, max(1, _MOST_PARTS // len(data)))
    rows = np.repeat(np.arange(len(data)), parts)
    part = np.arange(len(rows)) - np.repeat(parts.cumsum() - parts, parts)
    table, (each, left) = _table(data)[rows], np.divmod(data.count[rows], parts[rows])
    for column in columns:
        x = table[:, column]
        rank = np.argsort(np.argsort(x, kind="stable"))
        # Evenly in their logarithms, so that no step has a peak of its own.
        half = np.minimum(steps[column], x) / 2
        x[:] = (x - half) * ((x + half) / (x - half)) ** (rank * _GOLDEN % 1)
    return _like(data, table, each + (part < left)), rows


def logged(data: Observations, columns: Columns) -> Any:
    """The data with the logarithms of `columns`. A value that has none lands far below all the others."""
    if not columns:
        return data
    table = _table(data).copy()
    table[:, columns] = np.log(np.maximum(table[:, columns], 1e-300))
    return _like(data, table, data.count)


def in_own_units(theta: Floats, columns: Columns) -> Floats:
    """The weights, means and covariances of components that are normal in the logarithms of `columns`."""
    if not columns:
        return theta
    weights, means, covariances = (field.copy() for field in split(theta))
    logs, scale = list(columns), np.ones(means.shape)
    means[logs] = scale[logs] = np.exp(means[logs] + covariances[logs, logs] / 2)
    covariances[np.ix_(logs, logs)] = np.expm1(covariances[np.ix_(logs, logs)])
    return joined(weights, means, covariances * scale[:, None] * scale)


def helpful(data: Observations, claims: Floats) -> Columns:
    """The columns in which the groups, which `claims` the (rows, groups), are clearly nearer lognormal."""
    chosen = []
    for column, cells in enumerate(_table(data).T):
        seen = ~np.isnan(cells) & (data.count > 0)
        if seen.any() and cells[seen].min() > 0:
            chosen += [column] * (_gain(cells[seen], data.count[seen], claims[seen]) > _WORTHWHILE)
    return tuple(chosen)


def _gain(x: Floats, count: Integers, claims: Floats) -> float:
    """In BIC, from a few iterations of EM on this column's logarithms. The other columns keep their say."""

    def log_densities(y: Floats, claims: Floats) -> Floats:
        weights = claims * count[:, None] + 1e-300
        weights /= weights.sum(axis=0)
        squares = (y[:, None] - y @ weights) ** 2
        variances = np.maximum((squares * weights).sum(axis=0), 1e-6 * y.var() + 1e-300)
        return -(squares / variances + np.log(variances)) / 2

    # A group of one or two rows, or of one value, says nothing of shapes.
    means = x @ (claims * count[:, None]) / (count @ claims + 1e-300)
    telling = (count @ claims > _FEWEST) & ((np.abs(x[:, None] - means) * claims).max(axis=0) > 1e-6 * means)
    plain, logs, moved = log_densities(x, claims), np.log(x), claims
    for _ in range(_ITERATIONS):
        joint = np.log(claims + 1e-300) + (log_densities(logs, moved) - logs[:, None] - plain) * telling
        gains = np.logaddexp.reduce(joint, axis=1)
        moved = np.exp(joint - gains[:, None])
    return float(2 * count @ gains)
