"""A finding to take away: the user's table with its groups."""

import codecs
import io
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from threecoin.data.files.results import LEFT_OUT, Reading
from threecoin.model.observations import Floats, Integers
from threecoin.report.export.csv_file import FORMULA
from threecoin.report.finding.own_table import reading_of, separator_of
from threecoin.report.finding.panels import Panels
from threecoin.report.finding.summary import Summary
from threecoin.scenes.sources import Source
from threecoin.text import catalogue

_ROWS_AT_A_TIME = 200_000
# Dashes, a number with any unit, and whatever begins with no sign: none of these is a formula.
_PLAIN = r" *([-+]+|[-+][0-9.,]+([eE][-+]?[0-9]+)? ?[%°/\pL]{0,6}|[^-+=@＝＋－＠\";\t\r\n ][^;\t\r\n]*)? *"


def grouped_table(panels: Panels) -> bytes:
    """Every row and column of the user's table, and then each row's group and its probability."""
    found, summary = panels.found, panels.summary
    reasons = [(found.strays, summary.say("finding.reason.stray"))]
    reasons += [(pile.rows, summary.pile_reason(pile)) for pile in found.piles]
    own = {} if reading_of(panels.source) else panels.whole_table()
    return table_with_groups(summary, panels.source, own, found.groups, found.probabilities, reasons)


def table_with_groups(
    summary: Summary,
    source: Source,
    columns: dict[str, Any],
    groups: Integers,
    probabilities: Floats,
    reasons: list[tuple[Integers, str]],
    no_group: str = "",
) -> bytes:
    """The source's own table, or else `columns`. `reasons` say why some rows of the data have `no_group`."""
    say, reading, separator = summary.say, reading_of(source), separator_of(source)
    observation = np.arange(len(groups)) if reading is None else reading.observation
    why = np.zeros(len(groups), np.int64)
    for index, (rows, _) in enumerate(reasons, 2):
        why[rows] = index
    notes, why = ["", say("finding.reason.unread"), *(text for _, text in reasons)], why[observation]
    why[observation < 0] = 1
    for rows, text in _left_out(summary, reading):
        why[rows[observation[rows] < 0]] = len(notes)
        notes.append(text)
    # A row that the reader left out is -2 here, and one that was set aside -1.
    indices = np.where(observation < 0, -2, groups[observation])
    names = ["", no_group or summary.name(-1), *map(summary.name, range(summary.found.components))]
    chances = pa.array(probabilities[observation].round(4), mask=indices < 0).cast(pa.string())
    commas = reading is not None and reading.choices.get("decimal") == ","
    added = {
        say("groups.group"): pa.array(names).take(indices + 2),
        say("groups.probability"): pc.replace_substring(chances, ".", ",") if commas else chances,
    } | ({say("groups.reason"): pa.array(notes).take(why)} if why.any() else {})
    table = dict(reading.columns.packed) if reading else {name: _texts(c) for name, c in columns.items()}
    for heading, cells in added.items():
        while heading in table:
            heading += " (threecoin)"
        table[heading] = cells
    return _as_csv(table, separator)


def _left_out(summary: Summary, reading: Reading[Any] | None) -> Iterator[tuple[Integers, str]]:
    """The rows of the table that its reader left out, each with the reason."""
    for note in reading.notes if reading else ():
        if reading and note.code in LEFT_OUT and f"finding.reason.{note.code}" in catalogue("en"):
            rows = np.asarray(note.rows, np.int64) - reading.first_row
            yield (
                rows[(rows >= 0) & (rows < len(reading.observation))],
                summary.say(f"finding.reason.{note.code}"),
            )


def _texts(cells: Any) -> pa.Array:
    return pa.array(cells, from_pandas=True).cast(pa.string())


def _as_csv(table: dict[str, pa.Array], separator: str) -> bytes:
    """Each cell as it was, unless a spreadsheet would take it for a formula."""

    def written(cells: pa.Array) -> pa.Array:
        cells = cells.cast(pa.string()).fill_null("")
        plain = pc.match_substring_regex(cells, rf"^{_PLAIN}([;\t\r\n]{_PLAIN})*$")
        cells = pc.if_else(plain, cells, pc.replace_substring_regex(cells, FORMULA, r"\1'\2"))
        quoted = pc.binary_join_element_wise('"', pc.replace_substring(cells, '"', '""'), '"', "")
        return pc.if_else(
            pc.match_substring_regex(cells, r'[",;\t\r\n]'.replace(",", separator)), quoted, cells
        )

    file = io.BytesIO()
    file.write(codecs.BOM_UTF8 + f"{separator.join(written(pa.array(table)).to_pylist())}\r\n".encode())
    for first in range(0, len(next(iter(table.values()))), _ROWS_AT_A_TIME):
        cells = (written(column[first : first + _ROWS_AT_A_TIME]) for column in table.values())
        file.write(
            ("\r\n".join(pc.binary_join_element_wise(*cells, separator).to_pylist()) + "\r\n").encode()
        )
    return file.getvalue()
