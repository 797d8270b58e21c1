"""What kind of place a run ended in, and the distinct solutions among many ends."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from threecoin.model.engine.batches import Ends, climb
from threecoin.model.engine.effort import SECOND, effort
from threecoin.model.engine.progress import Progress, unwatched
from threecoin.model.engine.stopping import COLLAPSED, CONVERGED, LIMIT
from threecoin.model.families.base import Family
from threecoin.model.families.parameters import SHAPE, WEIGHT
from threecoin.model.observations import Flags, Floats, Integers
from threecoin.model.starts.clusters import (
    coinciding,
    distance,
    highest_of,
    is_flat_top,
    joined_where_flat,
    without_spikes,
)
from threecoin.model.starts.labels import ordered
from threecoin.model.starts.redundant import SAME, has_twins, redundancy_can_be_best, unused
from threecoin.model.starts.search import tolerance
from threecoin.model.starts.seeding import random_starts

_NUDGE = 1e-3
_NUDGES = 3
_WORK = SECOND / 6
_MOST_PROBED = 6  # of the highest, and of the most often reached
_CRAWLING_CLOSE = 1e-3  # in log-likelihood: an unfinished run this near the top has found it


class EndKind(StrEnum):
    MAXIMUM = "maximum"
    UNIDENTIFIABLE = "unidentifiable"
    EQUAL = "equal"
    UNUSED = "unused"
    SADDLE = "saddle"
    SPIKE = "spike"
    LIMIT = "limit"
    COLLAPSED = "collapsed"


@dataclass(frozen=True, eq=False)
class Solution:
    kind: EndKind
    theta: Floats  # of its highest member, components in order
    log_likelihood: float
    share: float
    iterations: int  # the median
    start: int  # the index of a typical start that leads here
    best: bool


@dataclass(frozen=True)
class Survey:
    solutions: list[Solution]
    reached: Integers  # for each start, its index in `solutions`
    as_good_as_best: Flags  # for each start
    counted: int  # how many of the starts, from the first, the shares are of

    @property
    def success(self) -> float:
        """The share of starts that fit as well as the best."""
        return float(self.as_good_as_best[: self.counted].mean())

    @property
    def maxima(self) -> list[Solution]:
        return [solution for solution in self.solutions if solution.kind == EndKind.MAXIMUM]


def probe(
    family: Family, theta: Floats, log_likelihoods: Floats, progress: Progress = unwatched
) -> tuple[Flags, Flags]:
    """Nudge each end and climb again. Returns which ends are saddles, and which are not identifiable."""
    random = np.random.default_rng(0)
    copies = np.repeat(theta, _NUDGES, axis=-1)
    # Moving straight towards a valid start keeps a parameter valid, be it a number or a matrix.
    towards = random_starts(family, None, copies.shape[-1]) - copies
    excess = np.abs(towards) / (_NUDGE * family.units(copies))
    for slots in family.forms[0].slots(family.data.width).values():
        towards[slots] *= random.uniform(0.1, 1, copies.shape[1:]) / excess[slots].max(axis=0, initial=1)
    nudged = copies + towards
    nudged[family.shared] = nudged[family.shared, :1]
    nudged[WEIGHT] /= nudged[WEIGHT].sum(axis=0)
    nudged[family.held] = copies[family.held]
    ends = climb(family, nudged, int(np.clip(_WORK / (nudged.shape[-1] * effort(family)), 20, 300)), progress)
    climbed = np.where(ends.stop_code == COLLAPSED, -np.inf, ends.log_likelihood).reshape(-1, _NUDGES)
    saddle = climbed.max(axis=1) > log_likelihoods + tolerance(float(np.abs(log_likelihoods).max()))
    # What an unused component happens to hold is no part of the answer.
    ends.theta[SHAPE] = np.where(unused(family, ends.theta), copies[SHAPE], ends.theta[SHAPE])
    moved = (distance(family, ends.theta, copies) > SAME).reshape(-1, _NUDGES).any(axis=1)
    return saddle, moved & ~saddle & family.underdetermined


def survey(
    ends: Ends, progress: Progress = unwatched, counted: int | None = None, probing: bool = True
) -> Survey:
    """Sort ends into solutions. Mirror images are one, as are endless equal answers. Stuck ends stand apart.

    Shares are of the first `counted` ends. Any others are there to be sorted with them, and
    are the first choice as a solution's typical start. Without `probing`, a saddle passes for a maximum.
    """
    family, log_likelihoods, theta = ends.family, ends.log_likelihood, ordered(ends.family, ends.theta)
    groups = [(kind, members) for kind, members in _groups(ends, theta, progress, probing) if members.any()]
    # Where the likelihood is unbounded, an unfinished run may be on its way to a collapse.
    unranked = [EndKind.COLLAPSED, EndKind.SPIKE, *[EndKind.LIMIT] * family.unbounded]
    if not redundancy_can_be_best(family):
        unranked += [EndKind.EQUAL, EndKind.UNUSED, EndKind.SADDLE]
    top = max(
        (log_likelihoods[members].max() for kind, members in groups if kind not in unranked), default=-np.inf
    )
    unswapped = (theta == ends.theta).all(axis=(0, 1))
    uncounted = np.arange(len(log_likelihoods)) >= (counted or 0)
    solutions: list[Solution] = []
    reached, found = (
        np.empty(len(log_likelihoods), dtype=np.int64),
        np.zeros(len(log_likelihoods), dtype=bool),
    )
    for kind, members in groups:
        reached[members] = len(solutions)
        leader = highest_of(log_likelihoods, members)
        log_likelihood, typical = float(log_likelihoods[leader]), int(np.median(ends.iterations[members]))
        peers = members & (log_likelihoods >= log_likelihood - tolerance(log_likelihood))
        for preferred in (uncounted, unswapped):
            peers = peers & preferred if (peers & preferred).any() else peers
        candidates = np.flatnonzero(peers)
        start = int(candidates[np.abs(ends.iterations[candidates] - typical).argmin()])
        close = _CRAWLING_CLOSE if kind == EndKind.LIMIT else tolerance(top)
        found |= members & (np.abs(log_likelihoods - top) <= close) & np.isfinite(top)
        # Stuck or unfinished ends are best only where no true solution is as good.
        best = kind not in unranked and log_likelihood >= top - tolerance(top)
        best &= kind == EndKind.MAXIMUM or not any(solution.best for solution in solutions)
        share = float(members[:counted].mean())
        solutions.append(
            Solution(kind, theta[..., leader], log_likelihood, share, typical, start, bool(best))
        )
    return Survey(solutions, reached, found, counted or len(found))


def _groups(ends: Ends, theta: Floats, progress: Progress, probing: bool) -> Iterator[tuple[EndKind, Flags]]:
    family, log_likelihoods, left = ends.family, ends.log_likelihood, ends.stop_code == CONVERGED
    unidentifiable = False
    if family.underdetermined and left.any():
        top = float(log_likelihoods.max(where=ends.stop_code != COLLAPSED, initial=-np.inf))
        at_top = left & (log_likelihoods >= top - tolerance(top))
        sample = np.flatnonzero(at_top)[:: max(1, at_top.sum() // 4)]
        if len(sample) and probe(family, theta[..., sample], log_likelihoods[sample])[1].any():
            yield EndKind.UNIDENTIFIABLE, at_top
            left, unidentifiable = left & ~at_top, True
    idle = left & unused(family, theta).any(axis=0)
    twins = left & ~idle & has_twins(family, theta)
    clusters = coinciding(family, theta, log_likelihoods, left & ~idle & ~twins)
    if not family.hard:
        clusters, flat_top = joined_where_flat(log_likelihoods, clusters)
        if flat_top and not unidentifiable and is_flat_top(family, theta, log_likelihoods, clusters[0], left):
            yield EndKind.UNIDENTIFIABLE, clusters.pop(0)
    maxima, spikes = without_spikes(family, theta, log_likelihoods, clusters)
    saddles = np.zeros(len(log_likelihoods), dtype=bool)
    largest = np.argsort([-members.sum() for members in maxima], kind="stable")[:_MOST_PROBED].tolist()
    probed = sorted({*range(len(maxima))[:_MOST_PROBED], *largest}) if probing else []
    leaders = [highest_of(log_likelihoods, maxima[rank]) for rank in probed]
    climbing = (
        probe(family, theta[..., leaders], log_likelihoods[leaders], progress)[0]
        if leaders
        else np.zeros(0, bool)
    )
    is_saddle = dict(zip(probed, climbing, strict=True))
    for rank, members in enumerate(maxima):
        if is_saddle.get(rank):
            saddles |= members
        else:
            yield EndKind.MAXIMUM, members
    yield from {
        EndKind.SADDLE: saddles,
        EndKind.EQUAL: twins,
        EndKind.UNUSED: idle,
        EndKind.SPIKE: spikes,
    }.items()
    yield EndKind.LIMIT, ends.stop_code == LIMIT
    yield EndKind.COLLAPSED, ends.stop_code == COLLAPSED
