"""Uploaded data as the fields of a scene file. See docs/scenes.md."""

import base64
import io
import json
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from threecoin.data.files import Note, Reading
from threecoin.data.files.grid import HEAD_ROWS, Columns, check_extent
from threecoin.data.files.grid import packed as packed_cells
from threecoin.data.files.table import ROLES, as_list
from threecoin.data.limits import MAX_FILE_MB, MAX_UNPACKED_MB, MB
from threecoin.model.errors import InputError
from threecoin.model.observations import Observations
from threecoin.scenes.attempts import book_of, reader_of
from threecoin.scenes.registry import Model
from threecoin.scenes.sources import Uploaded
from threecoin.text import Words

_ROOM = MAX_FILE_MB * MB - 50_000  # for the packed fields, beside those of a link
_CHUNK = 2**20


def store(upload: Uploaded, whole_table: bool) -> dict[str, str]:
    """Compressed, so that the scene of the largest file allowed can itself be uploaded."""
    fields = {"rows": _packed_json(_rows_of(upload.data))}
    if upload.reading:
        reading = upload.reading if whole_table else _only_fitted(upload.reading)
        fields |= {"reading": _packed_json(_about(reading)), "table": _packed_table(reading)}
        if sum(map(len, fields.values())) > _ROOM:  # the rows can be read from the table again
            fits = fields["table"] and len(fields["table"]) + len(fields["reading"]) <= _ROOM
            del fields["rows" if fits else "table"]
    packed = {name: field for name, field in fields.items() if field}
    return {"file": upload.name, "heads_name": upload.heads_name, **packed}


def _only_fitted(reading: Reading[Any]) -> Reading[Any]:
    """Without the unused columns, and with nothing left of the other rows but their numbers."""
    choices = {name: value for name, value in reading.choices.items() if name != "ignore"}
    used = {name for role in ("label", *ROLES) for name in as_list(choices.get(role))}
    fitted = pa.array(reading.observation >= 0)
    columns = {
        name: packed_cells(pc.if_else(fitted, cells, pa.scalar("", cells.type)))
        for name, cells in reading.columns.items()
        if name in used
    }
    notes = [
        replace(note, names=()) if len(note.rows) else note
        for note in reading.notes
        if len(note.rows) or used.issuperset(note.names)
    ]
    return replace(reading, choices=choices, notes=notes, columns=Columns(columns))


def _steps(numbers: Any) -> list[int]:
    return np.diff(numbers, prepend=0).tolist()


def _rows_of(data: Observations) -> dict[str, Any]:
    rows: dict[str, Any] = {name: getattr(data, name).tolist() for name in data.column_names}
    rows |= data.description
    if data.counted:
        rows["count"] = data.count.tolist()
    if data.labels is not None:
        rows["labels"] = list(map(str, data.labels))
    if data.rows is not None:
        rows["row_steps"] = _steps(data.rows)
    return rows


def _about(reading: Reading[Any]) -> dict[str, Any]:
    return {
        "names": list(reading.columns),
        "first_row": reading.first_row,
        "choices": {
            name: value for name, value in reading.choices.items() if name not in ("sheet", "encoding")
        },
        "notes": [{"code": n.code, "row_steps": _steps(n.rows), "names": n.names} for n in reading.notes],
        "observation_steps": _steps(reading.observation),
    }


def _packed(raw: bytes) -> str:
    return base64.b64encode(zlib.compress(raw, 2)).decode()


def _packed_json(value: object) -> str:
    return _packed(json.dumps(value, separators=(",", ":")).encode())


def _packed_table(reading: Reading[Any]) -> str:
    """Empty if it could not be unpacked again."""
    if not reading.columns:
        return ""
    csv.write_csv(
        pa.table(reading.columns.packed), stream := io.BytesIO(), csv.WriteOptions(include_header=False)
    )
    return _packed(stream.getvalue()) if stream.tell() <= MAX_UNPACKED_MB * MB else ""


def _chunks(packed: str) -> Iterator[bytes]:
    inflater, raw, size = zlib.decompressobj(), base64.b64decode(packed), 0
    for start in range(0, len(raw), _CHUNK):
        rest = raw[start : start + _CHUNK]
        while chunk := inflater.decompress(rest, _CHUNK):
            if (size := size + len(chunk)) > MAX_UNPACKED_MB * 2**20:
                raise InputError("scene_too_large", limit=MAX_UNPACKED_MB)
            rest = inflater.unconsumed_tail
            yield chunk
    if not inflater.eof:
        raise ValueError


def _unpacked_json(packed: str) -> Any:
    """Lists are measured before they are unpacked for good: a number takes far more room than its text."""
    numbers = quotes = 0
    for chunk in _chunks(packed):
        _, quote, last = chunk.rpartition(b'"')
        numbers = numbers * (not quote) + last.count(b",")
        quotes += chunk.count(b'"') - chunk.count(b'\\"') if quote else 0
        check_extent(max(numbers, quotes // 2), 1)
    return json.loads(b"".join(_chunks(packed)))


def _unpacked_table(packed: str, names: list[str], rows: int) -> Columns:
    check_extent(rows, len(names))
    cells = 0
    for chunk in _chunks(packed):
        if (cells := cells + chunk.count(b'"\n') + chunk.count(b'","')) > 2 * rows * len(names) + _CHUNK:
            raise ValueError
    table = csv.read_csv(
        io.BytesIO(b"".join(_chunks(packed))),
        csv.ReadOptions(column_names=names, use_threads=False, block_size=2**26),
        csv.ParseOptions(newlines_in_values=True),
        csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
    )
    if len(table) != rows:
        raise ValueError
    return Columns({name: packed_cells(table[name].combine_chunks()) for name in names})


def _summed(steps: list[int]) -> Any:
    return np.array(steps, np.int64).reshape(len(steps)).cumsum()


def _data_from(rows: dict[str, Any], model: Model) -> Observations:
    kind = model.family.observations
    return kind(
        *(rows[name] for name in kind.column_names),
        rows.get("count"),
        labels=list(map(str, rows["labels"])) if "labels" in rows else None,
        rows=np.cumsum(rows["row_steps"]) if "row_steps" in rows else None,
        **{name: rows[name] for name in ("names", "answers", "exposure") if name in rows},
    )


def _reading_from(fields: Mapping[str, str], model: Model, data: Observations | None) -> Reading[Any]:
    about = _unpacked_json(fields["reading"])
    choices, first_row, observation = (
        dict(about["choices"]),
        about["first_row"],
        _summed(about["observation_steps"]),
    )
    notes = [Note(n["code"], _summed(n["row_steps"]), tuple(map(str, n["names"]))) for n in about["notes"]]
    for note in notes:
        note.message(Words())  # a code that has no sentence raises
    names = list(map(str, about["names"]))
    columns = _unpacked_table(fields["table"], names, len(observation)) if "table" in fields else Columns({})
    if data is None:
        # The reader may since have learnt to fit rows that it then left out.
        rows = {"keep": "all", "skip": (np.flatnonzero(observation < 0) + first_row).tolist()}
        book = book_of(columns, first_row, bool(choices.get("header")))
        data = reader_of(model)(book, **{"empty": "missing"} | choices | rows).data
    plain = all(isinstance(item, str | int) for value in choices.values() for item in as_list(value))
    if not (
        plain
        and first_row in range(1, HEAD_ROWS + 2)
        and -1 <= observation.min() <= observation.max() < len(data)
    ):
        raise ValueError
    return Reading(data, choices, notes, columns, int(first_row), observation, fields.get("heads_name", ""))


def restore(fields: Mapping[str, str], model: Model) -> Uploaded:
    field, name, heads_name = "rows", fields.get("file", ""), fields.get("heads_name", "")
    try:
        data = _data_from(_unpacked_json(fields["rows"]), model) if "rows" in fields else None
        if data is not None and "reading" not in fields:
            return Uploaded(data, name, heads_name)
        field = "reading"
        reading = _reading_from(fields, model, data)
    except InputError:
        raise
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError, zlib.error, pa.ArrowException):
        raise InputError("scene_damaged", field=field, value=fields.get(field, "")[:40]) from None
    return Uploaded(reading.data, name, heads_name, tuple(reading.notes), reading)
