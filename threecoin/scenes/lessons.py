"""The lessons of `lessons.toml`. Their sentences are in text/*/lessons.toml."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import parse_qsl


@dataclass(frozen=True)
class Step:
    scene: str  # a link's query: what the page is set to
    choices: int = 0  # how many predictions are offered
    answer: int = 0  # the right one, counted from 1
    # The numbers that the step's sentences state. Each is [as shown, what it is], and is tested.
    facts: dict[str, list[str]] = field(default_factory=dict)
    # What a clicker does before it turns the page: so many presses of Step, or Play.
    steps: int = 0
    play: bool = False
    picks: dict[str, str | float] = field(default_factory=dict)  # the view's choices that its text relies on
    sorting: str = ""  # "by eye", "count" or "again": the viewer sorts the rows, in place of a view

    @property
    def fields(self) -> dict[str, str]:
        return dict(parse_qsl(self.scene))

    @property
    def numbers(self) -> dict[str, str]:
        return {name: shown for name, (shown, _) in self.facts.items()}


LESSONS: dict[str, list[Step]] = {
    name: [Step(**step) for step in steps]
    for name, steps in tomllib.loads(Path(__file__).with_name("lessons.toml").read_text("utf-8")).items()
}
