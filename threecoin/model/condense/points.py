"""A stand-in for many points."""

import numpy as np

from threecoin.model.condense.base import MOST_UNSAMPLED, SAMPLE, remembered, weighted_sample
from threecoin.model.observations import Points


@remembered
def condense_points(data: Points) -> Points | None:
    """Half of the sample goes by distance from the mean, so that a small, far group is not lost."""
    if len(data) <= MOST_UNSAMPLED:
        return None
    (mean, covariance), far = data.moments, np.zeros(len(data))
    for column, centre, variance in zip(data.x.T, mean, covariance.diagonal(), strict=True):
        far += np.nan_to_num((column - centre) ** 2 / variance, nan=1)
    order = np.argsort(far)
    count = data.count[order].astype(float)
    chosen, stands_for = weighted_sample(count, count * (1 + far[order] / data.width), SAMPLE)
    return Points(data.x[order[chosen]], stands_for, names=data.names)
