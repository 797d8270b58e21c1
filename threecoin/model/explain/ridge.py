"""The ridge πp + (1 − π)q = k/n, on which every answer for one toss per observation lies."""

import numpy as np

from threecoin.model.observations import Floats

_SLACK = 1e-12


def third_parameter(rate: float, **known: float) -> float | None:
    """Given two of pi, p and q, the one that makes the rate of heads `rate`.

    It may lie outside [0, 1], and then nothing fits. It is infinite if the two alone miss the rate
    whatever the third, and None if they alone meet it, so that any value fits.
    """
    if "pi" not in known:
        needed, leverage = rate - known["q"], known["p"] - known["q"]
    elif "p" not in known:
        needed, leverage = rate - (1 - known["pi"]) * known["q"], known["pi"]
    else:
        needed, leverage = rate - known["pi"] * known["p"], 1 - known["pi"]
    if leverage == 0:
        return None if abs(needed) < _SLACK else float("inf")
    value = needed / leverage
    return min(max(value, 0.0), 1.0) if -_SLACK <= value <= 1 + _SLACK else value


def weight_on_ridge(rate: float, p: Floats, q: Floats) -> Floats:
    """The π that puts each (p, q) on the ridge, and NaN where none does."""
    between = (np.minimum(p, q) <= rate) & (rate <= np.maximum(p, q)) & (p != q)
    return np.divide(rate - q, p - q, out=np.full(p.shape, np.nan), where=between)
