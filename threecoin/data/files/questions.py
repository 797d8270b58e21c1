"""Which columns of a table are questions. One that could be a question is never passed over in silence."""

from collections import Counter

import numpy as np

from threecoin.data.files.column import Column
from threecoin.data.files.grid import HEAD_ROWS
from threecoin.data.files.results import Note
from threecoin.data.files.table import Table, as_list
from threecoin.data.files.tosses import cast_columns
from threecoin.data.files.vocabulary import single_toss
from threecoin.data.scales import Scale, scales_of, whole
from threecoin.model.observations import MAX_ANSWERS, YES_NO

_RECURRING = 3  # how often, on average, any other words must each be given to pass for answers


def cast_questions(table: Table) -> None:
    if table.given_to("columns"):
        return
    scales = _scales([column for column in table.free if column.kind != "sequence" or not column.numeric])
    # "Team" or "Time" may be a thing that was rated. Answers in words leave no doubt of it.
    plain = [c for c, scale in scales.items() if scale.familiar and (_is_unnamed(c) or _is_worded(c, scale))]
    yes_no = [c for c in table.free if c.kind == "toss" and _is_unnamed(c) and scales[c].answers == YES_NO]
    yes_no += [
        c for c in table.free if c.kind == "toss" and _is_unnamed(c) and len(c.times) == 1 and c not in yes_no
    ]
    rated = [column for column in plain if scales[column].answers != YES_NO and column not in yes_no]
    scores = _scores(table, yes_no, [column for column in rated if column.numeric])
    rated = [column for column in rated if column not in scores]
    others = [c for c, scale in scales.items() if c not in (*rated, *yes_no, *scores) and _recurs(c, scale)]
    worded = [column for column in others if _is_unnamed(column) and not column.numeric]
    if len(worded) > max(len(rated) + len(yes_no), 1):
        rated += worded
    too_long = [column for column in rated if len(scales[column].answers) > MAX_ANSWERS]
    rated = [column for column in rated if column not in too_long]

    if len(rated) + len(yes_no) < 2 or not rated or _may_be_frequency(table, rated, yes_no):
        cast_columns(table)
    else:
        table.choices["columns"] = [column.name for column in table.free if column in (*rated, *yes_no)]
        used = {text for column in rated for text in column.times}
        others = [c for c in others if _is_unnamed(c) or (len(c.times) > 2 and c.times.keys() <= used)]
        if ignored := [c.name for c in (*scores, *too_long) if c.kind != "id"]:
            table.choices["ignore"] = [*as_list(table.choices.get("ignore")), *ignored]
        _note(table, "too_many_answers", too_long)
        worded = others
    _note(table, "not_a_question", [column for column in worded if column in table.free])


def _scales(columns: list[Column]) -> dict[Column, Scale]:
    given = [Counter[str]() for _ in columns]
    for times, column in zip(given, columns, strict=True):
        for text, n in column.times.items():
            times[whole(single_toss(text))] += n
    # A score or a row number beside 0s and 1s does not make a stray 2 among them a rating.
    tosses = [n for n, column in enumerate(columns) if column.kind == "toss"]
    scales = dict(zip(columns, scales_of(given), strict=True))
    return scales | dict(
        zip((columns[n] for n in tosses), scales_of([given[n] for n in tosses]), strict=True)
    )


def _is_unnamed(column: Column) -> bool:
    """Whether nothing says that it is a label, a trait or an amount."""
    return column.kind != "id" and column.hint in (None, "value")


def _is_worded(column: Column, scale: Scale) -> bool:
    return (
        not column.numeric and len(scale.answers) > 2 and not any(text[0].isdigit() for text in scale.answers)
    )


def _recurs(column: Column, scale: Scale) -> bool:
    return 2 <= len(scale.answers) <= min(MAX_ANSWERS, column.times.total() / _RECURRING)


def _scores(table: Table, yes_no: list[Column], ratings: list[Column]) -> list[Column]:
    """The columns that add up or average the others."""
    candidates = [c for c in table.free if c.numeric and c.kind == "number"]
    if not candidates:
        return []
    cells = {c: c.first_numbers()[table.used[:HEAD_ROWS]] for c in {*yes_no, *ratings, *candidates}}
    found = []
    for parts in (yes_no, ratings, yes_no + ratings):
        values = np.array([cells[column] for column in parts]).reshape(len(parts), -1 if parts else 0)
        for column in candidates if len(parts) > 1 else []:
            rest = values[[part is not column for part in parts]]
            total, given = np.nansum(rest, axis=0), np.isfinite(rest).sum(axis=0).clip(1)
            ways = [total, given - total] if column.whole else [total / given]
            if len(rest) > 1 and any(np.allclose(cells[column], way, 0, 0.051) for way in ways):
                found.append(column)
    return list(dict.fromkeys(found))


def _may_be_frequency(table: Table, rated: list[Column], yes_no: list[Column]) -> bool:
    """A lone column of numbers, beside patterns of yes and no that never repeat."""
    if len(rated) > 1 or not rated[0].numeric:
        return False
    patterns = np.array([column.keys[:HEAD_ROWS][table.used[:HEAD_ROWS]] for column in yes_no]).T
    return len(np.unique(patterns, axis=0)) == len(patterns)


def _note(table: Table, code: str, columns: list[Column]) -> None:
    if columns:
        table.notes.append(Note(code, np.array([], int), tuple(column.name for column in columns)))
