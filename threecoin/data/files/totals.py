"""Totals and summaries that do not say what they are, so that only their numbers give them away."""

from itertools import compress

import numpy as np

from threecoin.data.files.grid import Array, Mask
from threecoin.data.files.results import Question
from threecoin.data.files.table import Table
from threecoin.model.observations import MAX_MAGNITUDE

Numbers = tuple[Array, ...]

_LONGEST_FOOT = 8
_LONGEST_SEARCHED = 100_000  # rows in one block, and rows above a foot that is not set apart
_WINDOW = 64
_SMALLEST_SUM = 10


def _next_subtotal(numbers: Numbers, rows: Array, fewest: int) -> int:
    """Where among `rows` one is first the sum of those before it, in each column. 0 if none is."""
    length = _WINDOW
    while True:
        window, found = rows[:length], np.arange(min(length, len(rows))) >= fewest
        somewhere = np.zeros_like(found)
        for column in numbers:
            cells = np.nan_to_num(column[window].astype(float), posinf=0, neginf=0)
            adds_up = np.isclose(2 * cells, sums := cells.cumsum(), rtol=1e-9, atol=0)
            # After a missing cell, the other columns must tell.
            found &= adds_up | (np.logical_or.accumulate(np.isnan(column[window])) & (2 * cells > sums))
            somewhere |= adds_up & (cells != 0)
            if not found.any():
                break
        if (found := found & somewhere).any() or length >= min(len(rows), _LONGEST_SEARCHED):
            return int(found.argmax())
        if _has_outgrown(numbers[0], window):
            return 0
        length *= 8


def _has_outgrown(column: Array, window: Array) -> bool:
    """Whether the cells so far add up to more than any cell holds, and can only add up to more."""
    total = np.nansum(column[window].astype(float).clip(0, MAX_MAGNITUDE))
    return bool(np.fmin.reduce(column) >= 0 and total > np.fmax.reduce(column))


def _are_telling(sums: Array) -> bool:
    """Small whole numbers often add up by chance."""
    sums = np.abs(sums[np.isfinite(sums)])
    return bool(len(sums) and (sums.mean() >= _SMALLEST_SUM or (sums % 1).any()))


def _leading_pairs(numbers: Numbers, rows: Array) -> int:
    """How many blocks of one row `rows` begin with. A constant column is nothing else, however long."""
    upper, lower = rows[:-1:2], rows[1::2]
    for length in (1, len(lower)):  # most tables are ruled out by their first pair
        alike = np.all([column[upper[:length]] == column[lower[:length]] for column in numbers], axis=0)
        alike &= np.any(
            [np.nan_to_num(column[lower[:length]], posinf=0, neginf=0) for column in numbers], axis=0
        )
        if not alike.all():
            return int(alike.argmin())
    return len(lower)


def _subtotals(numbers: Numbers, rows: Array, fewest: int) -> list[int]:
    """The rows that close each block, if `rows` fall into such blocks from first to last."""
    paired = 2 * _leading_pairs(numbers, rows) if fewest == 1 else 0
    found, rest, several = rows[1:paired:2].tolist(), rows[paired:], 0
    while len(rest) > fewest and (position := _next_subtotal(numbers, rest, fewest)):
        found.append(int(rest[position]))
        rest, several = rest[position + 1 :], several + (position > 1)
    if several < max(2, len(found) / 2) or not any(_are_telling(column[found]) for column in numbers):
        return []
    if len(rest) == 1 and _next_subtotal(numbers, np.array([*found, rest[0]]), len(found)):
        return [*found, int(rest[0])]  # the grand total
    return [] if len(rest) and several < 4 else found


def _summed_rows(table: Table) -> list[Array]:
    """A row that has been left out since may or may not be in the file's sums."""
    every = table.filled & ~table.summaries
    return [np.flatnonzero(rows) for rows in [every] + [table.used] * (not np.array_equal(every, table.used))]


def _find_subtotals(table: Table, numbers: Numbers) -> list[int]:
    """Below each block, or above it as in a pivot table."""
    for rows in _summed_rows(table):
        for fewest in (2, 1):
            for ordered in (rows, rows[::-1], rows[-2::-1]):
                if found := _subtotals(numbers, ordered, fewest):
                    is_grand = _next_subtotal(numbers, np.array([*found, rows[-1]]), len(found))
                    return found + [int(rows[-1])] * bool(is_grand)
    return []


def _decimals(cells: Array) -> int:
    """The most that any of these needs."""
    cells = np.fmod(np.nan_to_num(cells, posinf=0, neginf=0), 1e15)
    return next((digits for digits in range(9) if (cells.round(digits) == cells).all()), 9)


def _statistics_in(foot: Array, above: Array) -> list[set[str]]:
    """For each cell of a column's `foot`, the statistics of the cells `above` that round to it."""
    above = above[np.abs(above) <= MAX_MAGNITUDE].astype(float)
    if len(above) < 3:
        return [set() for _ in foot]
    n, deviations = len(above), np.array([above.std(), above.std(ddof=1)])
    known = {"sum": above.sum(), "mean": above.mean(), "deviation": deviations, "variance": deviations**2}
    known |= {"error": deviations[1] / n**0.5, "n": n, "cell": np.percentile(above, [0, 25, 50, 75, 100])}
    # A cell with too few digits is close to everything.
    margins = [min(0.5000001 / 10 ** _decimals(cell), deviations[0] / 20) for cell in foot]
    return [
        {name for name in known if (np.abs(known[name] - cell) <= margin).any()}
        for cell, margin in zip(foot, margins, strict=True)
    ]


def _statistics(numbers: Numbers, rows: Array, length: int) -> list[set[str]]:
    """What each of the last rows could be, in all columns alike."""
    found: list[set[str]] = []
    for column in numbers:
        own = _statistics_in(column[rows[-length:]], column[rows[:-length]])
        found = [both & one for both, one in zip(found or own, own, strict=True)]
        if not any(found):
            break
    return found


def _set_apart(table: Table, rows: Array) -> int:
    """How many of the last rows follow the only empty row, or alone have no label."""
    last = rows[-_LONGEST_FOOT - 1 :]
    for label in table.given_to("label"):
        if (
            0 < (unnamed := np.count_nonzero(label.blank[rows])) < len(last)
            and label.blank[last[-unnamed:]].all()
        ):
            return int(unnamed)
    spacers = np.flatnonzero(table.empty[rows[0] : rows[-1]]) + rows[0]
    return int(np.count_nonzero(last > spacers[0])) % len(last) if len(spacers) else 0


def _check_foot(table: Table, numbers: Numbers, rows: Array) -> None:
    """A block of statistics under the data is left out if it is set apart. Otherwise ask."""
    rows = np.flatnonzero(table.used)
    if len(rows) < 4:
        return None
    telling = {"sum", "mean", "deviation", "variance"}
    if length := _set_apart(table, rows):
        found = _statistics(numbers, rows, length)
        foot, kinds = table.mask(rows[-length:]), telling & set().union(*found)
        if all(found) and ("sum" in kinds or (length > 1 and len(kinds) > 1)):
            return table.leave_out("summary", foot & ~table.kept)
        if kinds and 2 * sum(map(bool, found)) >= length:
            return _ask(table, foot)
    if len(rows) > _LONGEST_SEARCHED or table.given_to("label"):
        return None
    # Amid data, only digits that no measurement has tell a mean from a value that is close to it.
    written = _decimals(numbers[0][rows[: max(len(rows) - _LONGEST_FOOT, 3)][-1000:]])
    for length in range(min(_LONGEST_FOOT, len(rows) - 3), 0, -1):
        longer = [_decimals(cell) > written for cell in numbers[0][rows[-length:]]]
        found = _statistics(numbers, rows, length) if any(longer) else []
        if any(kinds & telling for kinds in compress(found, longer)):
            return _ask(table, table.mask(rows[-length:]))
    return None


def _ask(table: Table, rows: Mask) -> None:
    if numbers := table.undecided(rows):
        raise Question(
            "which_totals", "skip", [",".join(map(str, numbers)), ""], row=numbers[0], rows=numbers[:20]
        )


def _note_last_sum(table: Table, numbers: Numbers) -> None:
    last = len(table.used) - 1 - int(table.used[::-1].argmax())
    above = table.used[:last]
    sums = (
        n[last] and np.isclose(n[last], np.nansum(n[:last], where=above), rtol=1e-9, atol=0) for n in numbers
    )
    if np.count_nonzero(above) >= 3 and not table.kept[last] and all(sums):
        table.note("maybe_total", table.mask([last]))


def leave_out_totals(table: Table, numbers: Numbers) -> None:
    """Named rows that add up in several columns are no accident. Others may be, so ask."""
    if found := _find_subtotals(table, numbers):
        if len(numbers) > 1 and table.given_to("label"):
            table.leave_out("subtotal", table.mask(found) & ~table.kept)
        else:
            _ask(table, table.mask(found))
    for rows in _summed_rows(table):
        _check_foot(table, numbers, rows)
    _note_last_sum(table, numbers)
