"""The responsibility-weighted sums that an M-step needs, taken block by block. Each is (K, starts)."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from threecoin.model.engine.blocks import Block, product_pairs, sums_of
from threecoin.model.observations import Floats

TINY = 1e-300  # a component with no more of the data than this is unused
_MOST_CANCELLED = 0.999


class Sums:
    """Σμ, and Σμy for each column y of the data."""

    rounding: float = 8 * np.finfo(float).eps  # the relative error that they leave in a parameter

    def __init__(self, table: Floats) -> None:
        self.table, self.size = table, table[0]

    @classmethod
    def of(cls, mu: Floats, rows: Block) -> Self:
        return cls(rows.totals(mu, rows.plain))

    @classmethod
    def merged(cls, parts: Sequence[Self]) -> Self:
        return parts[0] if len(parts) == 1 else cls(np.sum([part.table for part in parts], axis=0))

    @property
    def n(self) -> Floats:
        """The number of observations."""
        return self.size.sum(axis=0)

    @property
    def totals(self) -> Floats:
        return self.table[1:]


class Moments(Sums):
    """For one column y: Σγ, Σγd and Σγd² for the distances d from an anchor, and the anchor.

    Sums of y and y² would cancel away the spread of a tight group far from zero.
    """

    rounding = 1e-12

    @classmethod
    def of(cls, gamma: Floats, rows: Block) -> Self:
        centre, powers = rows.powers
        table = np.empty((4, len(gamma), gamma.shape[-1 if rows.starts_last else 1]))
        table[:3], table[3] = rows.totals(gamma, powers), centre
        size, first, second, anchor = table
        if (first * (first / size) > _MOST_CANCELLED * second).any():
            # Some component is narrow for its distance from the centre, so each takes its own anchor.
            anchor[:] = rows.totals(gamma, rows.plain)[1] / np.maximum(size, TINY)
            distance = rows.columns[0] - rows.spread(anchor)
            moment = gamma * distance
            first[:], second[:] = rows.total(moment), rows.total(moment * distance)
        return cls(table)

    @classmethod
    def merged(cls, parts: Sequence[Self]) -> Self:
        if len(parts) == 1:
            return parts[0]
        size, first, second, anchor = np.stack([part.table for part in parts], axis=-1)
        common = (size * anchor + first).sum(-1) / np.maximum(size.sum(-1), TINY)
        shift = anchor - common[..., None]
        moved = first + size * shift
        return cls(
            np.array([size.sum(-1), moved.sum(-1), (second + shift * (first + moved)).sum(-1), common])
        )

    @property
    def mean(self) -> Floats:
        """Σγy / Σγ."""
        return self.table[3] + self.table[1] / np.maximum(self.size, TINY)

    def squares_about(self, mu: Floats) -> Floats:
        """Σγ(y − μ)²."""
        size, first, second, anchor = self.table
        shift = first / np.maximum(size, TINY)
        return second - first * shift + size * (anchor + shift - mu) ** 2


class Scatters(Sums):
    """The same for D columns: Σγ, Σγd and Σγddᵀ, in the order of `Block.products`, about an anchor."""

    rounding = 1e-12

    def __init__(self, table: Floats, centre: Floats, anchor: Floats | None = None) -> None:
        """The anchor is the `centre`, (D,), unless each component has its own, (D, K, starts)."""
        self.table, self.size, self.centre, self._own_anchor = table, table[0], centre, anchor
        self.anchor = centre[:, None, None] if anchor is None else anchor

    @classmethod
    def of(cls, gamma: Floats, rows: Block) -> Self:
        if rows.count is not None:
            gamma = gamma * rows.count
        flat, d = gamma.reshape(-1, gamma.shape[-1]), len(rows.table)
        table, shape = sums_of(rows.products, flat), (-1, *gamma.shape[:-1])
        size, first, squares = table[0], table[1 : 1 + d], table[1 + d : 1 + 2 * d]
        cancelled = first * (first / size) > _MOST_CANCELLED * squares
        if not np.count_nonzero(cancelled):
            return cls(table.reshape(shape), rows.centre)
        # A component that is narrow for its distance from the centre takes its own anchor.
        narrow, anchor = cancelled.any(axis=0), np.repeat(rows.centre[:, None], len(flat), axis=1)
        anchor[:, narrow] += first[:, narrow] / size[narrow]
        distance = rows.table - anchor.T[narrow, :, None]
        moment, (i, j, _) = distance * flat[narrow, None], product_pairs(d)
        table[1:, narrow] = np.concatenate([moment.sum(axis=-1), (moment @ distance.mT)[:, i, j]], axis=1).T
        return cls(table.reshape(shape), rows.centre, anchor.reshape(shape))

    @classmethod
    def merged(cls, parts: Sequence[Self]) -> Self:
        if len(parts) == 1:
            return parts[0]
        centre, tables = parts[0].centre, np.array([part.table for part in parts])
        if all(part._own_anchor is None and part.centre is centre for part in parts):
            return cls(tables.sum(axis=0), centre)
        d, (i, j, _) = len(centre), product_pairs(len(centre))
        size, first, second = tables[:, :1], tables[:, 1 : 1 + d], tables[:, 1 + d :]
        anchors = np.array([np.broadcast_to(part.anchor, first.shape[1:]) for part in parts])
        common = (size * anchors + first).sum(axis=0) / np.maximum(size.sum(axis=0), TINY)
        shift = anchors - common
        moved = first + size * shift
        second = second + shift[:, i] * first[:, j] + moved[:, i] * shift[:, j]
        return cls(np.concatenate([size, moved, second], axis=1).sum(axis=0), centre, common)

    def moments(self, about: Floats | None = None) -> tuple[Floats, Floats]:
        """μ = Σγx / Σγ, unless it is given; and Σγ(x − μ)(x − μ)ᵀ / Σγ, as (D, D, K, starts)."""
        averages, d = self.table / np.maximum(self.size, TINY), len(self.centre)
        shift = averages[1 : 1 + d]
        covariance = averages[1 + d :].take(product_pairs(d)[2], axis=0) - shift[:, None] * shift
        if about is None:
            return self.anchor + shift, covariance
        gap = self.anchor + shift - about
        return about, covariance + gap[:, None] * gap
