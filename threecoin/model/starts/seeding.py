"""Starts made from the data: at their quantiles, by k-means++, or at random."""

import numpy as np

from threecoin.model.engine.sweep import next_theta
from threecoin.model.families.base import Family, rounded
from threecoin.model.families.parameters import SHAPE, WEIGHT
from threecoin.model.observations import Floats, Integers

START_METHODS = ("quantiles", "kmeans", "random")


def starts_by(method: str, family: Family, starts: int, random: np.random.Generator) -> Floats:
    """Only "random" draws the weights and everything else too. The others start with equal weights."""
    (seeds, share), k = family.seeds(), family.components
    weights = np.full((k, starts), 1 / k)
    if method == "random":
        # The largest of these keys are a draw without replacement.
        keys = np.log(share) + random.gumbel(size=(starts, len(share)))
        picks = random.permuted(np.argpartition(-keys, k - 1)[:, :k], axis=1).T
        weights = random.dirichlet(np.full(k, 2.0), starts).T
    elif method == "kmeans":
        picks = np.sort(_kmeans_plus_plus(seeds, share, k, starts, random), axis=0)
    else:
        ranks = np.searchsorted(share.cumsum(), (np.arange(k) + 0.5) / k)
        # Heavy ties must not give two components the same place, or they would never part.
        ranks = np.minimum(np.maximum.accumulate(ranks - np.arange(k)), len(seeds) - k) + np.arange(k)
        picks = np.repeat(ranks[:, None], starts, axis=1)
    return np.concatenate(
        [weights[None], family.start_at(seeds[picks], random if method == "random" else None)]
    )


def _kmeans_plus_plus(
    seeds: Floats, share: Floats, k: int, starts: int, random: np.random.Generator
) -> Integers:
    """Pick each component among the seeds, favouring those far from the picks so far."""
    scaled = (seeds - seeds[0]) / np.maximum(np.ptp(seeds, axis=0), 1e-300)
    picks, nearest = (
        np.empty((k, starts), dtype=np.int64),
        np.full((starts, len(seeds)), float(seeds.shape[1])),
    )
    for i in range(k):
        odds = (share * nearest).cumsum(axis=1)
        picks[i] = (odds[:, :-1] <= random.random((starts, 1)) * odds[:, -1:]).sum(axis=1)
        nearest = np.minimum(nearest, ((scaled - scaled[picks[i], None]) ** 2).sum(axis=-1))
    return picks


def _held_as(base: Floats | None, family: Family, theta: Floats) -> Floats:
    return theta if base is None else family.holding(theta, base)


def random_starts(family: Family, base: Floats | None, starts: int, seed: int = 0) -> Floats:
    """Starts that are random in everything but the held parameters, which are as in `base`."""
    return _held_as(base, family, starts_by("random", family, starts, np.random.default_rng(seed)))


def search_starts(family: Family, base: Floats | None, starts: int, seed: int = 0) -> Floats:
    """The quantiles first, then k-means++ and random starts in equal numbers."""
    random, sizes = np.random.default_rng(seed), (1, starts // 2, (starts - 1) // 2)
    each = [starts_by(method, family, n, random) for method, n in zip(START_METHODS, sizes, strict=True) if n]
    return _held_as(base, family, np.concatenate(each, axis=-1))


def start_by(method: str, family: Family, random: np.random.Generator) -> Floats:
    """One start, in numbers round enough to read."""
    theta = starts_by(method, family, 1, random)
    # Rounding must not make two components the same.
    scales = family.units(theta)[SHAPE].min(axis=1)[:, 0] * min(
        family.separations(theta).min(initial=1) * 10, 1
    )
    for slot, scale in enumerate(scales.tolist(), 1):
        theta[slot, :, 0] = rounded(theta[slot, :, 0], scale or 1e-12)
    if method == "random":
        hundredths = 1 + random.multinomial(100 - family.components, theta[WEIGHT, :, 0])
        theta[WEIGHT, :, 0] = hundredths / 100
    family.rebalance(theta)
    # EM could never leave an edge that rounding had put the start on.
    if not (family.edges(theta) > 0).all():
        theta[SHAPE] = starts_by(method, family, 1, random)[SHAPE]
    return theta[..., 0]


def tidied(family: Family, theta: Floats) -> Floats:
    """One theta from the middle of a run, to about four decimals, so that it can serve as a start."""
    scales = family.units(theta[..., None])[..., 0].min(axis=1) / 100
    tidy = np.array([rounded(values, scale) for values, scale in zip(theta, scales.tolist(), strict=True)])
    tidy[WEIGHT, -1] = round(1 - tidy[WEIGHT, :-1].sum(), 4)
    family.rebalance(tidy)
    return np.where(family.held, theta, tidy) if (family.edges(tidy[..., None]) > 0).all() else theta


def tidied_start(family: Family, start: Floats) -> Floats:
    """Tidied, unless that would lead hard EM elsewhere: rounding can give a row to another component."""
    tidy = tidied(family, start)
    if family.hard and not np.array_equal(next_theta(family, tidy), next_theta(family, start)):
        return start
    return tidy


def usual_start(family: Family) -> Floats:
    """The start to offer on new data."""
    return start_by("quantiles", family, np.random.default_rng(0))
