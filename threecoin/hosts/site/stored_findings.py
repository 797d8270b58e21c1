"""Find groups on the built-in data. The engine runs when the site is built, as the browser lacks SciPy."""

import pickle
from collections.abc import Iterator
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

from threecoin.model.engine.progress import unwatched
from threecoin.model.errors import InputError
from threecoin.report.finding.view import FindingView
from threecoin.scenes.lessons import LESSONS
from threecoin.scenes.links import from_fields
from threecoin.scenes.registry import STORIES
from threecoin.scenes.scene import Scene, example_scene
from threecoin.scenes.sources import EXAMPLES
from threecoin.text import LANGUAGES, Words

FOLDER = "threecoin/hosts/site/findings"


def _file(scene: Scene) -> str:
    asked = scene.story, scene.language, scene.source, scene.groups, scene.keeps_strays, scene.logarithms
    return sha256(repr(asked).encode()).hexdigest()[:20]


def stored_finding(scene: Scene) -> FindingView | None:
    file = Path(__file__).parents[3] / FOLDER / _file(scene)
    return pickle.loads(file.read_bytes()) if file.exists() else None


def findings() -> Iterator[tuple[str, bytes]]:
    """For every example, and for each step of a lesson that shows a finding."""
    from threecoin.model.inference.finding import find
    from threecoin.report.finding.panels import view_of

    scenes = [example_scene(model, name) for model, names in EXAMPLES.items() for name in names]
    steps = (from_fields(step.fields) for steps in LESSONS.values() for step in steps)
    for scene in {
        _file(scene): scene for scene in [*scenes, *(s for s in steps if s.view == "fit")]
    }.values():
        dataset, model = scene.source.load(scene.model), scene.model
        try:
            found = find(model.family(dataset.data, 1), scene.groups or None, 0, not scene.keeps_strays)
        except InputError:
            continue
        found = found.with_intervals(unwatched)
        for story in (story for story, told in STORIES.items() if told is model):
            for language in LANGUAGES:
                view = view_of(found, Words(language, story), scene.source, dataset)
                name = _file(replace(scene, story=story, language=language))
                yield f"{FOLDER}/{name}", pickle.dumps(view, protocol=5)
