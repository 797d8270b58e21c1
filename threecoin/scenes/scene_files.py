"""Scene files: a link's fields as JSON, together with any data that a link would leave out."""

import base64
import json
import zlib
from typing import Any

import numpy as np

from threecoin.model.errors import InputError
from threecoin.model.observations import Observations
from threecoin.scenes.links import from_fields, to_fields
from threecoin.scenes.registry import Model
from threecoin.scenes.scene import Scene
from threecoin.scenes.sources import Uploaded

FORMAT = "threecoin-scene"
MAX_MEGABYTES = 50
_MAX_UNPACKED_MEGABYTES = 250


def save_scene(scene: Scene) -> bytes:
    fields = {"format": FORMAT, **to_fields(scene)}
    if isinstance(scene.source, Uploaded):
        fields |= {
            "file": scene.source.name,
            "heads_name": scene.source.heads_name,
            "rows": _packed(scene.source.data),
        }
    return json.dumps(fields, ensure_ascii=False, indent=1).encode()


def open_scene(raw: bytes, language: str = "en") -> Scene:
    if len(raw) > MAX_MEGABYTES * 2**20:
        raise InputError("scene_too_large", limit=MAX_MEGABYTES)
    try:
        stored = json.loads(raw)
    except (ValueError, RecursionError):
        raise InputError("not_a_scene") from None
    if not isinstance(stored, dict) or stored.get("format") != FORMAT:
        raise InputError("not_a_scene")
    fields = {name: str(value) for name, value in stored.items()}
    scene = from_fields(fields, language)
    if "rows" in fields:
        return from_fields(
            fields,
            language,
            Uploaded(
                _unpacked(fields["rows"], scene.model), fields.get("file", ""), fields.get("heads_name", "")
            ),
        )
    if not fields.keys() & {"example", "text", "truth"}:
        raise InputError("scene_damaged", field="rows", value="")
    return scene


def _packed(data: Observations) -> str:
    """Compressed, so that the scene of the largest file allowed can itself be uploaded."""
    table: dict[str, Any] = {name: getattr(data, name).tolist() for name in data.column_names}
    if data.counted:
        table["count"] = data.count.tolist()
    if data.labels is not None:
        table["labels"] = list(map(str, data.labels))
    if data.rows is not None:
        table["row_steps"] = np.diff(data.rows, prepend=0).tolist()
    return base64.b64encode(zlib.compress(json.dumps(table, separators=(",", ":")).encode(), 2)).decode()


def _unpacked(packed: str, model: Model) -> Observations:
    inflater = zlib.decompressobj()
    try:
        text = inflater.decompress(base64.b64decode(packed), _MAX_UNPACKED_MEGABYTES * 2**20)
        if inflater.unconsumed_tail:
            raise InputError("scene_too_large", limit=_MAX_UNPACKED_MEGABYTES)
        table = json.loads(text)
        kind = model.family.observations
        return kind(
            *(table[name] for name in kind.column_names),
            table.get("count"),
            labels=list(map(str, table["labels"])) if "labels" in table else None,
            rows=np.cumsum(table["row_steps"]) if "row_steps" in table else None,
        )
    except InputError:
        raise
    except (ValueError, TypeError, KeyError, RecursionError, zlib.error):
        raise InputError("scene_damaged", field="rows", value=packed[:40]) from None
