"""Arithmetic with logarithms that neither underflows nor turns log 0 into NaN."""

import numpy as np

from threecoin.model.observations import Floats

LOG_ZERO = -1e200  # stands in for log 0, so that 0 × log 0 is 0
IMPOSSIBLE = LOG_ZERO / 1e10
_IN_RANGE = 700  # exp neither overflows nor underflows within this

# Logs of zero and 0/0 are expected, and replaced where they arise.
quietly = np.errstate(divide="ignore", invalid="ignore", over="ignore", under="ignore")


def lowest(x: Floats) -> float:
    """`x.min()`, which takes four times as long on a few numbers."""
    return x.item(x.argmin())


def log(x: Floats) -> Floats:
    return np.maximum(np.log(x), LOG_ZERO)


def log_one_minus(x: Floats) -> Floats:
    return np.maximum(np.log1p(-x), LOG_ZERO)


def log_ratio(x: Floats, y: Floats) -> Floats:
    """log(x / y), with all its digits where the two are close."""
    return np.where(2 * x > y, np.log1p((x - y) / y), log(x / y))


def exp_scaled(logs: Floats) -> tuple[Floats, Floats | float]:
    """exp(logs − scale), and a scale that keeps the largest component in range. It overwrites `logs`."""
    if lowest(logs) > -_IN_RANGE and logs.item(logs.argmax()) < _IN_RANGE:
        return np.exp(logs, out=logs), 0.0
    scale = np.maximum.reduce(logs)
    logs -= scale
    return np.exp(logs, out=logs), scale
