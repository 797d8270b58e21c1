"""One visitor's state. The scene says what is shown; everything else here is a draft or a cache."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from markupsafe import Markup

from threecoin.model.errors import InputError
from threecoin.model.families.base import Family
from threecoin.model.observations import Floats
from threecoin.report.stories.base import Story
from threecoin.report.stories.choose import tell
from threecoin.scenes.dataset_cache import load
from threecoin.scenes.scene import Scene, example_scene, tab_of
from threecoin.scenes.setup import Setup
from threecoin.scenes.sources import Dataset, Source, Typed, Uploaded
from threecoin.text import Words
from threecoin.ui.host import Host
from threecoin.ui.state.choices import Choices, LessonProgress
from threecoin.ui.state.drafts import Drafts
from threecoin.ui.state.history import History
from threecoin.ui.state.homework import Homework
from threecoin.ui.state.jobs import Jobs

BEFORE_LESSONS = "before lessons"  # its name among the parked scenes


class Visit:
    def __init__(self, host: Host) -> None:
        self.host = host
        self.setup = Setup.of(example_scene())
        self.edition = 0  # goes up with each new data set
        self.history = History()
        self.parked: dict[str, Scene] = {}  # scenes to come back to
        self.last_view = "watch"  # the latest that showed the run
        self.jobs = Jobs(host.runner)
        self.errors: dict[str, InputError] = {}  # by the place on the page that shows them
        self.drafts = Drafts()
        self.choices = Choices()
        self.homework = Homework()
        self.progress = LessonProgress()
        self.next_lesson = 0  # the one that the list marks
        self.start_panel: tuple[object, Markup] = None, Markup()  # as last drawn, and for what

        # The line to the browser: see ui/wire.py and memory.py.
        self.arrived = False  # whether the browser has said hello
        self.address = ""  # of the page, as the browser has it
        self.identity = secrets.token_hex(4)
        self.cue = secrets.token_hex(4)  # changes when the player is to go to the scene's iteration
        self.heard = 0
        self.own_names: dict[Source, str] = {}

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
        return tell(self.say, self.dataset, family or self.setup.family(), self.scene.axes)

    @property
    def basis(self) -> list[str | int]:
        """What a control may assume, as it was when the control was drawn. See `actions.Assumes`."""
        data = self.dataset.data
        return [self.scene.model.name, self.setup.components, data.vector_size, len(data)]

    def show(self, setup: Setup, gesture: object = None) -> None:
        """Every change of the data or of what is run comes through here."""
        self.history.note(self.scene, setup.scene, gesture)
        self._keep_own(setup.scene)
        if setup.scene.model is not self.scene.model:  # each model's scene comes back as it was left
            self.parked.pop(setup.scene.model.name, None)
            if not self.scene.lesson:
                self.parked[self.scene.model.name] = self.scene
        if setup.dataset is not self.dataset:
            self.edition += 1
            self.jobs.forget_all()
            self.last_view = "watch"
            self.drafts.follow(setup.scene)
            self.choices = replace(self.choices, way_in="", rows_page=0, working_page=1, whole_table=False)
        self.setup, self.cue = setup, secrets.token_hex(4)
        self.errors.clear()
        self.drafts.unread.clear()

    def _keep_own(self, coming: Scene) -> None:
        """What a lesson displaces stays parked until it is back, or the user's newer data replace it."""
        now, own = self.scene, self.parked.get(BEFORE_LESSONS)
        if coming.lesson and not now.lesson and (own is None or own.is_example):
            view = self.last_view if tab_of(now.view) == "lessons" else now.view
            self.parked[BEFORE_LESSONS] = replace(now, view=view)
        if now.lesson and not coming.lesson:
            self.history.scenes = [scene for scene in self.history.scenes if not scene.lesson]
            self.choices, self.progress = Choices(), LessonProgress()
        newer = isinstance(coming.source, Typed | Uploaded)
        if own and not coming.lesson and (newer or own.is_example or own.source == coming.source):
            del self.parked[BEFORE_LESSONS]  # Undo still holds it

    def come_back(self) -> None:
        """To what a lesson displaced, just as it was left."""
        now, own, typed = (
            self.scene,
            self.parked.get(BEFORE_LESSONS, example_scene()),
            dict(self.drafts.typed),
        )
        self.open(replace(own, language=now.language, presenting=now.presenting))
        self.drafts.typed |= typed
        if now.lesson:
            self.history.forget_latest(own)

    def open(self, scene: Scene) -> None:
        """Show a whole scene. If its data cannot be loaded, the current one stays."""
        self.host.admit(scene.source)
        same = (scene.source, scene.model) == (self.scene.source, self.scene.model)
        self.show(Setup.of(scene, self.dataset if same else load(scene.source, scene.model, self.dataset)))

    def open_example(self, name: str) -> None:
        self.open(self.scene.with_example(name))

    def open_stored(self, scene: Scene) -> None:
        """Text that an earlier release read and this one refuses goes into the box, beside the reason."""
        try:
            self.open(scene)
        except InputError as refusal:
            if not isinstance(scene.source, Typed):
                raise
            example = example_scene(scene.story)
            self.open(replace(scene, source=example.source, start=scene.start or example.start, iteration=0))
            self.drafts.typed[scene.model.name], self.choices.way_in = scene.source, "type"
            self.drafts.refusals[scene.model.name] = refusal.with_traceback(None)
            self.errors["page"] = InputError("stored_text_refused")

    def undo(self) -> None:
        now, (earlier, undone) = self.scene, (self.history.scenes, self.history.undone)
        if now.lesson and not any(scene.lesson == now.lesson for scene in earlier[-1:]):
            self.come_back()
        elif earlier:
            self._revisit(earlier[-1])
            self.history.set(earlier[:-1], [*undone, now])

    def redo(self) -> None:
        now, (earlier, undone) = self.scene, (self.history.scenes, self.history.undone)
        if undone:
            self._revisit(undone[-1])
            self.history.set([*earlier, now], undone[:-1])

    def _revisit(self, scene: Scene) -> None:
        """In the view and the language of now."""
        now = self.scene
        view = now.view if scene.has_view(now.view) and tab_of(now.view) != "lessons" else "watch"
        story = now.story if scene.model is now.model else scene.story
        self._open_with_display_kept(replace(scene, story=story, view=view))

    def _open_with_display_kept(self, scene: Scene) -> None:
        now = self.scene
        self.open(
            replace(
                scene, tables=now.tables, trying=now.trying, language=now.language, presenting=now.presenting
            )
        )

    def look(self, **changes: Any) -> None:
        """Change how the run is shown: the view, iteration, kept runs or language."""
        if tab_of(self.scene.view) not in ("share", "lessons"):
            self.last_view = self.scene.view
            changes = {"shares_groups": self.last_view == "fit", **changes}
        if changes.get("view", self.scene.view) != self.scene.view:
            changes.setdefault("line", 0)
        before, self.setup = self.scene, self.setup.changed(**changes)
        self.history.note(before, self.scene)
        if "iteration" in changes:
            self.cue = secrets.token_hex(4)

    def rest_at(self, cue: str, iteration: int) -> None:
        """Where the player stands, unless it has been sent elsewhere since."""
        if cue == self.cue:
            self.setup = self.setup.changed(iteration=max(int(iteration), 0))

    def restart(self, **changes: Any) -> None:
        """Change what is run, which returns to iteration 0."""
        self.show(self.setup.changed(**{"iteration": 0, **changes}))

    def start_from(self, theta: Floats, **changes: Any) -> None:
        self.restart(start=self.scene.model.numbers(theta), **changes)

    def use(self, source: Source, components: int | None = None) -> None:
        """Take new data."""
        self.host.admit(source)
        self.show(self.setup.with_data(source, components).changed(lesson=None))

    def retell(self, story: str) -> None:
        """Switch story. Another model's scene is parked, and comes back as it was left."""
        if self.scene.lesson:
            self.come_back()
        scene, fresh = self.scene, example_scene(story)
        if fresh.model is scene.model:
            self.look(story=story)
            return
        other = self.parked.get(fresh.model.name, fresh)
        view = scene.view if other.has_view(scene.view) else "watch"
        self._open_with_display_kept(replace(other, story=story, view=view))

    @contextmanager
    def reporting(self, place: str) -> Iterator[None]:
        """Keep an InputError raised inside, for `markup.error_at` to show."""
        self.errors.pop(place, None)
        try:
            yield
        except InputError as error:
            self.errors[place] = error.with_traceback(None)
