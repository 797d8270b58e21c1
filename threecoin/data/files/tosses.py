"""Trials of tosses from a table."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from threecoin.data.files.book import Book, File, Header, open_any
from threecoin.data.files.layouts import toss_roles
from threecoin.data.files.numbers import read_counts
from threecoin.data.files.outcomes import read_outcomes, read_sequences
from threecoin.data.files.results import Reading
from threecoin.data.files.roles import TOSS_ROLES, Roles
from threecoin.data.files.table import Table
from threecoin.model.errors import InputError
from threecoin.model.observations import MAX_COUNT, MAX_TOSSES, Tosses

Numbers = NDArray[Any]


def _read_total(table: Table, tosses: str | int) -> Numbers:
    if isinstance(tosses, str):
        return read_counts(table, tosses, 1, MAX_TOSSES)
    if not 1 <= tosses <= MAX_TOSSES:
        raise InputError(
            "not_whole", name="tosses", row=table.first_row, value=tosses, least=1, most=MAX_TOSSES
        )
    return np.full(len(table.used), float(tosses))


def _read_heads(table: Table, roles: Roles) -> tuple[Numbers, Numbers]:
    heads = read_counts(table, roles["heads"], 0, MAX_TOSSES)
    tails = read_counts(table, roles["tails"], 0, MAX_TOSSES) if roles["tails"] else np.nan
    tosses = _read_total(table, roles["tosses"]) if roles["tosses"] else heads + tails
    column = table.column(roles["heads"])
    table.refuse("cell_excess", column, heads > tosses)
    if roles["tails"]:
        table.refuse("cell_sum_differs", column, np.abs(heads + tails - tosses) > 0)
        table.refuse("cell_trial_length", column, (tosses < 1) | (tosses > MAX_TOSSES), limit=MAX_TOSSES)
    return heads, np.where(np.isnan(heads), np.nan, tosses)


def _read_rows(table: Table, roles: Roles, heads_value: str | None) -> tuple[Numbers, Numbers]:
    """Heads and tosses per row. A row with a missing cell has no tosses, or NaN."""
    if roles["heads"]:
        return _read_heads(table, roles)
    if not roles["sequence"]:
        return read_outcomes(table, roles["columns"] or [roles["outcome"]], heads_value)
    heads, tosses = read_sequences(table, roles["sequence"], heads_value if not roles["tosses"] else None)
    if not roles["tosses"]:
        return heads, tosses
    full = _read_total(table, roles["tosses"])  # makes up for leading zeros that a spreadsheet dropped
    table.refuse("cell_too_long", table.column(roles["sequence"]), tosses > full)
    if heads_value is not None:
        flipped = read_sequences(table, roles["sequence"], heads_value)[0]
        heads = heads if np.array_equal(flipped, heads) else full - heads
    return heads, np.where(tosses > 0, full, 0)


def _pool(table: Table, roles: Roles, heads: Numbers, tosses: Numbers, count: Numbers | None) -> Tosses:
    """A trial per group, in order of first appearance. A frequency multiplies its row's tosses."""
    if count is not None:
        heads, tosses = heads * count, tosses * count
    rows = np.flatnonzero(table.used)
    groups = table.column(roles["group"]).groups(rows)
    heads, tosses = np.bincount(groups, heads[rows]), np.bincount(groups, tosses[rows])
    first = np.zeros(len(heads), np.intp)
    np.maximum.at(first, groups, len(table.used) - rows)
    first = len(table.used) - first
    order = np.flatnonzero(tosses)
    order = order[np.argsort(first[order], kind="stable")]
    labels = table.labels(roles["label"] or roles["group"], first[order])
    return Tosses(heads[order], tosses[order], labels=labels, rows=first[order] + table.first_row)


def tosses_from(
    book: Book,
    *,
    sheet: str | None = None,
    header: Header = None,
    heads_value: object = None,
    decimal: str | None = None,
    **chosen: Any,
) -> Reading[Tosses]:
    """`read_tosses` for a file that is already open, with how it was read and what was left out."""
    if unknown := chosen.keys() - set(TOSS_ROLES):
        raise TypeError(f"unexpected keyword argument {unknown.pop()!r}")
    table = book.table(sheet, header, decimal)
    table.check_shape()
    roles = toss_roles(table, dict.fromkeys(TOSS_ROLES) | chosen)
    heads_value = None if heads_value in (None, "") or roles["heads"] else str(heads_value)
    heads, tosses = _read_rows(table, roles, heads_value)
    count = read_counts(table, roles["count"], 0, MAX_COUNT) if roles["count"] else None

    missing = ~(tosses > 0)
    if count is not None:
        missing |= np.isnan(count)
    if roles["group"]:
        group = table.column(roles["group"])
        nameless = group.blank & table.used & ~missing
        if 3 * np.count_nonzero(nameless) > np.count_nonzero(table.used):
            table.refuse("group_blank", group, nameless)
        missing |= group.blank
    table.leave_out("missing", missing)
    if roles["heads"]:
        table.check_last_row([heads, tosses], roles["label"] or roles["group"])

    if roles["group"]:
        data = _pool(table, roles, heads, tosses, count)
    else:
        rows = np.flatnonzero(table.used)
        labels = table.labels(roles["label"], rows)
        count = None if count is None else count[rows]
        data = Tosses(heads[rows], tosses[rows], count, labels=labels, rows=rows + table.first_row)
    heads_name = roles["heads"] or heads_value or table.heads_name
    return Reading(data, table.choices(roles | {"heads_value": heads_value}), table.notes, heads_name)


def read_tosses(
    file: File,
    *,
    sheet: str | None = None,
    heads: str | None = None,
    tosses: str | int | None = None,
    tails: str | None = None,
    outcome: str | None = None,
    sequence: str | None = None,
    columns: Sequence[str] | None = None,
    group: str | None = None,
    count: str | None = None,
    label: str | None = None,
    heads_value: str | int | None = None,
    decimal: str | None = None,
    header: Header = None,
) -> Tosses:
    """Tosses from a CSV, text or Excel file, given as a path, bytes or an open file.

    A clear layout needs no keywords. Otherwise name the columns: `heads` with `tosses` (or one number) or
    `tails`; or `outcome`, with a toss per row; or `sequence`, such as HHT; or `columns`, with a toss each.
    Rows that share a `group` form one trial, and `count` is a row's frequency. Rows left out give a warning.
    """
    reading = tosses_from(
        open_any(file),
        sheet=sheet,
        heads=heads,
        tosses=tosses,
        tails=tails,
        outcome=outcome,
        sequence=sequence,
        columns=columns,
        group=group,
        count=count,
        label=label,
        heads_value=heads_value,
        decimal=decimal,
        header=header,
    )
    reading.warn()
    return reading.data
