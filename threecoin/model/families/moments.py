"""The sums that a Gaussian's M-step needs, in one column or in many."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple, Self

import numpy as np

from threecoin.model.engine.blocks import Block
from threecoin.model.engine.sums import TINY, Sums
from threecoin.model.observations import Floats, Integers

_MOST_CANCELLED = 0.999


class Moments(Sums):
    """Σγ, Σγd and Σγddᵀ, for the rows' distances d from an anchor.

    Sums of x and xxᵀ would cancel away the spread of a tight group far from zero.
    """

    rounding = 1e-12

    def __init__(self, table: Floats, anchor: Floats) -> None:
        """`table` is in the order of `Products`. `anchor` is (D, K, starts), or (D, 1, 1) for all alike."""
        self.table, self.size, self.anchor = table, table[0], anchor

    @property
    def first(self) -> Floats:
        """Σγd, as (D, K, starts)."""
        return self.table[1 : 1 + len(self.anchor)]

    @property
    def second(self) -> Floats:
        """Σγddᵀ, as (D, D, K, starts)."""
        return self.table[1 + len(self.anchor) :].take(product_pairs(len(self.anchor))[2], axis=0)

    @classmethod
    def of(cls, gamma: Floats, rows: Block) -> Self:
        (centre, _, counted), d = rows.derived(products_of), len(rows.table)
        table = rows.totals(gamma, counted)
        first, squares = table[1 : 1 + d], table[1 + d : 1 + 2 * d]
        cancelled = first * (first / table[0]) > _MOST_CANCELLED * squares
        if not np.count_nonzero(cancelled):
            return cls(table, centre)
        # A component that is narrow for its distance from the centre takes its own mean as its anchor.
        narrow, anchor = cancelled.any(axis=0), np.broadcast_to(centre, first.shape).copy()
        table[:, narrow], anchor[:, narrow] = about_own_means(rows.weighed(gamma)[narrow], rows.table)
        return cls(table, anchor)

    @classmethod
    def merged(cls, parts: Sequence[Self]) -> Self:
        if len(parts) == 1:
            return parts[0]
        anchor, tables = parts[0].anchor, np.array([part.table for part in parts])
        if all(part.anchor is anchor for part in parts):
            return cls(tables.sum(axis=0), anchor)
        d, (i, j, _) = len(anchor), product_pairs(len(anchor))
        size, first, second = tables[:, :1], tables[:, 1 : 1 + d], tables[:, 1 + d :]
        anchors = np.array([np.broadcast_to(part.anchor, first.shape[1:]) for part in parts])
        common = (size * anchors + first).sum(axis=0) / np.maximum(size.sum(axis=0), TINY)
        shift = anchors - common
        moved = first + size * shift
        second = second + shift[:, i] * first[:, j] + moved[:, i] * shift[:, j]
        return cls(np.concatenate([size, moved, second], axis=1).sum(axis=0), common)


def about_own_means(weights: Floats, points: Floats) -> tuple[Floats, Floats]:
    """The table and the anchors of n components, from weights of (n, rows) and points of ([n,] D, rows)."""
    size, (i, j, _) = weights.sum(axis=1), product_pairs(points.shape[-2])
    means = np.matvec(points, weights) / np.maximum(size, TINY)[:, None]
    distances = points - means[..., None]
    second = (distances * weights[:, None]) @ distances.mT
    return np.concatenate([size[None], np.matvec(distances, weights).T, second[:, i, j].T]), means.T


class Products(NamedTuple):
    """Of each row: 1, its columns' distances from a centre, and their products as in `product_pairs`."""

    centre: Floats  # (D, 1, 1)
    table: Floats
    counted: Floats  # the same, times how often the row was seen


def products_of(rows: Block) -> Products:
    d, length = rows.table.shape
    centre = rows.table.mean(axis=1)[:, None, None] if rows.centre is None else rows.centre
    table = np.empty(((d + 1) * (d + 2) // 2, length))
    table[0] = 1
    distances = np.subtract(rows.table, centre[:, 0], out=table[1 : 1 + d])
    np.square(distances, out=table[1 + d : (end := 1 + 2 * d)])
    for i in range(1, d):
        np.multiply(distances[i - 1], distances[i:], out=table[end : (end := end + d - i)])
    return Products(centre, table, rows.counted(table))


@cache
def product_pairs(width: int) -> tuple[Integers, Integers, Integers]:
    """The two columns of each product, the squares first; and the product that each pair of columns gives."""
    first, second = (np.append(np.arange(width), upper) for upper in np.triu_indices(width, 1))
    which = np.empty((width, width), dtype=np.intp)
    which[first, second] = which[second, first] = np.arange(len(first))
    return first, second, which
