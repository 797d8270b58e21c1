"""What the player is sent. It fills slots and moves points; every number and sentence is made here."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from markupsafe import Markup

from threecoin.model.engine.runs import landmarks
from threecoin.model.observations import Floats
from threecoin.report.charts.figures import Figure, IterationAxis
from threecoin.report.markup import render
from threecoin.text import Words

# An element with data-bind="text:x style:y" takes its text from slot x and its style from y.
# A list gives one value to each of the elements that share a slot.
Slots = Mapping[str, Any]

_ALL_FRAMES = 120
_NEARBY = 20
_MOST_STOPS = 45
_VISIBLE = 0.004  # of an axis: about a pixel
_MILLISECONDS = (110, 950)


class Show(ABC):
    """Something that the player can play, from iteration 0 to `last`."""

    version: Any = None  # of whatever it shows that may yet be improved on

    def __init__(self, say: Words, last: int, open_ended: bool = False) -> None:
        """If `open_ended`, nothing tells how or when the run ends before it does."""
        self.say, self.last, self.open_ended = say, last, open_ended
        self.along = IterationAxis(last)

    @abstractmethod
    def markup(self, player: Markup) -> Markup:
        """The whole picture, around the player's controls."""

    @abstractmethod
    def slots(self, iteration: int) -> Slots: ...

    def figures(self) -> list[Figure]:
        """Whole runs. The player cuts a trace whose meta is "past" at the current iteration."""
        return []

    def heads(self, iteration: int) -> list[dict[str, Any]]:
        """Where each trace whose meta is "head" stands."""
        return []

    def moves(self) -> Floats:
        """How far each step moves what is drawn, as a share of its axis."""
        return np.ones(self.last)

    def position(self, iteration: int) -> str:
        key = "player.position_only" if self.open_ended else "player.position"
        return self.say(key, i=iteration, last=self.last)

    def frames(self, iterations: Iterable[int]) -> list[dict[str, Any]]:
        return [
            {
                "i": i,
                "x": float(self.along.at(i)),
                "slots": {"position": self.position(i), **self.slots(i)},
                "heads": self.heads(i),
            }
            for i in iterations
        ]

    def nearby(self, iteration: int) -> range:
        centre = min(max(iteration, 0), self.last)
        return range(max(centre - _NEARBY, 0), min(centre + _NEARBY, self.last) + 1)

    def pace(self) -> list[tuple[int, int]]:
        """The iterations that Play stops at, each with the milliseconds that it is given.

        Stops lie evenly along the distance moved, so the long tail takes one.
        """
        moved = np.concatenate([[0], self.moves().cumsum()])
        stride = max(_VISIBLE, moved[-1] / _MOST_STOPS)
        passed = np.flatnonzero(np.diff(moved // stride)) + 1
        # The first steps always show: beside a saddle, that they are tiny is the point.
        stops = np.unique([*passed, *range(min(self.last, 3) + 1), self.last])
        dwell = np.clip(6000 * np.diff(moved[stops], prepend=0), *_MILLISECONDS)
        dwell[:4] = np.maximum(dwell[:4], 600)
        return list(zip(stops.tolist(), dwell.astype(int).tolist(), strict=True))

    def reel(self, iteration: int = 0, brief: bool = False) -> dict[str, Any]:
        """A long run sends its landmarks and the frames around `iteration`. The player fetches the rest.

        A `brief` one has only its first steps and those that Play stops at.
        """
        pace = self.pace()
        kept: Iterable[int] = range(self.last + 1)
        if brief:
            kept = sorted({*dict(pace), *range(min(self.last, 10))})
        elif self.last >= _ALL_FRAMES:
            kept = sorted(
                {*dict(pace), *landmarks(self.last, 30).tolist(), *self.nearby(0), *self.nearby(iteration)}
            )
        player = render("player", say=self.say, last=self.last, widest=self.position(self.last))
        return {
            "last": self.last,
            "frames": self.frames(kept),
            "figures": self.figures(),
            "markup": self.markup(player),
            "pace": pace,
        }

    def glimpse(self, unfinished: bool, last: int) -> dict[str, Any]:
        """Enough to follow a drag, within the markup that is there and on its axis, which ends at `last`."""
        self.along = IterationAxis(last)
        self.open_ended |= unfinished
        return {"last": self.last, "frames": self.frames([0]), "figures": self.figures()}


def svg_path(x: Floats, y: Floats) -> str:
    """A line through points given as shares of a picture 1,000 units wide and high, from its lower left."""
    points = np.column_stack([x, 1 - y]).clip(-0.5, 1.5) * 1000
    return "M" + " ".join(map(str, points.round().astype(int).ravel().tolist()))


def svg_dots(x: Floats, y: Floats) -> str:
    """The same for separate points, which a stroke with round ends draws as dots."""
    points = (np.column_stack([x, 1 - y]).clip(-0.5, 1.5) * 1000).round().astype(int).tolist()
    return "".join(f"M{across} {down}h0" for across, down in points)
