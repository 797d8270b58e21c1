"""The lessons, one to a file in `course/`. Their sentences are under `lesson.<name>` in text/*/."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import parse_qsl

CHAPTERS = ("basics", "theory", "starts", "beyond")


class Knob(NamedTuple):
    """A number that the viewer sets in a step's picture."""

    low: float
    high: float
    step: float
    start: float
    goal: float | None = None  # where the text has the viewer take it, which a clicker then does

    def clamped(self, value: float) -> float:
        return min(max(value, self.low), self.high)


@dataclass(frozen=True)
class Step:
    """Links name a lesson and a step's number, so a step keeps its place."""

    scene: str  # a link's query: what the page is set to
    choices: int = 0  # how many predictions are offered; the next step gives the answer
    answer: int = 0  # the right one, counted from 1
    # Every number that the step's sentences state, as [shown, what it is]. tests/scenes/test_lessons.py
    # names what it can be, and works each out independently.
    facts: dict[str, list[str]] = field(default_factory=dict)
    # What a clicker does before it turns the page: so many presses of Step, or Play.
    steps: int = 0
    play: bool = False
    picks: dict[str, str | float] = field(default_factory=dict)  # the view's choices that its text relies on
    sorting: str = ""  # "by eye", "count" or "again": the viewer sorts the rows, in place of a view
    picture: str = ""  # "module.function" in report/lessons, which is drawn in place of a view
    knobs: dict[str, Knob] = field(default_factory=dict)

    @property
    def fields(self) -> dict[str, str]:
        return dict(parse_qsl(self.scene))

    @property
    def numbers(self) -> dict[str, str]:
        return {name: shown for name, (shown, _) in self.facts.items()}


class Lesson(NamedTuple):
    chapter: str
    rank: int  # its order within the chapter
    steps: list[Step]
    beginner: bool = False  # whether it is on the short path


def _step(knobs: dict[str, Any] | None = None, **written: Any) -> Step:
    return Step(**written, knobs={name: Knob(**knob) for name, knob in (knobs or {}).items()})


def _lesson(file: Path) -> Lesson:
    written = tomllib.loads(file.read_text("utf-8"))
    return Lesson(steps=[_step(**step) for step in written.pop("step")], **written)


COURSE: dict[str, Lesson] = dict(
    sorted(
        ((file.stem, _lesson(file)) for file in Path(__file__).with_name("course").glob("*.toml")),
        key=lambda named: (CHAPTERS.index(named[1].chapter), named[1].rank, named[0]),
    )
)
BEGINNERS_PATH = [name for name, lesson in COURSE.items() if lesson.beginner]
LESSONS: dict[str, list[Step]] = {name: lesson.steps for name, lesson in COURSE.items()}
