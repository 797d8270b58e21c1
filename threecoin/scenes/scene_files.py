"""Scene files: a link's fields as JSON, together with any data that a link would leave out."""

import json

from threecoin.data.limits import MAX_FILE_MB, MB
from threecoin.model.errors import InputError
from threecoin.scenes.links import from_fields, to_fields
from threecoin.scenes.scene import Scene
from threecoin.scenes.sources import Uploaded

FORMAT = "threecoin-scene"


def save_scene(scene: Scene, whole_table: bool = False) -> bytes:
    """Of an uploaded table it holds only what is fitted and its labels, unless asked for the whole."""
    fields = {"format": FORMAT, **to_fields(scene)}
    if isinstance(scene.source, Uploaded):
        from threecoin.scenes.stored_uploads import store

        fields |= store(scene.source, whole_table)
    return json.dumps(fields, ensure_ascii=False, indent=1).encode()


def open_scene(raw: bytes, language: str = "en", with_uploads: bool = True) -> Scene:
    """Uploaded data take the file readers' libraries to open."""
    if len(raw) > MAX_FILE_MB * MB:
        raise InputError("scene_too_large", limit=MAX_FILE_MB)
    try:
        stored = json.loads(raw)
    except (ValueError, RecursionError):
        raise InputError("not_a_scene") from None
    if not isinstance(stored, dict) or stored.get("format") != FORMAT:
        raise InputError("not_a_scene")
    fields = {name: str(value) for name, value in stored.items()}
    scene = from_fields(fields, language)
    if fields.keys() & {"rows", "table"}:
        if not with_uploads:
            raise InputError("scene_needs_readers")
        from threecoin.scenes.stored_uploads import restore

        return from_fields(fields, language, restore(fields, scene.model))
    if not fields.keys() & {"example", "text", "truth"}:
        raise InputError("scene_damaged", field="rows", value="")
    return scene
