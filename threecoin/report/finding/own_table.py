"""What the user's own table adds to a finding: the names of its columns, and the labels of its rows."""

import re
from pathlib import PurePosixPath
from typing import Any

import numpy as np
import pyarrow.compute as pc

from threecoin.data.files.results import LEFT_OUT, Reading
from threecoin.data.symbols import shortened
from threecoin.model.observations import Observations
from threecoin.report.finding.naming import GLANCE, MOST_LABELS, Labels, own_labels
from threecoin.report.finding.summary import Unread
from threecoin.scenes.sources import Source, Uploaded
from threecoin.text import Words

_ABOUT_ROWS = ("label", "ignore", "group", "layout", "sheet")  # the choices that name no column of the data
_NO_DATA = ("above_header", "header", "footnote")  # rows that nobody would miss


def reading_of(source: Source) -> Reading[Any] | None:
    return (
        source.reading if isinstance(source, Uploaded) and source.reading and source.reading.columns else None
    )


def column_names(source: Source, keywords: tuple[str, ...]) -> tuple[str, ...]:
    """What the file calls the columns that the reader's `keywords` stand for; "" where it does not say."""
    if not isinstance(source, Uploaded) or source.data.width > 1:
        return ()
    names, reading = [""] * len(keywords), reading_of(source)
    if reading and reading.choices.get("header"):
        chosen = (reading.choices.get(keyword) for keyword in keywords)
        names = [name if isinstance(name, str) and name in reading.columns else "" for name in chosen]
    # A bare 1 or 0 as the outcome names nothing.
    names[0] = names[0] or ("" if source.heads_name.isdecimal() else source.heads_name)
    return tuple(map(shortened, names)) if any(names) else ()


def label_name(source: Source) -> str:
    reading = reading_of(source)
    if reading is None or not reading.choices.get("header"):
        return ""
    return shortened(reading.choices.get("label") or reading.choices.get("group") or "")


def file_stem(source: Source) -> str:
    """For the names of downloads."""
    name = PurePosixPath(source.name).stem if isinstance(source, Uploaded) else ""
    return re.sub(r"[^\w.-]+", "-", name).strip("-.")[:80] or "threecoin"


def separator_of(source: Source) -> str:
    """Semicolons, if the user's spreadsheet wants them."""
    reading = reading_of(source)
    if reading and isinstance(source, Uploaded) and source.book and source.book.separator == ";":
        return ";"
    return ";" if reading and reading.choices.get("decimal") == "," else ","


def _not_fitted(reading: Reading[Any]) -> list[str]:
    roles = (value for role, value in reading.choices.items() if role not in _ABOUT_ROWS)
    fitted = {name for value in roles for name in np.ravel(value).tolist() if isinstance(name, str)}
    return [name for name in reading.columns if name not in fitted]


def unread(source: Source, say: Words, naming: list[str]) -> Unread:
    """The rows that the reader left out, and the columns that were not fitted, and name no rows or groups."""
    notes = [n for n in source.notes if n.code in LEFT_OUT] if isinstance(source, Uploaded) else []
    notes, reading = [note for note in notes if note.code not in _NO_DATA], reading_of(source)
    columns = [
        shortened(name, 60)
        for name in (_not_fitted(reading) if reading else ())
        if reading
        and name not in (reading.choices.get("label"), reading.choices.get("group"), *naming)
        and any(map(str.strip, reading.columns.at(name, range(min(GLANCE, reading.columns.height)))))
    ]
    return Unread([note.message(say) for note in notes], sum(len(note.rows) for note in notes), columns)


def label_columns(source: Source, data: Observations) -> dict[str, Labels]:
    """The columns that sort the rows into a few kinds, and were not fitted."""
    reading, most = reading_of(source), min(MOST_LABELS, len(data) // 2)
    if reading is None:
        columns = dict(zip([""], own_labels(data), strict=False))
    else:
        columns = {
            name: labels
            for name in _not_fitted(reading)
            if len(pc.unique(reading.columns.packed[name][:GLANCE])) <= most + 2  # with a blank and a total
            and (labels := _labels_of(reading, reading.columns[name]))
        }
    return {name: labels for name, labels in columns.items() if 2 <= len(labels.names) <= most}


def _labels_of(reading: Reading[Any], cells: Any) -> Labels | None:
    """None if the rows of the table that make one row of the data disagree."""
    used = np.flatnonzero(reading.observation >= 0)
    cells = pc.utf8_trim_whitespace(cells.take(used).fill_null(""))
    names, observation = pc.unique(cells).sort(), reading.observation[used]
    codes, rows = pc.index_in(cells, names).to_numpy(), np.zeros(len(reading.data), np.int64)
    rows[observation] = codes
    return Labels(names.to_pylist(), rows) if (rows[observation] == codes).all() else None
