"""Columns of a tick or nothing, in which an empty cell is an answer and not a gap."""

import numpy as np

from threecoin.data.files.column import Column
from threecoin.data.files.grid import Array, Mask
from threecoin.data.files.results import Note, Question
from threecoin.data.files.table import Table
from threecoin.data.files.vocabulary import ABSENT, FACES, MISSING, plain, single_toss
from threecoin.data.symbols import SIDES, VOCABULARIES, shortened

GAP = 2  # beside 0 for no and 1 for yes
_FEWEST_EMPTY = 3  # and a fifth of the rows, before a question that everyone got right looks ticked


def _only_mark(table: Table, column: Column) -> str:
    """The one thing that is written in the column, or "" if it holds several."""
    if len(column.times) != 1:
        return ""
    texts = column.texts.filter(column.tally(table.used) > 0).unique()[:100].to_pylist()
    marks = {single_toss(plain(text)) for text in texts} - MISSING
    is_sign = "+" in marks and "-" in texts
    return marks.pop() if len(marks) == 1 and not is_sign and not marks & FACES else ""


def _unticked(column: Column, mark: str) -> Mask:
    """R writes NA for an empty cell. Beside empty cells, NA says that the answer is not known."""
    if mark == "present":
        return column.among(["absent"]) if column.among(["absent"]).any() else column.blank
    return column.blank if column.blank.any() else column.among(MISSING - set(ABSENT))


def _has_opposite(mark: str, written: set[str]) -> bool:
    return any(
        words.get(other, words[mark]) != words[mark]
        for words in VOCABULARIES
        if mark in words
        for other in written
    )


def _ticked_columns(table: Table, columns: list[Column]) -> dict[Column, str]:
    """Each with its mark. Ask where the empty cells could as well be answers that are missing."""
    marks = {column: mark for column in columns if (mark := _only_mark(table, column))}
    empty = {column: np.count_nonzero(_unticked(column, marks[column]) & table.used) for column in marks}
    if not any(empty.values()):
        return {}
    alike = [column for column in table.columns.values() if column in columns or column.kind == "toss"]
    others = [column for column in alike if column not in marks and len(column.times) > 1]
    answers = {single_toss(text) for column in others for text in column.times}
    written = answers | set(marks.values())
    alone = [c for c, mark in marks.items() if mark not in answers and not _has_opposite(mark, written)]
    usual = max((np.count_nonzero(column.blank & table.used) for column in others), default=0)
    fewest = max(_FEWEST_EMPTY, np.count_nonzero(table.used) / 5, 2 * usual)
    unsure = [column for column in marks if column not in alone and empty[column] >= fewest]
    found = alone * any(empty[column] for column in alone) + unsure
    if found and "empty" not in table.choices:
        if unsure or len(columns) == 1:
            column = (unsure or found)[0]
            named = {"column": shortened(column.name), "mark": shortened(marks[column])}
            raise Question("which_empty", "empty", ["no", "missing"], **named)
        table.choices["empty"] = "no"
    return {column: marks[column] for column in found if table.choices["empty"] == "no"}


def _settle_rows_without_ticks(table: Table, columns: list[Column]) -> None:
    """Such a row is someone who ticked nothing, but it may look like a spacer or a footnote."""
    ticked = np.zeros_like(table.used)
    for column in columns:
        ticked |= ~column.blank
    below = ~np.logical_or.accumulate(ticked[::-1])[::-1]
    if len(columns) == len(table.columns):
        table.used |= table.empty & np.logical_or.accumulate(ticked) & ~below & ~table.skipped
    table.leave_out("footnote", np.logical_or.accumulate(below & table.empty) & ~table.kept)
    table.note("nothing_ticked", table.empty | below)


def read_ticks(table: Table, columns: list[Column]) -> dict[Column, Array]:
    """1, 0 or GAP for each row, for those of `columns` that hold one mark or nothing."""
    outcomes, named = {}, dict[str, list[str]]()
    heads_value = single_toss(plain(str(table.given.get("heads_value", ""))))
    for column, mark in _ticked_columns(table, columns).items():
        is_yes = mark == heads_value or (SIDES.get(mark) == "0") == (SIDES.get(heads_value) == "0")
        outcomes[column] = np.where(column.among(MISSING), np.int8(GAP), np.int8(is_yes))
        outcomes[column][_unticked(column, mark)] = not is_yes
        named.setdefault("empty_is_no" if is_yes else "empty_is_yes", []).append(column.name)
    table.notes += [Note(code, np.array([], int), tuple(names)) for code, names in named.items()]
    if outcomes and len(outcomes) == len(columns):
        _settle_rows_without_ticks(table, columns)
    return outcomes
