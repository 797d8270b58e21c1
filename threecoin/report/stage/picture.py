"""The picture that sets the data against the model, and lets the user move the model by hand."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from markupsafe import Markup

from threecoin.model.observations import Floats, Integers
from threecoin.report.charts.figures import Figure
from threecoin.report.stage.reel import Slots
from threecoin.report.style import Mark
from threecoin.scenes.sources import Typed

_BEYOND = 9  # widths of the picture


class Grip(NamedTuple):
    """Something to drag, at shares `x` and `y` of the picture from its lower left."""

    name: str
    label: str  # for a screen reader
    mark: Mark
    face: str  # what is written on it; empty for a small handle
    x: float
    y: float
    value: str
    plane: bool = False  # whether it moves up and down as well as sideways


class Picture(ABC):
    groups: Integers | None = None  # the group of each component, if the data are to be tinted by those
    close_up = False  # whether it may show only where the data lie, as nothing will be dragged elsewhere

    @property
    def informative(self) -> bool:
        """Whether it shows enough to be worth its room."""
        return True

    @abstractmethod
    def markup(self, theta: Floats) -> Markup:
        """With slots for whatever depends on the values in theta."""

    @abstractmethod
    def slots(self, theta: Floats) -> Slots: ...

    @abstractmethod
    def dragged(self, theta: Floats, grip: str, x: float, y: float) -> Floats:
        """`theta` with a grip moved to (x, y)."""

    @abstractmethod
    def figure(self, theta: Floats) -> Figure:
        """The same picture standing still, to show or to save as an image."""

    def menus(self) -> Markup:
        """To choose what the `figure` shows, where it cannot show everything."""
        return Markup()

    def added(self, x: float, y: float) -> Typed | None:
        """The data with one more row, where a click at (x, y) can give one."""
        return None


def grip_slots(grips: list[Grip]) -> Slots:
    """A grip beyond the picture is drawn at its edge, and moves from where it truly is."""
    return {
        "grip_x": [round(float(min(max(grip.x, -_BEYOND), 1 + _BEYOND)), 4) for grip in grips],
        "grip_y": [round(float(min(max(grip.y, -_BEYOND), 1 + _BEYOND)), 4) for grip in grips],
        "grip_value": [grip.value for grip in grips],
    }
