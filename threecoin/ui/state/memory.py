"""A visit as the browser's tab keeps it, so that it outlives a reload and the server itself.

Scenes are kept as a link's fields. Data that may not go into a link are kept apart, under a secret
name: by the server while it still has them, and by the tab as a scene file.
"""

import secrets
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any
from urllib.parse import parse_qsl
from weakref import WeakValueDictionary

from threecoin.model.errors import InputError
from threecoin.scenes.links import fits_in_link, from_fields, from_query, has_link, to_fields
from threecoin.scenes.registry import STORIES
from threecoin.scenes.scene import Scene
from threecoin.scenes.scene_files import open_scene, save_scene
from threecoin.scenes.sources import Simulated, Source, Typed, Uploaded
from threecoin.text import LANGUAGES
from threecoin.ui.state.choices import LessonProgress
from threecoin.ui.state.homework import Homework
from threecoin.ui.state.tried_file import TriedFile
from threecoin.ui.state.visit import BEFORE_LESSONS, Visit

_MOST_CELLS_IN_THE_TAB = 1_000_000
_LONGEST_DRAFT = 20_000

_own: WeakValueDictionary[str, Source] = WeakValueDictionary()


def _scenes(visit: Visit) -> list[Scene]:
    """The latest first."""
    return [
        visit.scene,
        *visit.parked.values(),
        *reversed(visit.history.undone),
        *reversed(visit.history.scenes),
    ]


def kept(visit: Visit) -> dict[str, Any]:
    own = dict.fromkeys(scene.source for scene in _scenes(visit) if not fits_in_link(scene.source))
    visit.own_names = names = {
        source: visit.own_names.get(source) or secrets.token_urlsafe() for source in own
    }
    _own.update({name: source for source, name in names.items()})

    def fields(scene: Scene) -> dict[str, str]:
        if scene.source not in names:
            return to_fields(scene)
        return {**to_fields(scene), "text": "", "own": names[scene.source]}

    drafts = visit.drafts
    file = drafts.file.kept() if drafts.file else None
    return {
        "scene": fields(visit.scene),
        "history": list(map(fields, visit.history.scenes)),
        "undone": list(map(fields, visit.history.undone)),
        "parked": {name: fields(scene) for name, scene in visit.parked.items()},
        "typed": {
            name: {"text": typed.text, "group": typed.group}
            for name, typed in drafts.typed.items()
            if len(typed.text) <= _LONGEST_DRAFT
        },
        "simulations": {name: asdict(plan) for name, plan in drafts.simulations.items()},
        "choices": asdict(visit.choices),
        "progress": asdict(visit.progress),
        "next_lesson": visit.next_lesson,
        "homework": visit.homework.to_json(),
        "file": file,
        "own": [*([file["token"]] if file else []), *names.values()],
    }


def own_file(visit: Visit, name: str) -> str | None:
    """None for data so long that only the server keeps them."""
    if visit.drafts.file and visit.drafts.file.token == name:
        return visit.drafts.file.copy_for_the_tab()
    scene = next((scene for scene in _scenes(visit) if visit.own_names.get(scene.source) == name), None)
    if scene is None or (isinstance(scene.source, Uploaded) and scene.source.cells > _MOST_CELLS_IN_THE_TAB):
        return None
    return save_scene(scene, whole_table=True).decode()


def arrive(visit: Visit, hello: dict[str, Any]) -> None:
    """Open the address, and take up what the tab kept. If that is of another link, it goes to Undo."""
    fields = dict(parse_qsl(hello["query"].lstrip("?"), keep_blank_values=True))
    wishes = (fields.get("lang", "")[:2].lower(), hello["language"][:2].lower(), "en")
    visit.look(language=next(language for language in wishes if language in LANGUAGES))
    visit.arrived, visit.address, awaited = True, hello["address"], False
    with visit.reporting("page"):
        visit.open_stored(from_query(fields, visit.scene.language))
        awaited = "own" in fields  # the address says that only the tab knows the data
    visit.history.set([], [])
    visit.parked = {name: scene for name, scene in visit.parked.items() if name == BEFORE_LESSONS}
    with suppress(KeyError, TypeError, ValueError):  # it is empty, or from another release
        _restore(visit, hello["memory"], awaited)
    _open_homework(visit, fields, hello["memory"])
    visit.cue = hello.get("cue") or visit.cue  # a player that is under way goes on
    if awaited and has_link(visit.scene):
        visit.look(view="watch")
        visit.errors["page"] = InputError("data_not_in_link")


def _open_homework(visit: Visit, fields: dict[str, str], memory: dict[str, Any]) -> None:
    """The class list and the answers stay with the tab, whichever link it opens."""
    with suppress(KeyError, TypeError, ValueError):
        visit.homework = Homework.from_json(memory["kept"]["homework"])
    try:
        visit.homework.open(fields, visit.scene.language)
    except InputError as refusal:
        visit.look(view="watch")
        visit.errors["page"] = refusal.with_traceback(None)


def _restore(visit: Visit, memory: dict[str, Any], awaited: bool) -> None:
    stored, sources = memory["kept"], dict[str, Source]()
    unread = stored.get("file") or {}
    for name in (name for name in stored["own"] if name != unread.get("token")):
        file = memory["own"].get(name)
        if source := _own.get(name) or (file and open_scene(file.encode()).source):
            sources[name] = source
    visit.own_names = {source: name for name, source in sources.items()}

    def scene_of(fields: dict[str, str]) -> Scene | None:
        if "own" not in fields:
            return from_fields(fields)
        return (
            replace(from_fields(fields), source=sources[fields["own"]]) if fields["own"] in sources else None
        )

    scene, drafts = scene_of(stored["scene"]), visit.drafts
    history, undone = (
        list(filter(None, map(scene_of, stored.get(key, ())))) for key in ("history", "undone")
    )
    if scene is None and memory["here"]:
        visit.errors["page"] = InputError("data_not_in_link")
    elif scene is not None:
        scene = replace(scene, iteration=int(memory["iteration"]))
        if not memory["here"]:
            history, undone = [*history, scene], []
        elif awaited or not memory["reloaded"]:  # otherwise the address has already said it all
            visit.open(scene)
    visit.history.set(history, undone)
    visit.parked = {name: parked for name, fields in stored["parked"].items() if (parked := scene_of(fields))}
    if not memory["here"] and scene is not None and not scene.lesson:  # the tab has opened another link
        visit.parked.pop(BEFORE_LESSONS, None)
        if visit.scene.lesson:
            visit.parked[BEFORE_LESSONS] = scene
    if memory["here"]:
        for name, value in stored.get("choices", {}).items():
            visit.choices.set(name, value)
        if unread:
            copy = memory["own"].get(unread["token"])
            drafts.file = TriedFile.resumed(unread, copy, visit.dataset, visit.scene.model)
        if "progress" in stored:
            visit.progress, visit.next_lesson = (
                LessonProgress.from_json(stored["progress"]),
                stored["next_lesson"],
            )
        drafts.typed |= {name: Typed(**typed) for name, typed in stored["typed"].items()}
        drafts.simulations |= {
            name: Simulated(**plan | {"truth": tuple(plan["truth"])})
            for name, plan in stored["simulations"].items()
        }
        if memory.get("unsent") is not None:
            model = visit.scene.model.name
            drafts.typed[model] = replace(drafts.typed.get(model, Typed("")), text=memory["unsent"])
        for name, typed in drafts.typed.items():
            try:
                if typed.text and typed != visit.scene.source:
                    typed.load(STORIES[name])
            except InputError as error:
                drafts.refusals[name] = error.with_traceback(None)
