"""What was seen: tosses, values, counts, answers or points. Each is checked once and then read-only."""

from threecoin.model.observations.base import (
    MAX_COUNT,
    MAX_MAGNITUDE,
    MAX_ROWS,
    Flags,
    Floats,
    Integers,
    Labels,
    Observations,
)
from threecoin.model.observations.counts import MAX_EXPOSURE, MIN_EXPOSURE, Counts
from threecoin.model.observations.points import MAX_COLUMNS, Points
from threecoin.model.observations.responses import (
    BLANK,
    MAX_ANSWERS,
    MAX_QUESTIONS,
    NO,
    YES,
    YES_NO,
    Answers,
    Responses,
)
from threecoin.model.observations.tosses import MAX_TOSSES, Tosses
from threecoin.model.observations.values import Values

__all__ = [
    "BLANK",
    "MAX_ANSWERS",
    "MAX_COLUMNS",
    "MAX_COUNT",
    "MAX_EXPOSURE",
    "MAX_MAGNITUDE",
    "MAX_QUESTIONS",
    "MAX_ROWS",
    "MAX_TOSSES",
    "MIN_EXPOSURE",
    "NO",
    "YES",
    "YES_NO",
    "Answers",
    "Counts",
    "Flags",
    "Floats",
    "Integers",
    "Labels",
    "Observations",
    "Points",
    "Responses",
    "Tosses",
    "Values",
]
