"""The table of collected answers, as it is pasted from a spreadsheet or from a form's CSV."""

import csv
import io
import re
from collections.abc import Container
from typing import NamedTuple

from threecoin.data.symbols import PLAIN, shortened
from threecoin.model.errors import InputError
from threecoin.scenes.homework.class_list import MAX_STUDENTS, id_heading_rank, tidy
from threecoin.scenes.homework.exercises import QUESTIONS
from threecoin.scenes.homework.problems import id_key

MAX_TEXT = 2_000_000
MAX_ROWS = 2 * MAX_STUDENTS
_TITLE_ROWS = 20
_LABEL = re.compile(r"(?<![A-Z0-9])([A-Z]) ?0?([0-9]{1,2})(?![0-9])")
# A form that is set up as a quiz adds these columns to each question.
_NOT_AN_ANSWER = re.compile(r"^(points|feedback) - |\[(score|feedback)]$|^(分数|反馈) - ", re.IGNORECASE)
_SEED_HEADINGS = ("seed", "种子")


class Row(NamedTuple):
    number: int  # as a spreadsheet shows it
    id: str
    cells: dict[str, str]  # by the question's label
    overflows: bool  # whether it has more cells than the headings, so that some may stand in the wrong column


class Collected(NamedTuple):
    id_heading: str
    labels: list[str]  # of the questions that have a column
    rows: list[Row]
    seeds: set[str]  # what the table says of the assignment's seed, if it has that column


def read_collected(text: str, known: Container[str] = ()) -> Collected:
    """`known` are the keys of the class's ids, which help to find their column."""
    if len(text) > MAX_TEXT:
        raise InputError("answers_too_long", limit=MAX_ROWS)
    separator, table, top = _table(text)
    headings = [tidy(cell) for cell in table[top]]
    body = {
        number: [tidy(cell) for cell in row] + [""] * (len(headings) - len(row))
        for number, row in enumerate(table[top + 1 :], top + 2)
        if "".join(row).strip() and row != table[top]
    }
    if len(body) > MAX_ROWS:
        raise InputError("answers_too_long", limit=MAX_ROWS)
    columns = _question_columns(headings)
    seeds = [column for column, heading in enumerate(headings) if heading.lower() in _SEED_HEADINGS]
    others = [column for column in range(len(headings)) if column not in (*columns.values(), *seeds)]
    ids = _id_column(headings, others, list(body.values()), known)
    rows = [
        Row(
            number,
            row[ids],
            {label: row[column] for label, column in columns.items()},
            # A decimal comma among commas pushes the later cells along, even where the last are blank.
            len(row) > len(headings) and (separator == "," or any(row[len(headings) :])),
        )
        for number, row in body.items()
    ]
    stated = {row[column] for row in body.values() for column in seeds if len(row) == len(headings)}
    return Collected(headings[ids], list(columns), rows, stated - {""})


def _label_in(heading: str) -> str | None:
    found = (letter + number for letter, number in _LABEL.findall(heading.translate(PLAIN).upper()))
    return None if _NOT_AN_ANSWER.search(heading) else next(filter(QUESTIONS.__contains__, found), None)


def _table(text: str) -> tuple[str, list[list[str]], int]:
    """The separator and the row of headings that give the most questions, and all rows."""
    best, most = None, 0
    for separator in "\t,;":
        try:
            table = list(csv.reader(io.StringIO(text, newline=None), delimiter=separator))
        except csv.Error:
            continue
        for top, row in enumerate(table[:_TITLE_ROWS]):
            if len(row) > 1 and (found := len(set(map(_label_in, row)) - {None})) > most:
                best, most = (separator, table, top), found
    if best is None:
        raise InputError("answers_no_headings")
    for number, row in enumerate(best[1][best[2] + 1 :], best[2] + 2):
        if any("\n" in cell and cell.count(best[0]) >= len(best[1][best[2]]) - 1 > 1 for cell in row):
            raise InputError("answers_open_quote", row=number)
    return best


def _question_columns(headings: list[str]) -> dict[str, int]:
    columns: dict[str, int] = {}
    for column, heading in enumerate(headings):
        if label := _label_in(heading):
            if label in columns:
                first, second = (shortened(headings[each]) for each in (columns[label], column))
                raise InputError("answers_repeated_column", label=label, first=first, second=second)
            columns[label] = column
    return columns


def _id_column(headings: list[str], columns: list[int], rows: list[list[str]], known: Container[str]) -> int:
    """Of the columns that hold many of the class's ids, the one whose heading says so best."""
    matches = {
        column: len({key for row in rows if (key := id_key(row[column])) in known}) for column in columns
    }
    most = max(matches.values(), default=0)
    likely = [column for column in columns if 2 * matches[column] >= most]
    best = max(likely, key=lambda column: (id_heading_rank(headings[column]), matches[column]), default=None)
    if best is None or not (most or id_heading_rank(headings[best]) or len(columns) == 1):
        raise InputError("answers_no_ids")
    return best
