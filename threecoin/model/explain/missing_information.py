"""Why EM is slow: the fraction of missing information (Dempster, Laird and Rubin 1977), for two coins."""

import numpy as np

from threecoin.model.engine.sweep import posterior
from threecoin.model.families.base import Family
from threecoin.model.observations import Floats


def missing_fraction(family: Family, maximum: Floats) -> float:
    """The largest share of the information on (π, p, q) that is lost by not seeing which coin was picked.

    Near a `maximum` inside the parameter space, each iteration leaves this fraction of the distance to it.
    """
    (pi, _), (p, q), count = *maximum, family.data.count
    (heads, tails), mu = family.input_columns(slice(None)), posterior(family, maximum)[0][:, 0]
    # Had the picks been seen, each parameter would be a plain proportion of so many trials.
    trials = np.array([np.ones(len(mu)), mu * (heads + tails), (1 - mu) * (heads + tails)]) @ count
    complete = trials / np.array([pi * (1 - pi), p * (1 - p), q * (1 - q)])
    # What is missing is the variance, over the pick, of the complete data's score (Louis 1982).
    if_b = [np.full(len(mu), 1 / pi), heads / p - tails / (1 - p), 0 * mu]
    if_c = [np.full(len(mu), -1 / (1 - pi)), 0 * mu, heads / q - tails / (1 - q)]
    difference = np.subtract(if_b, if_c) / np.sqrt(complete)[:, None]
    return float(np.linalg.eigvalsh(difference * (count * mu * (1 - mu)) @ difference.T)[-1])
