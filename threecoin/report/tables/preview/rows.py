"""Which of a table's rows the preview shows."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from threecoin.data.files.results import LEFT_OUT, PUT_BACK
from threecoin.data.symbols import shortened
from threecoin.scenes.attempts import Attempt
from threecoin.scenes.row_search import RowSearch

_FIRST_ROWS, _MARKED_ROWS, _SKIPPED_ROWS, _OPENED_ROWS = 3, 5, 20, 100


@dataclass(frozen=True)
class Row:
    number: int
    cells: list[str]
    reason: str  # the code of the note that lists it
    hidden_above: int

    @property
    def left_out(self) -> bool:
        return self.reason in LEFT_OUT

    @property
    def can_change(self) -> bool:
        return not self.left_out or self.reason in PUT_BACK


def _wanted(attempt: Attempt, search: RowSearch, last: int) -> set[int]:
    """The first rows and the last, those that something is said about, and those that the user opened."""
    if search.text:
        return set(search.found)
    wanted = {*range(attempt.first_row, attempt.first_row + _FIRST_ROWS), *[last] * (not attempt.is_partial)}
    by_weight = sorted(attempt.notes, key=lambda note: (note.code not in PUT_BACK, note.code not in LEFT_OUT))
    marked = [note.rows[:_MARKED_ROWS].tolist() for note in by_weight if note.code != "skipped"]
    wanted.update([row for rows in marked for row in rows][:_MARKED_ROWS])
    wanted.update(*(note.rows[:_SKIPPED_ROWS].tolist() for note in attempt.notes if note.code == "skipped"))
    where: dict[str, Any] = attempt.problem.details if attempt.problem else {}
    wanted.update(where.get("rows", [where.get("row", 0)]))
    return wanted | set(range(search.opened, search.opened + _OPENED_ROWS) if search.opened else ())


def rows_on_show(attempt: Attempt, names: list[str], search: RowSearch) -> tuple[list[Row], int]:
    """Also how many follow them unseen."""
    first, end = attempt.first_row, attempt.first_row + attempt.columns.height
    numbers = sorted(number for number in _wanted(attempt, search, end - 1) if first <= number < end)
    if not (names and numbers):
        return [], 0
    if not search.text:  # it would take no less room to say that a row or two are hidden
        numbers = [
            n for at, to in pairwise([*numbers, end]) for n in range(at, to if to - at < 4 else at + 1)
        ]
    by_weight = sorted(attempt.notes, key=lambda note: note.code in LEFT_OUT)
    reasons = {n: note.code for note in by_weight for n in note.rows[np.isin(note.rows, numbers)].tolist()}
    cells = zip(*(attempt.columns.at(name, [n - first for n in numbers]) for name in names), strict=True)
    rows = [
        Row(
            number, [shortened(cell.strip(), 40) for cell in row], reasons.get(number, ""), number - above - 1
        )
        for number, above, row in zip(numbers, [first - 1, *numbers], cells, strict=False)
    ]
    return rows, end - 1 - numbers[-1]
