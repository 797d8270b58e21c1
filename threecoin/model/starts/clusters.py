"""Ends that coincide. A cluster is a flag for each of many ends."""

import numpy as np

from threecoin.model.families.base import Family
from threecoin.model.observations import Flags, Floats
from threecoin.model.starts.redundant import SAME
from threecoin.model.starts.search import tolerance
from threecoin.model.starts.spikes import Spike, can_collapse, spike_in, worst_tolerated

_MOST_TIED = 6
_PLAINLY_APART = 0.02  # in units
_LEVEL = 1e-2  # in log-likelihood: ends further apart need not be compared


def distance(family: Family, theta: Floats, other: Floats) -> Floats:
    """The largest difference in any parameter, in units."""
    # Far from zero, two ends can differ by the rounding of their last digit.
    apart = np.maximum(np.abs(theta - other) - 2 * np.spacing(np.abs(other)), 0)
    return (apart / family.units(other)).max(axis=(0, 1))


def highest_of(log_likelihoods: Floats, members: Flags) -> int:
    return int(np.where(members, log_likelihoods, -np.inf).argmax())


def coinciding(family: Family, theta: Floats, log_likelihoods: Floats, left: Flags) -> list[Flags]:
    """Groups of ends that coincide, highest first."""
    clusters = []
    while left.any():
        leader = highest_of(log_likelihoods, left)
        level = np.flatnonzero(
            left & (log_likelihoods >= log_likelihoods[leader] - _LEVEL - 1e-9 * abs(log_likelihoods[leader]))
        )
        clusters.append(np.zeros(len(left), dtype=bool))
        clusters[-1][level] = distance(family, theta[..., level], theta[..., [leader]]) <= SAME
        clusters[-1][leader] = True
        left = left & ~clusters[-1]
    return clusters


def joined_where_flat(log_likelihoods: Floats, clusters: list[Flags]) -> tuple[list[Flags], bool]:
    """The clusters, with those of a flat stretch as one; and whether the first is such.

    A few that tie are mirror images in symmetric data. Many show that the data leave something open.
    """
    ties: list[list[Flags]] = []
    level = np.inf
    for members in clusters:
        if (highest := float(log_likelihoods[members].max())) < level - tolerance(highest):
            level = highest
            ties.append([])
        ties[-1].append(members)
    joined = [[np.any(tie, axis=0)] if len(tie) > _MOST_TIED else tie for tie in ties]
    return [members for tie in joined for members in tie], bool(ties) and len(ties[0]) > _MOST_TIED


def is_flat_top(family: Family, theta: Floats, log_likelihoods: Floats, flat: Flags, ended: Flags) -> bool:
    """Whether the ends on a `flat` stretch are the best, and plainly different answers."""
    leader = highest_of(log_likelihoods, flat)
    best = log_likelihoods[leader] >= log_likelihoods[ended].max() - tolerance(log_likelihoods[leader])
    extent = distance(family, theta[..., flat], theta[..., [leader]]).max()
    return bool(best and extent > _PLAINLY_APART and not can_collapse(family))


def without_spikes(
    family: Family, theta: Floats, log_likelihoods: Floats, clusters: list[Flags]
) -> tuple[list[Flags], Flags]:
    """The clusters that count as maxima, and the members of those that would wrongly pass for the best."""
    spikes: list[Spike] = []
    while len(spikes) < len(clusters) and Spike.NONE not in spikes[-1:]:
        spikes.append(spike_in(family, theta[..., highest_of(log_likelihoods, clusters[len(spikes)])]))
    allowed = Spike.NONE if Spike.NONE in spikes else worst_tolerated(family)
    first = next((rank for rank, spike in enumerate(spikes) if spike <= allowed), len(clusters))
    return clusters[first:], np.any([np.zeros(len(log_likelihoods), dtype=bool), *clusters[:first]], axis=0)
