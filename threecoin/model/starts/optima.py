"""What kind of place a run ended in, and the distinct solutions among many ends."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from threecoin.model.engine.batches import Ends, climb
from threecoin.model.engine.progress import Progress, unwatched
from threecoin.model.engine.runs import affordable_iterations
from threecoin.model.engine.stopping import COLLAPSED, CONVERGED, LIMIT
from threecoin.model.families.base import Family
from threecoin.model.families.parameters import SHAPE, WEIGHT
from threecoin.model.observations import Flags, Floats, Integers
from threecoin.model.starts.labels import ordered
from threecoin.model.starts.search import tolerance
from threecoin.model.starts.seeding import random_starts

_SAME = 1e-5  # ten times the promise of convergence
_NUDGE = 1e-3
_NUDGES = 3


class Kind(StrEnum):
    MAXIMUM = "maximum"
    RIDGE = "ridge"
    EQUAL = "equal"
    UNUSED = "unused"
    SADDLE = "saddle"
    LIMIT = "limit"
    COLLAPSED = "collapsed"


@dataclass(frozen=True)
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

    @property
    def maxima(self) -> list[Solution]:
        return [solution for solution in self.solutions if solution.kind == Kind.MAXIMUM]


def has_twins(family: Family, theta: Floats) -> Flags:
    return family.separations(theta).min(axis=0, initial=np.inf) < _SAME


def unused(family: Family, theta: Floats) -> Flags:
    """(K, starts): components that account for no observation."""
    return theta[WEIGHT] < min(1e-6, 0.5 / family.data.size)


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
    ends = climb(family, nudged, min(300, affordable_iterations(family) // 50), progress)
    climbed = np.where(ends.stop_code == COLLAPSED, -np.inf, ends.log_likelihood).reshape(-1, _NUDGES)
    saddle = climbed.max(axis=1) > heights + tolerance(float(np.abs(heights).max()))
    # What an unused component happens to hold is no part of the answer.
    ends.theta[SHAPE] = np.where(unused(family, ends.theta), copies[SHAPE], ends.theta[SHAPE])
    moved = (_distance(family, ends.theta, copies) > _SAME).reshape(-1, _NUDGES).any(axis=1)
    return saddle, moved & ~saddle & family.underdetermined


def survey(ends: Ends, progress: Progress = unwatched) -> Survey:
    """Sort ends into solutions. Mirror images are one; a whole ridge is one; stuck ends are no maxima."""
    family, heights = ends.family, ends.log_likelihood
    theta = ordered(family, ends.theta)
    left = ends.stop_code == CONVERGED
    top = float(heights.max(where=ends.stop_code != COLLAPSED, initial=-np.inf))
    at_top = left & (heights >= top - tolerance(top)) if left.any() else left
    groups: list[tuple[Kind, Flags]] = []
    if family.underdetermined and at_top.any():
        sample = np.flatnonzero(at_top)[:: max(1, at_top.sum() // 4)]
        if probe(family, theta[..., sample], heights[sample])[1].any():
            groups.append((Kind.RIDGE, at_top))
            left = left & ~at_top
    idle = left & unused(family, theta).any(axis=0)
    twins = left & ~idle & has_twins(family, theta)
    clusters = _clusters(family, theta, heights, left & ~idle & ~twins)
    if clusters:
        leaders = [_highest(heights, members) for members in clusters]
        saddles = probe(family, theta[..., leaders], heights[leaders], progress)[0]
        groups += [(Kind.MAXIMUM, members) for members, no in zip(clusters, saddles, strict=True) if not no]
        groups.append((Kind.SADDLE, np.logical_or.reduce(np.array(clusters)[saddles])))
    groups += [
        (Kind.EQUAL, twins),
        (Kind.UNUSED, idle),
        (Kind.LIMIT, ends.stop_code == LIMIT),
        (Kind.COLLAPSED, ends.stop_code == COLLAPSED),
    ]
    solutions: list[Solution] = []
    reached = np.empty(len(heights), dtype=np.int64)
    for kind, members in groups:
        if not members.any():
            continue
        reached[members] = len(solutions)
        leader = _highest(heights, members)
        height = float(heights[leader])
        typical = int(np.median(ends.iterations[members]))
        peers = np.flatnonzero(members & (heights >= height - tolerance(height)))
        start = int(peers[np.abs(ends.iterations[peers] - typical).argmin()])
        best = kind != Kind.COLLAPSED and height >= top - tolerance(top)
        # Stuck or unfinished ends are best only where no true solution is as good.
        best &= kind == Kind.MAXIMUM or not any(solution.best for solution in solutions)
        solutions.append(
            Solution(kind, theta[..., leader], height, float(members.mean()), typical, start, best)
        )
    return Survey(solutions, reached)


def _clusters(family: Family, theta: Floats, heights: Floats, left: Flags) -> list[Flags]:
    """Groups of ends that coincide, highest first."""
    clusters = []
    while left.any():
        leader = theta[..., [_highest(heights, left)]]
        clusters.append(left & (_distance(family, theta, leader) <= _SAME))
        left = left & ~clusters[-1]
    return clusters


def _highest(heights: Floats, members: Flags) -> int:
    return int(np.where(members, heights, -np.inf).argmax())


def _distance(family: Family, theta: Floats, other: Floats) -> Floats:
    # Far from zero, two ends can differ by the rounding of their last digit.
    apart = np.maximum(np.abs(theta - other) - 2 * np.spacing(np.abs(other)), 0)
    return (apart / family.units(other)).max(axis=(0, 1))
