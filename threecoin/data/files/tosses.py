"""Tosses from a table: as counts, a column per toss, sequences, or a row per toss."""

import re
from typing import Any

import numpy as np

from threecoin.data.files.book import File
from threecoin.data.files.column import Column
from threecoin.data.files.groups import cast_group
from threecoin.data.files.numbers import read_total, read_whole_numbers
from threecoin.data.files.outcomes import read_outcomes, read_sequences
from threecoin.data.files.reader import Layout, Numbers, Reader
from threecoin.data.files.results import Question
from threecoin.data.files.table import Table
from threecoin.model.observations import MAX_TOSSES, Tosses


def _named(table: Table, *hints: str) -> list[Column]:
    """The columns of numbers with such a name, those that are all mistakes included."""
    return [c for c in table.free if c.hint in hints and c.kind != "id" and (c.numeric or c.kind == "text")]


def _cast_counts(table: Table) -> None:
    table.give("heads", _named(table, "heads"))
    tails, tallied = _named(table, "tails"), table.given_to("heads")[0].counting
    # Beside tails, or beside heads that run 0, 1, 2, "n" may be a frequency. 次数 is as often one anywhere.
    sizes = [c for c in _named(table, "size") if c.name.isascii() and not (tallied and len(c.times) > 1)]
    table.give("tosses", _named(table, "tosses") or ([] if tails or table.given_to("tails") else sizes))
    if len(tails) == 1 and "tosses" not in table.given:
        table.choices.setdefault("tails", tails[0].name)


def _cast_tails(table: Table) -> None:
    table.give("heads", _named(table, "heads"))
    table.give("tails", _named(table, "tails"))


def _read_counts(table: Table) -> Numbers:
    (column,) = table.given_to("heads")
    table.heads_name = column.name
    heads = read_whole_numbers(table, column, 0, MAX_TOSSES)
    sums = [heads + read_whole_numbers(table, tails, 0, MAX_TOSSES) for tails in table.given_to("tails")]
    tosses = sums[0] if (total := read_total(table)) is None else total
    table.refuse("cell_excess", column, heads > tosses)
    if sums:
        table.refuse("cell_sum_differs", column, sums[0] != tosses)
        table.refuse("cell_trial_length", column, (tosses < 1) | (tosses > MAX_TOSSES), limit=MAX_TOSSES)
    return heads, tosses


def _holders(table: Table, kind: str) -> list[Column]:
    """The columns that hold the tosses themselves. Failing those, words of the user's own, or mistakes."""
    counted = ("heads",) * bool(_named(table, "tosses", "tails", "size")) + ("tosses", "tails", "size")
    rest = [
        c
        for c in table.free
        if c.kind != "id" and c.hint not in ("count", "weight", "survey_weight", "trait")
    ]
    rest = [column for column in rest if not (column.numeric and column.hint in counted)]
    found = [column for column in rest if column.kind in ("toss", "sequence")]
    found = found or [column for column in rest if column.hint in ("outcome", "sequence")]
    if not found and not any(c.numeric and c.kind != "id" and not c.may_count for c in table.free):
        found = [c for c in rest if c.kind == "text" and (len(c.times) <= 2 or len(rest) == 1)]
    return [column for column in found if ("sequence" in (column.kind, column.hint)) == (kind == "sequence")]


def _cast_outcome(table: Table) -> None:
    holders = [c for c in _holders(table, "toss") if c.hint != "tails"]  # is "yes" under "failed" heads?
    table.give("outcome", [column for column in holders if column.hint == "outcome"] or holders)
    cast_group(table)


def _cast_sequence(table: Table) -> None:
    table.give("sequence", _holders(table, "sequence"))


def cast_columns(table: Table) -> None:
    """All the columns named alike, such as q1, q2 and q3, or else all that hold a toss."""
    if table.given_to("columns"):
        return
    holders = _holders(table, "toss")
    stems = {c: re.sub(r"\d+|[一二三四五六七八九十]+", "#", c.name.lower()) for c in table.free}
    families = {stems[column] for column in holders if "#" in stems[column]}
    found = [column for column in stems if {stems[column]} == families and column.kind != "id"] or holders
    names = [c.name for c in stems if c in found or (c in holders and len(c.times) < 3)]
    if len(found) > 1:  # after a question, the preview shows these as proposed
        table.choices["columns"] = names
    if len(found) < max(2, len(names)) or any(column.hint for column in found):
        raise Question("which_columns", "columns", [column.name for column in stems])


def _derived(heads: Any, tosses: Any) -> Numbers:
    return heads, tosses, np.max(tosses, initial=0), tosses - heads, 100.0 * heads / tosses


_ANY = ("group", "heads_value")
_LAYOUTS = (
    Layout("counts", ("heads", "tosses", "tails", *_ANY), _cast_counts, _read_counts),
    Layout("tails", ("heads", "tails", *_ANY), _cast_tails, _read_counts),
    Layout("columns", ("columns", *_ANY), cast_columns, read_outcomes),
    Layout("sequence", ("sequence", "tosses", *_ANY), _cast_sequence, read_sequences),
    Layout("outcome", ("outcome", *_ANY), _cast_outcome, read_outcomes),
)
tosses_from = Reader(Tosses, _LAYOUTS, is_frequency=any, derived=_derived)


def read_tosses(file: File, **choices: Any) -> Tosses:
    """Tosses from a CSV, text or workbook file, given as a path, bytes or an open file.

    A clear layout needs no keywords. Otherwise name the columns: `heads` with `tosses` (or one number) or
    `tails`; or `outcome`, with a toss per row; or `sequence`, such as HHT; or `columns`, with a toss each.
    Rows that share a `group` form one observation. Rows left out give a warning.
    docs/data.md lists the keywords.
    """
    return tosses_from.load(file, choices)
