"""The lessons of `lessons.toml`. Their sentences are in text/*/lessons.toml."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Step:
    scene: str  # a link's query: what the page is set to
    choices: int = 0  # how many predictions are offered
    answer: int = 0  # the right one, counted from 1
    # The numbers that the step's sentences state. Each is [as shown, what it is], and is tested.
    facts: dict[str, list[str]] = field(default_factory=dict)

    @property
    def numbers(self) -> dict[str, str]:
        return {name: shown for name, (shown, _) in self.facts.items()}


LESSONS: dict[str, list[Step]] = {
    name: [Step(**step) for step in steps]
    for name, steps in tomllib.loads(Path(__file__).with_name("lessons.toml").read_text("utf-8")).items()
}
