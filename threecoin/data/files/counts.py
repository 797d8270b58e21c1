"""Counts of events from a table: a count per row, perhaps with its exposure or with how often it was seen."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from threecoin.data.files.book import File
from threecoin.data.files.column import Column
from threecoin.data.files.grid import HEAD_ROWS
from threecoin.data.files.numbers import read_numbers, read_whole_numbers
from threecoin.data.files.reader import Layout, Numbers, Reader
from threecoin.data.files.results import Note, Question
from threecoin.data.files.table import Table
from threecoin.data.files.values import cast_frequencies, cast_values
from threecoin.data.files.vocabulary import plain
from threecoin.model.observations import MAX_COUNT, MAX_EXPOSURE, MIN_EXPOSURE, Counts

_SURELY_EXPOSURE = re.compile("exposure|暴露量?")
_EXPOSURE = re.compile(
    r"(?<![a-z])(exposure|days|hours|hrs|weeks|months|years|minutes|nights|duration|time|follow.?up|length|area"
    r"|volume|distance|km|miles|metres|meters|pop|population|effort|at.risk)(?![a-z])"
    "|暴露|天数|日数|时长|时间|小时|周数|月数|年数|人年|工时|长度|面积|体积|里程|人口"
)
_PER = re.compile(r"(?<![a-z])(per|in|last|past|rate)(?![a-z])|/|每|率")  # "calls in 7 days" counts calls


def _may_be_exposure(column: Column) -> bool:
    if not column.numeric or column.kind != "number" or column.may_count or column.hint == "survey_weight":
        return False
    return not any(text.startswith("-") for text in column.times) and (
        _is_named_so(column) or (column.hint != "trait" and len(column.times) > 1)
    )


def _is_named_so(column: Column) -> bool:
    name = plain(column.name)
    return bool(_EXPOSURE.search(name) and not _PER.search(re.sub(r"\(.*\)", "", name)))


def _cast(cast_events: Callable[[Table], None], table: Table) -> None:
    """A wrong guess would give false groups, so only a column called "exposure" is taken unasked."""
    choices, open_question = table.choices, table.choices.get("exposure") is None
    named = [column for column in table.free if _may_be_exposure(column) and _is_named_so(column)]
    rest = [c for c in table.free if c.whole and c.kind != "id" and c not in named and not c.may_count]
    if named and len(rest) == 1 and not table.given_to("column"):
        choices["column"] = rest[0].name
    cast_events(table)
    if not open_question:
        return
    options = sorted((c for c in table.free if _may_be_exposure(c)), key=lambda c: c not in named)
    if sure := [column for column in options if _SURELY_EXPOSURE.fullmatch(plain(column.name))]:
        choices["exposure"] = sure[0].name
    elif table.told:
        choices["exposure"] = ""
        table.notes += [Note("not_exposure", np.array([], int), (c.name,)) for c in options if c in named]
    elif not options:
        choices["exposure"] = ""
    elif "count" in choices or not _is_tally(table, options):
        raise Question("which_exposure", "exposure", [*(column.name for column in options), ""])


def _is_tally(table: Table, others: list[Column]) -> bool:
    """Rising counts beside whole numbers, which more likely say how often. That is then asked first."""
    counts = table.given_to("column")[0].first_numbers()[table.used[:HEAD_ROWS]]
    return bool((np.diff(counts) > 0).all()) and any(c.whole and c.hint != "trait" for c in others)


def _read(table: Table) -> Numbers:
    x = read_whole_numbers(table, table.given_to("column")[0], 0, MAX_COUNT)
    if not (columns := table.given_to("exposure")):
        return (x,)
    t = read_numbers(table, columns[0])
    table.leave_out("unexposed", (t == 0) & (x == 0))
    limits = {"least": MIN_EXPOSURE, "most": MAX_EXPOSURE}
    table.refuse("cell_exposure", columns[0], (t < MIN_EXPOSURE) | (t > MAX_EXPOSURE), **limits)
    table.build = lambda x, t, count=None, **rest: Counts(x, count, t, **rest)
    return x, t


_ROLES = ("column", "exposure")
_LAYOUTS = (
    Layout("events", _ROLES, partial(_cast, cast_values), _read),
    Layout("event_frequencies", _ROLES, partial(_cast, cast_frequencies), _read, unasked=False),
)
counts_from = Reader(Counts, _LAYOUTS, derived=lambda x, *t: [x / each for each in t])


def read_counts(file: File, **choices: Any) -> Counts:
    """Counts of events from a CSV, text or workbook file, given as a path, bytes or an open file.

    Name the `column` if several hold numbers, as `exposure` any that says over how many days, metres or
    people each count was made, and as `count` any that says how often each count was seen.
    Rows left out give a warning. docs/data.md lists the keywords.
    """
    return counts_from.load(file, choices)
