"""Ways to pick K starting means among distinct values `x`, each with its `share` of the data."""

import numpy as np

from threecoin.model.observations import Floats

START_METHODS = ("quantiles", "kmeans", "random")


def pick_means(method: str, x: Floats, share: Floats, k: int, random: np.random.Generator) -> Floats:
    """K different values, in rising order."""
    if method == "random":
        return np.sort(random.choice(x, k, replace=False, p=share))
    if method == "kmeans":
        return np.sort(_kmeans_plus_plus(x, share, k, random))
    places = np.searchsorted(share.cumsum(), (np.arange(k) + 0.5) / k)
    # Heavy ties must not give two components the same mean, or they would never part.
    return x[np.minimum(np.maximum.accumulate(places - np.arange(k)), len(x) - k) + np.arange(k)]


def _kmeans_plus_plus(x: Floats, share: Floats, k: int, random: np.random.Generator) -> Floats:
    """Pick each mean among the values, favouring those far from the means so far."""
    means = np.empty(k)
    nearest = np.ones(len(x))
    for i in range(k):
        odds = (share * nearest).cumsum()
        means[i] = x[np.searchsorted(odds, random.random() * odds[-1], side="right")]
        nearest = (x - means[i]) ** 2 if i == 0 else np.minimum(nearest, (x - means[i]) ** 2)
    return means
