"""What the user's own table adds to a finding: the names of its columns, and the labels of its rows."""

import re
from pathlib import PurePosixPath
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from threecoin.data.files.results import Reading
from threecoin.data.symbols import shortened
from threecoin.model.observations import Integers, Observations
from threecoin.scenes.sources import Source, Uploaded

_MOST_LABELS = 12
_GLANCE = 5_000  # rows, which rule most columns out
_ABOUT_ROWS = ("label", "ignore", "group", "layout", "sheet")  # the choices that name no column of the data


class Labels(NamedTuple):
    names: list[str]
    rows: Integers  # for each row of the data, its place in `names`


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


def label_columns(source: Source, data: Observations) -> dict[str, Any]:
    """The columns that sort the rows into a few kinds, and were not fitted."""
    reading = reading_of(source)
    if reading is None:
        columns = {} if data.labels is None else {"": pa.array(data.labels, pa.string())}
    else:
        fitted = [
            np.ravel(value).tolist() for role, value in reading.choices.items() if role not in _ABOUT_ROWS
        ]
        columns = {
            name: cells for name, cells in reading.columns.items() if not any(name in f for f in fitted)
        }
    most = min(_MOST_LABELS, len(data) // 2)
    return {
        name: cells
        for name, cells in columns.items()
        if len(pc.unique(cells[:_GLANCE])) <= most + 2  # a blank and a total may be among them
        and (labels := labels_of(source, data, cells))
        and 2 <= len(labels.names) <= most
    }


def labels_of(source: Source, data: Observations, cells: Any) -> Labels | None:
    """None if the rows of the table that make one row of the data disagree."""
    reading = reading_of(source)
    observation = np.arange(len(data)) if reading is None else reading.observation
    used = np.flatnonzero(observation >= 0)
    cells = pc.utf8_trim_whitespace(cells.take(used).fill_null(""))
    names = pc.unique(cells).sort()
    codes, rows = pc.index_in(cells, names).to_numpy(), np.zeros(len(data), np.int64)
    rows[observation[used]] = codes
    return Labels(names.to_pylist(), rows) if (rows[observation[used]] == codes).all() else None
