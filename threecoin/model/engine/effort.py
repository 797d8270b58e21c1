"""What work costs, so that a picture's resolution can be chosen beforehand, and alike on every machine."""

import time

from threecoin.model.families.base import Family

SECOND = 2.2e8  # array elements, on the machine of docs/figures.md
_NUMBERS_PER_ELEMENT = 45  # a row's numbers go through matrix products, which are this much quicker
_ELEMENTS_PER_SLOT = 25  # checking, mending and factorising the parameters

# Seconds of this work alone, so that waiting for other visitors coarsens no picture. Pyodide has no threads.
clock = getattr(time, "thread_time", time.perf_counter)


def effort(family: Family) -> float:
    """The time of one iteration of one start among many, in array elements."""
    per_row = 1.1 + family.breadth / _NUMBERS_PER_ELEMENT
    return family.components * (family.rows * per_row + _ELEMENTS_PER_SLOT * len(family.held))
