"""A scene: everything that decides what the page shows."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import NamedTuple

from threecoin.model.families.parameters import Numbers
from threecoin.scenes.lessons import LESSONS, Step
from threecoin.scenes.registry import STORIES, Model
from threecoin.scenes.sources import EXAMPLES, Example, Source

MAX_PINS = 6

Axes = tuple[int, int]  # the columns picked out, where the data have several
FIRST_AXES: Axes = (0, 1)

# The page's tabs, and the views under each.
TABS = {
    "watch": ("watch",),
    "starts": ("map", "time", "landscape", "solid", "tosses"),
    "working": ("e-step", "m-step", "derivation", "bound", "q", "counting"),
    "answer": ("fit",),
    "lessons": ("lessons", "homework", "practice", "marking"),
    "share": ("share",),
}


class Pin(NamedTuple):
    start: Numbers
    hold: tuple[str, ...]
    hard: bool = False


@dataclass(frozen=True)
class Scene:
    story: str
    source: Source
    start: Numbers  # empty until `Setup` picks the usual one
    hold: tuple[str, ...] = ()
    shared_variance: bool = False
    pins: tuple[Pin, ...] = ()
    iteration: int = 0
    view: str = "watch"
    language: str = "en"
    lesson: tuple[str, int] | None = None  # its name, and the step counted from 1
    presenting: bool = False
    trying: bool = False  # whether the student works out each line of the working before it is shown
    line: int = 0  # how far the working has been revealed, from 0
    swarm: int = 0  # the seed of the random starts on the plane, or 0 for none
    groups: int = 0  # how many Find groups is to fit, or 0 to let the data choose
    keeps_strays: bool = False  # whether it fits the strays and piles too
    shares_groups: bool = False  # whether Share passes on its finding, and not the run
    axes: Axes = FIRST_AXES
    logarithms: tuple[int, ...] = ()  # the columns whose logarithms Find groups fits, from 0
    tables: bool = False  # whether Watch EM shows tables and large charts, and not the picture
    hard: bool = False  # whether the runs are hard EM's. Find groups always uses EM

    @property
    def model(self) -> Model:
        return STORIES[self.story]

    def views(self, tab: str) -> list[str]:
        """The views under a tab that suit this model."""
        special = {view for model in STORIES.values() for view in model.views}
        return [view for view in TABS[tab] if view not in special or view in self.model.views]

    def has_view(self, view: str) -> bool:
        return view in self.views(tab_of(view))

    @property
    def run_identity(self) -> Hashable:
        """All that the run depends on, besides the data."""
        return self.start, self.hold, self.shared_variance, self.hard

    @property
    def is_example(self) -> bool:
        return isinstance(self.source, Example)

    @property
    def is_about_groups(self) -> bool:
        """Whether the page shows the finding, in which the start plays no part."""
        return self.view == "fit" or (self.view == "share" and self.shares_groups)

    @property
    def step(self) -> Step | None:
        return LESSONS[self.lesson[0]][self.lesson[1] - 1] if self.lesson else None

    @property
    def is_predicting(self) -> bool:
        return self.step is not None and self.step.choices > 0

    def with_example(self, name: str) -> "Scene":
        fresh = example_scene(self.story, name)
        return replace(
            fresh,
            view=self.view,
            trying=self.trying,
            tables=self.tables,
            language=self.language,
            presenting=self.presenting,
        )


def example_scene(story: str = "coins", name: str | None = None) -> Scene:
    """An example at iteration 0; by default the story's first."""
    examples = EXAMPLES[STORIES[story].name]
    name = name or next(iter(examples))
    example = examples[name]
    return Scene(story, Example(name), tuple(map(float, example["start"])), tuple(example.get("hold", ())))


def tab_of(view: str) -> str:
    return next(tab for tab, views in TABS.items() if view in views)
