"""The groups in some data, and every reason to doubt them."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from threecoin.model.engine.blocks import BLOCK_ROWS
from threecoin.model.engine.progress import Progress, unwatched
from threecoin.model.inference.candidates import Candidate
from threecoin.model.inference.checks.base import Pile
from threecoin.model.inference.doubts import Doubt, Evidence, doubts_about
from threecoin.model.inference.fit_check import CHECKED, Contest
from threecoin.model.inference.intervals import Groups, Intervals, intervals
from threecoin.model.inference.logarithms import Columns, helpful, logged
from threecoin.model.inference.new_rows import as_fitted
from threecoin.model.inference.samples import part, random_sample, responsibilities_of
from threecoin.model.inference.strays import FALSE_ALARM
from threecoin.model.observations import Floats, Integers, Observations


@dataclass(frozen=True, repr=False, eq=False)
class Finding:
    data: Observations  # all the rows
    model: Groups  # on the rows that are kept
    evidence: Evidence
    asked: int | None  # the number of groups, if it was not left to the data
    keeps_all: bool  # whether strays and piles were to be fitted too
    seed: int
    strays: Integers  # indices of rows
    piles: list[Pile]
    capped: bool  # whether piles were taken for the limits of a scale, which the group runs past
    bounds: Intervals | None = None

    @property
    def fit(self) -> Candidate:
        """The components, of which a group may have several."""
        return self.model.fit

    @property
    def candidates(self) -> list[Candidate]:
        return self.evidence.candidates

    @property
    def contest(self) -> Contest | None:
        return self.evidence.contest

    @property
    def components(self) -> int:
        """The number of groups."""
        return self.model.family.components

    @property
    def log_likelihood(self) -> float:
        return self.fit.log_likelihood

    @property
    def final(self) -> Any:
        return self._record(self.model.theta)

    @property
    def low(self) -> Any:
        return None if self.bounds is None else self._record(self.bounds.low)

    @property
    def high(self) -> Any:
        return None if self.bounds is None else self._record(self.bounds.high)

    def _record(self, theta: Floats) -> Any:
        return self.model.family.forms[0].unpack(theta)

    @cached_property
    def doubts(self) -> tuple[Doubt, ...]:
        """The gravest first. Empty if the finding can be defended."""
        return tuple(doubts_about(self.model, self.evidence))

    @property
    def groups(self) -> Integers:
        """Each row's most likely group, counted from 0; -1 for a row set aside."""
        return self._memberships[0]

    @property
    def probabilities(self) -> Floats:
        """The chance that each row is in that group; 0 for a row set aside."""
        return self._memberships[1]

    @cached_property
    def aside(self) -> Integers:
        return np.unique(np.concatenate([self.strays, *(pile.rows for pile in self.piles)]))

    @cached_property
    def kept(self) -> Any:
        """The rows that are not set aside."""
        return (
            part(self.data, np.delete(np.arange(len(self.data)), self.aside))
            if len(self.aside)
            else self.data
        )

    @cached_property
    def _memberships(self) -> tuple[Integers, Floats]:
        groups, chances = self._likeliest(self.data)
        groups[self.aside], chances[self.aside] = -1, 0
        return groups, chances

    def _claims(self, data: Observations) -> Floats:
        """(rows, groups)."""
        mu = responsibilities_of(logged(data, self.model.logarithms), self.fit.family, self.fit.theta)
        return np.minimum(mu @ np.eye(self.components)[self.model.labels], 1)

    def _likeliest(self, data: Observations) -> tuple[Integers, Floats]:
        groups, chances = np.empty(len(data), np.int64), np.empty(len(data))
        for first in range(0, len(data), 8 * BLOCK_ROWS):
            rows = np.arange(first, min(first + 8 * BLOCK_ROWS, len(data)))
            claims = self._claims(part(data, rows, np.ones(len(rows), np.int64)))
            groups[rows], chances[rows] = claims.argmax(axis=1), claims.max(axis=1)
        return groups, chances

    def classify(self, new_data: Observations) -> tuple[Integers, Floats]:
        """As `groups` and `probabilities`, for other rows. One that is unlike every group has -1 and 0.

        Columns are matched by name if both have names, and otherwise by their order.
        """
        data = as_fitted(new_data, self.data)
        groups, chances = self._likeliest(data)
        unlike = self._tails(data) < self._least_tail
        for pile in self.piles:
            unlike |= data.x.reshape(len(data), -1)[:, pile.column] == pile.value
        return np.where(unlike, -1, groups), np.where(unlike, 0, chances)

    def _tails(self, data: Observations) -> Floats:
        rows = self.model.check.on(logged(data, self.model.logarithms))
        return rows.tails(self.fit.theta)

    @cached_property
    def _least_tail(self) -> float:
        """What makes a stray, or less if a long tail has kept rarer rows in."""
        sample = random_sample(self.kept, 10 * CHECKED, np.random.default_rng(self.seed))
        rarest = float(self._tails(sample).min(where=sample.count > 0, initial=1))
        return max(min(FALSE_ALARM / self.data.size, rarest * (1 - 1e-6)), 1e-300)

    @cached_property
    def better_as_logarithms(self) -> Columns:
        """The columns whose logarithms would suit the groups clearly better, unless some are taken."""
        if not self.fit.family.unbounded or self.model.logarithms or self.capped:
            return ()
        sample = random_sample(self.kept, CHECKED, np.random.default_rng(self.seed))
        positive = np.ravel(self.kept.low) > 0
        return tuple(column for column in helpful(sample, self._claims(sample)) if positive[column])

    def with_intervals(self, progress: Progress = unwatched) -> Self:
        if self.fit.family.underdetermined:
            return self
        return replace(self, bounds=intervals(self.model, self.seed, progress, bool(self.doubts)))

    def __repr__(self) -> str:
        doubts = tuple(doubt.value for doubt in self.doubts)
        return f"Finding(components={self.components}, final={self.final}, doubts={doubts})"
