"""How well a reading of a table suits its model, and which other model it may be meant for."""

import re
from collections.abc import Callable
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from threecoin.data.files import Reading
from threecoin.data.files.grid import HEAD_ROWS
from threecoin.data.files.vocabulary import hint_of, plain
from threecoin.model.observations import MAX_COUNT, YES_NO, Counts
from threecoin.scenes.attempts import Attempt
from threecoin.scenes.registry import ANSWERS, COINS, COUNTS, GAUSSIANS, POINTS, Model

_SMALL = 15  # above this typical size, whole numbers are as often rounded measurements or scores
_LEAST_DISPERSION = 0.8  # counts of events vary at least as much as their mean, give or take chance
_FEWEST_RATINGS, _FEWEST_RATERS = 3, 10
_OF_A_TOSS = re.compile("toss|flip|throw|draw|roll|抛|掷|摸|次")
_FACES = frozenset(["h", "head", "heads", "正", "正面", "r", "red", "红", "红球"])


class Suits(IntEnum):
    POOR = 0
    POSSIBLE = 1  # kept if it is the model on show
    PLAIN = 2  # worth changing the model for


class Alternative(NamedTuple):
    model: Model
    layout: str


def _are_tosses(reading: Reading[Any]) -> bool:
    """Whether the names or the cells of the columns say that they repeat one toss."""
    named = all(_OF_A_TOSS.search(name.lower()) for name in reading.choices["columns"])
    return named or plain(reading.heads_name) in _FACES


def _is_out_of_a_total(reading: Reading[Any]) -> bool:
    return hint_of(reading.choices["column"]) in ("heads", "tails", "tosses")


def _as_counts(data: Any) -> Counts | None:
    whole = data.x.min() >= 0 and data.x.max() <= MAX_COUNT and not (data.x % 1).any()
    return Counts(data.x, data.count) if whole else None


def _are_events(counts: Counts | None) -> bool:
    if counts is None:
        return False
    (mean, variance), (x, times) = counts.moments, counts.tally
    median = x[np.searchsorted(times.cumsum(), counts.size / 2)]
    return bool(median <= _SMALL and x[-1] > 1 and variance >= _LEAST_DISPERSION * mean)


def _coins(reading: Reading[Any]) -> Suits:
    return Suits.POOR if reading.choices["layout"] == "columns" and not _are_tosses(reading) else Suits.PLAIN


def _answers(reading: Reading[Any]) -> Suits:
    """Small numbers may be counts or scores, unless there are several columns of them or words stand by."""
    data = reading.data
    if data.yes_no:
        return Suits.POSSIBLE if _are_tosses(reading) else Suits.PLAIN
    numbered = sum(words != YES_NO and words[-1].isdecimal() for words in data.answers)
    likely = numbered < data.width or (data.width >= _FEWEST_RATINGS and data.size >= _FEWEST_RATERS)
    return Suits.PLAIN if likely else Suits.POSSIBLE


def _values(reading: Reading[Any]) -> Suits:
    counts = _as_counts(reading.data)
    if _are_events(counts) or (counts is not None and counts.x.max() <= 1):
        return Suits.POOR
    return Suits.POSSIBLE if _is_out_of_a_total(reading) else Suits.PLAIN


def _counts(reading: Reading[Any]) -> Suits:
    if reading.data.exposure is not None:
        return Suits.PLAIN
    if _are_events(reading.data) and not _is_out_of_a_total(reading):
        return Suits.PLAIN
    mean, variance = reading.data.moments
    return Suits.POOR if mean > _SMALL and variance < _LEAST_DISPERSION * mean else Suits.POSSIBLE


def _points(reading: Reading[Any]) -> Suits:
    """Whole numbers alone could be heads and tosses, and beside sorted values they could be frequencies."""
    x = reading.data.x
    measured = x[:, (x % 1 > 0).any(axis=0)]
    tally = measured.shape[1] == 1 == x.shape[1] - 1 and len(set(np.sign(np.diff(measured[:, 0])))) == 1
    return Suits.PLAIN if measured.size and not tally else Suits.POSSIBLE


_JUDGES: dict[str, Callable[[Reading[Any]], Suits]] = {
    COINS.name: _coins,
    GAUSSIANS.name: _values,
    ANSWERS.name: _answers,
    COUNTS.name: _counts,
    POINTS.name: _points,
}


def _are_runs_of_tosses(reading: Reading[Any]) -> bool:
    """Whether what was read as numbers is more likely sequences, such as 0110 and 1011."""
    if not (name := reading.choices.get("column")):
        return False
    cells = [
        cell.strip() for cell in reading.columns.at(name, reading.data.rows[:HEAD_ROWS] - reading.first_row)
    ]
    return not "".join(cells).strip("01") and max(map(len, cells)) > 2


def suitability(model: Model, reading: Reading[Any]) -> Suits:
    return Suits.POOR if _are_runs_of_tosses(reading) else _JUDGES[model.name](reading)


def alternative(attempt: Attempt) -> Alternative | None:
    """The other model that the same columns could well be meant for."""
    if attempt.reading is None:
        return None
    data, counted = attempt.reading.data, bool(attempt.choices.get("count"))
    match attempt.choices.get("layout"):
        case "values" | "frequencies" if _as_counts(data):
            return Alternative(COUNTS, "event_frequencies" if counted else "events")
        case "events" | "event_frequencies" | "measurements":
            return Alternative(GAUSSIANS, "frequencies" if counted else "values")
        case "columns":
            return Alternative(ANSWERS, "questions")
        case "questions" if data.yes_no:
            return Alternative(COINS, "columns")
    return None
