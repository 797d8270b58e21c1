"""What the families and their pictures need of the usual distributions, in NumPy alone."""

from math import lgamma

import numpy as np

from threecoin.model.observations import Floats

_LOG_FACTORIALS = np.array([lgamma(x + 1) for x in range(200)])


def log_poisson_peak(x: Floats) -> Floats:
    """log of e⁻ˣ·xˣ / x!. For a large x its terms nearly cancel, so Stirling's series gives it."""
    least, most = np.maximum(x, 1), len(_LOG_FACTORIALS) - 1
    exact = x * np.log(least) - x - _LOG_FACTORIALS[np.minimum(x, most).astype(int)]
    series = -0.5 * np.log(2 * np.pi * least) - 1 / (12 * least) + 1 / (360 * least**3)
    return np.where(x <= most, exact, series)
