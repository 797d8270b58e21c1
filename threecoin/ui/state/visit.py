"""One visitor's state. The scene says what is shown; everything else here is a draft or a cache."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import streamlit as st

from threecoin.model.errors import InputError
from threecoin.model.families.base import Family
from threecoin.model.observations import Floats
from threecoin.report.stories.base import Story
from threecoin.report.stories.choose import tell
from threecoin.scenes.links import from_query
from threecoin.scenes.scene import Scene, example_scene
from threecoin.scenes.setup import Setup
from threecoin.scenes.sources import Dataset, Source
from threecoin.text import LANGUAGES, Words
from threecoin.ui.state.drafts import Drafts
from threecoin.ui.state.jobs import Jobs


class Visit:
    def __init__(self, language: str) -> None:
        self.setup = Setup.of(replace(example_scene(), language=language))
        self.playing = False
        self.last_view = "watch"  # the latest that showed the run
        self.jobs = Jobs()
        self.errors: dict[str, InputError] = {}  # by the place on the page that shows them
        self.drafts = Drafts()
        self.widgets: dict[str, tuple[int, Any]] = {}  # see widgets.py
        self.parked: dict[str, Scene] = {}  # scenes to come back to

    @property
    def scene(self) -> Scene:
        return self.setup.scene

    @property
    def dataset(self) -> Dataset:
        return self.setup.dataset

    @property
    def say(self) -> Words:
        return Words(self.scene.language, self.scene.story)

    def story(self, family: Family | None = None) -> Story:
        return tell(self.say, self.dataset, family or self.setup.family())

    def show(self, setup: Setup) -> None:
        """Every change of the data or of what is run comes through here."""
        if setup.dataset is not self.dataset:
            self.jobs.forget_all()
            self.last_view = "watch"
            self.drafts.forget_data()
        self.setup, self.playing = setup, False
        self.errors.clear()

    def open(self, scene: Scene) -> None:
        """Show a whole scene. If its data cannot be loaded, the current one stays."""
        same = (scene.source, scene.model) == (self.scene.source, self.scene.model)
        self.show(Setup.of(scene, self.dataset if same else None))

    def look(self, **changes: Any) -> None:
        """Change how the run is shown: the view, iteration or language."""
        if self.scene.view not in ("share", "lessons"):
            self.last_view = self.scene.view
        self.setup = self.setup.changed(**changes)
        self.playing &= "view" not in changes

    def restart(self, **changes: Any) -> None:
        """Change what is run, which returns to iteration 0."""
        self.show(self.setup.changed(**{"iteration": 0, **changes}))

    def start_from(self, theta: Floats, **changes: Any) -> None:
        self.restart(start=self.scene.model.numbers(theta), **changes)

    def use(self, source: Source, components: int | None = None) -> None:
        """Take new data."""
        self.show(self.setup.with_data(source, components).changed(lesson=None))

    def retell(self, story: str) -> None:
        """Switch story. Another model's scene is parked, and comes back as it was left."""
        scene, fresh = self.scene, example_scene(story)
        if fresh.model is scene.model:
            self.look(story=story)
            return
        self.parked[scene.model.name] = scene
        other = self.parked.pop(fresh.model.name, fresh)
        view = scene.view if other.has_view(scene.view) else "watch"
        self.open(
            replace(
                other,
                story=story,
                view=view,
                language=scene.language,
                presenting=scene.presenting,
                lesson=None,
            )
        )

    def guarded(self, action: Callable[..., object]) -> Callable[..., None]:
        """A callback that does nothing if the model or K has changed since its control was drawn."""
        shape = self.scene.model, self.setup.components

        def callback(*entered: Any) -> None:
            if (self.scene.model, self.setup.components) == shape:
                action(*entered)

        return callback

    @contextmanager
    def reporting(self, place: str) -> Iterator[None]:
        """Keep an InputError raised inside, for `widgets.error_at(place)` to show."""
        self.errors.pop(place, None)
        try:
            yield
        except InputError as error:
            self.errors[place] = error.with_traceback(None)


def current() -> Visit:
    if "visit" not in st.session_state:
        st.session_state["visit"] = _arrive(st.query_params.to_dict())
    return st.session_state["visit"]


def _arrive(fields: dict[str, str]) -> Visit:
    wishes = (fields.get("lang", "")[:2].lower(), (st.context.locale or "")[:2].lower(), "en")
    visit = Visit(next(language for language in wishes if language in LANGUAGES))
    with visit.reporting("page"):
        visit.open(from_query(fields, visit.scene.language))
        if "own" in fields:
            visit.look(view="watch")
            raise InputError("data_not_in_link")
    return visit
