"""The views' small choices, which no link holds. The tab keeps them through a reload."""

from dataclasses import dataclass, field
from typing import Any


@dataclass
class Choices:
    """A control sets one by its name, with the action "choose". A lesson's step begins with fresh ones."""

    way_in: str = ""  # "example", "type", "simulate" or "file"; by default the way of the data on show
    true_component: int = 0  # whose simulated truth the sidebar shows

    rows_page: int = 0  # in Watch EM; 0 for the overview

    pair: int = 0  # of components, along the axes of the plane
    calculating: bool = False  # whether the calculator stands beside it
    solve_for: str = "q"  # in the calculator, from the other two of these:
    known_pi: float = 0.5
    known_p: float = 0.4
    known_q: float = 0.7

    working_page: int = 1
    working_component: int = 0
    enumerated_rows: int = 0
    answered_question: str = ""
    typed_answer: str = ""
    shown_question: str = ""

    label_column: str = ""  # that the groups are set against
    new_rows: str = ""  # pasted, to be classified
    whole_table: bool = False  # whether a scene file holds what is not fitted too

    def set(self, name: str, value: Any) -> None:
        """A name that is no choice, as from another release, changes nothing."""
        if name in vars(self):
            setattr(self, name, type(getattr(self, name))(value))


@dataclass
class LessonProgress:
    name: str = ""
    step: int = 0  # the one whose choices have been set
    guesses: dict[int, int] = field(default_factory=dict)  # by step, from 1; 0 if it is too late to guess
    sorts: dict[int, list[str]] = field(default_factory=dict)  # by step, each way the piles were sorted
    knobs: dict[str, float] = field(default_factory=dict)  # those turned in this step's picture

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "LessonProgress":
        guesses, sorts = (
            {int(step): kept for step, kept in stored[key].items()} for key in ("guesses", "sorts")
        )
        return cls(stored["name"], stored["step"], guesses, sorts, dict(stored.get("knobs", {})))
