"""What kind of place a run ended in, and the distinct solutions among many ends."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from itertools import zip_longest

import numpy as np

from threecoin.model.engine.batches import Ends, climb
from threecoin.model.engine.progress import Progress, unwatched
from threecoin.model.engine.stopping import COLLAPSED, CONVERGED, LIMIT
from threecoin.model.families.base import Family
from threecoin.model.families.parameters import SHAPE, WEIGHT
from threecoin.model.observations import Flags, Floats, Integers
from threecoin.model.starts.labels import ordered
from threecoin.model.starts.redundant import SAME, has_twins, redundancy_can_be_best, unused
from threecoin.model.starts.search import tolerance
from threecoin.model.starts.seeding import random_starts
from threecoin.model.starts.spikes import Spike, spike_in, worst_tolerated

_NUDGE = 1e-3
_NUDGES = 3
_WORK = 6e7  # array elements
_MOST_PROBED = 12
_CRAWLING_CLOSE = 1e-3  # in log-likelihood: an unfinished run this near the top has found it


class Kind(StrEnum):
    MAXIMUM = "maximum"
    RIDGE = "ridge"
    EQUAL = "equal"
    UNUSED = "unused"
    SADDLE = "saddle"
    SPIKE = "spike"
    LIMIT = "limit"
    COLLAPSED = "collapsed"


@dataclass(frozen=True, eq=False)
class Solution:
    kind: Kind
    theta: Floats  # of its highest member, components in order
    log_likelihood: float
    share: float
    iterations: int  # the median
    start: int  # the index of a typical start that leads here
    best: bool


@dataclass(frozen=True)
class Survey:
    solutions: list[Solution]
    reached: Integers  # for each start, its place in `solutions`
    success: float  # the share of starts that fit as well as the best

    @property
    def maxima(self) -> list[Solution]:
        return [solution for solution in self.solutions if solution.kind == Kind.MAXIMUM]


def probe(
    family: Family, theta: Floats, heights: Floats, progress: Progress = unwatched
) -> tuple[Flags, Flags]:
    """Nudge each end and climb again. Returns which ends are saddles, and which lie on a ridge."""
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
    ends = climb(family, nudged, int(np.clip(_WORK / (nudged.shape[-1] * family.cost), 20, 300)), progress)
    climbed = np.where(ends.stop_code == COLLAPSED, -np.inf, ends.log_likelihood).reshape(-1, _NUDGES)
    saddle = climbed.max(axis=1) > heights + tolerance(float(np.abs(heights).max()))
    # What an unused component happens to hold is no part of the answer.
    ends.theta[SHAPE] = np.where(unused(family, ends.theta), copies[SHAPE], ends.theta[SHAPE])
    moved = (_distance(family, ends.theta, copies) > SAME).reshape(-1, _NUDGES).any(axis=1)
    return saddle, moved & ~saddle & family.underdetermined


def survey(ends: Ends, progress: Progress = unwatched, counted: int | None = None) -> Survey:
    """Sort ends into solutions. Mirror images are one; a whole ridge is one; stuck ends are no maxima.

    Shares are of the first `counted` ends. Any others are there to show what those have missed.
    """
    family, heights, theta = ends.family, ends.log_likelihood, ordered(ends.family, ends.theta)
    groups = [(kind, members) for kind, members in _groups(ends, theta, progress) if members.any()]
    # Where the likelihood is unbounded, an unfinished run may be on its way to a collapse.
    unranked = [Kind.COLLAPSED, Kind.SPIKE, *[Kind.LIMIT] * family.unbounded]
    if not redundancy_can_be_best(family):
        unranked += [Kind.EQUAL, Kind.UNUSED, Kind.SADDLE]
    top = max((heights[members].max() for kind, members in groups if kind not in unranked), default=-np.inf)
    unswapped = (theta == ends.theta).all(axis=(0, 1))
    solutions: list[Solution] = []
    reached, found = np.empty(len(heights), dtype=np.int64), np.zeros(len(heights), dtype=bool)
    for kind, members in groups:
        reached[members] = len(solutions)
        leader = _highest(heights, members)
        height, typical = float(heights[leader]), int(np.median(ends.iterations[members]))
        peers = members & (heights >= height - tolerance(height))
        candidates = np.flatnonzero(peers & unswapped if (peers & unswapped).any() else peers)
        start = int(candidates[np.abs(ends.iterations[candidates] - typical).argmin()])
        close = _CRAWLING_CLOSE if kind == Kind.LIMIT else tolerance(top)
        found |= members & (np.abs(heights - top) <= close) & np.isfinite(top)
        # Stuck or unfinished ends are best only where no true solution is as good.
        best = kind not in unranked and height >= top - tolerance(top)
        best &= kind == Kind.MAXIMUM or not any(solution.best for solution in solutions)
        share = float(members[:counted].mean())
        solutions.append(Solution(kind, theta[..., leader], height, share, typical, start, bool(best)))
    return Survey(solutions, reached, float(found[:counted].mean()))


def _groups(ends: Ends, theta: Floats, progress: Progress) -> Iterator[tuple[Kind, Flags]]:
    family, heights, left = ends.family, ends.log_likelihood, ends.stop_code == CONVERGED
    if family.underdetermined and left.any():
        top = float(heights.max(where=ends.stop_code != COLLAPSED, initial=-np.inf))
        at_top = left & (heights >= top - tolerance(top))
        sample = np.flatnonzero(at_top)[:: max(1, at_top.sum() // 4)]
        if len(sample) and probe(family, theta[..., sample], heights[sample])[1].any():
            yield Kind.RIDGE, at_top
            left = left & ~at_top
    idle = left & unused(family, theta).any(axis=0)
    twins = left & ~idle & has_twins(family, theta)
    clusters = _clusters(family, theta, heights, left & ~idle & ~twins)
    maxima, spikes = _without_spikes(family, theta, heights, clusters)
    saddles = np.zeros(len(heights), dtype=bool)
    leaders = [_highest(heights, members) for members in maxima[:_MOST_PROBED]]
    climbing = (
        probe(family, theta[..., leaders], heights[leaders], progress)[0] if leaders else np.zeros(0, bool)
    )
    for members, saddle in zip_longest(maxima, climbing):
        if saddle:
            saddles |= members
        else:
            yield Kind.MAXIMUM, members
    yield from {Kind.SADDLE: saddles, Kind.EQUAL: twins, Kind.UNUSED: idle, Kind.SPIKE: spikes}.items()
    yield Kind.LIMIT, ends.stop_code == LIMIT
    yield Kind.COLLAPSED, ends.stop_code == COLLAPSED


def _without_spikes(
    family: Family, theta: Floats, heights: Floats, clusters: list[Flags]
) -> tuple[list[Flags], Flags]:
    """The clusters that count as maxima, and the members of those that would wrongly pass for the best."""
    spikes: list[Spike] = []
    while len(spikes) < len(clusters) and Spike.NONE not in spikes[-1:]:
        spikes.append(spike_in(family, theta[..., _highest(heights, clusters[len(spikes)])]))
    allowed = Spike.NONE if Spike.NONE in spikes else worst_tolerated(family)
    first = next((rank for rank, spike in enumerate(spikes) if spike <= allowed), len(clusters))
    return clusters[first:], np.any([np.zeros(len(heights), dtype=bool), *clusters[:first]], axis=0)


def _clusters(family: Family, theta: Floats, heights: Floats, left: Flags) -> list[Flags]:
    """Groups of ends that coincide, highest first."""
    clusters = []
    while left.any():
        leader = theta[..., [_highest(heights, left)]]
        clusters.append(left & (_distance(family, theta, leader) <= SAME))
        left = left & ~clusters[-1]
    return clusters


def _highest(heights: Floats, members: Flags) -> int:
    return int(np.where(members, heights, -np.inf).argmax())


def _distance(family: Family, theta: Floats, other: Floats) -> Floats:
    # Far from zero, two ends can differ by the rounding of their last digit.
    apart = np.maximum(np.abs(theta - other) - 2 * np.spacing(np.abs(other)), 0)
    return (apart / family.units(other)).max(axis=(0, 1))
