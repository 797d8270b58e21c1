"""What a story can show of parameters that are not identifiable, where the answers can be written down."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from threecoin.model.engine.runs import Run
from threecoin.model.observations import Floats
from threecoin.model.starts.maps import StartMap
from threecoin.report.stage.backgrounds import Aside, Background
from threecoin.report.style import Mark
from threecoin.scenes.more_tosses import DesignEnds


class Calculator(NamedTuple):
    symbols: dict[str, str]
    wanted: str
    known: dict[str, tuple[str, float]]
    outcome: str


class Ridge(ABC):
    @abstractmethod
    def background(self) -> Background | None:
        """The answers, to lie behind the plane of starts."""

    @abstractmethod
    def overall_parts(self, theta: Floats) -> list[tuple[Mark, float]]:
        """Each component's mark, and its part of the one number that the data tell, if there is one."""

    @abstractmethod
    def solid(self, cells: StartMap, run: Run) -> Aside:
        """The same in three dimensions, with some runs that land on them."""

    @abstractmethod
    def more_tosses(
        self, sides: tuple[list[DesignEnds], list[DesignEnds]], truth: Floats, own: bool
    ) -> Aside:
        """How the ends draw together with longer observations, and how they do not with more observations."""

    @abstractmethod
    def calculator(self, wanted: str, values: dict[str, float]) -> Calculator | None:
        """The parameter `wanted`, as the other `values` fix it."""
