"""The runs that are kept for comparison, and the user's own: how each is drawn, and their table."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from markupsafe import Markup

from threecoin.model.engine.runs import Sketch
from threecoin.model.engine.stopping import Stop
from threecoin.model.observations import Floats
from threecoin.model.starts.kept import Compared, ends_of
from threecoin.model.starts.overview import Overview
from threecoin.report.markup import render
from threecoin.report.solutions import Card
from threecoin.report.stories.base import Quantity, Story
from threecoin.report.style import Mark, number, shortest

# Neither the coins' hues nor the solutions'. Each has its own dash, as Plotly and as SVG write it.
_PENS = (
    ("#7561c9", "9 4"),
    ("#13909f", "2 3"),
    ("#d1407a", "9 3 2 3"),
    ("#8a8a1e", "4 4"),
    ("#b3672c", "14 4"),
    ("#5b84b1", "2 3 2 3 8 3"),
)
_FEW_QUANTITIES, _MOST_QUANTITIES = 3, 24


class KeptRun(NamedTuple):
    number: int
    identity: Any  # by which the page names it when it is to be removed
    run: Compared


@dataclass(frozen=True)
class Line:
    """One run, as it is drawn and listed. The user's own has the number 0, and the page's ink."""

    number: int
    identity: Any
    sketch: Sketch
    log_likelihood: Floats
    method: str  # how it differs from the others, apart from its start
    card: Card | None  # of the solution that it reached

    @property
    def colour(self) -> str | None:
        return _PENS[self.number - 1][0] if self.number else None

    @property
    def dash(self) -> str:
        return _PENS[self.number - 1][1] if self.number else ""


class Comparison:
    def __init__(
        self, story: Story, own: Compared, kept: list[KeptRun], overview: Overview | None, cards: list[Card]
    ) -> None:
        self.story, self.overview = story, overview
        self.runs = [*kept, KeptRun(0, None, own)]
        self.mixed = len({each.run.family.hard for each in self.runs}) > 1
        self.say = replace(story.say, hard=False) if self.mixed else story.say
        self._cards = {n: card for card in cards for n in card.solutions}

    @cached_property
    def lines(self) -> list[Line]:
        """The user's own comes last."""
        return [
            Line(
                number,
                identity,
                run.sketch,
                run.ordinary_log_likelihood if self.mixed else run.sketch.log_likelihood,
                self._method(run),
                self._card(run),
            )
            for number, identity, run in self.runs
        ]

    def _method(self, run: Compared) -> str:
        say, family = self.say, run.family
        differences = [say("algorithm.hard" if family.hard else "algorithm.em")] * self.mixed
        if family.hold and len({each.run.family.hold for each in self.runs}) > 1:
            differences.append(say("kept.fixed", names=[say(f"hold.{name}") for name in family.hold]))
        return say("list_separator").join(differences)

    def _card(self, run: Compared) -> Card | None:
        """The solutions are those of the user's own problem, and say nothing of another."""
        own, held = self.runs[-1].run, run.family.held
        if self.overview is None or (run.family.hard, run.family.hold) != (own.family.hard, own.family.hold):
            return None
        if (run.sketch.theta[..., 0] != own.sketch.theta[..., 0])[held].any():
            return None
        return self._cards.get(int(self.overview.solutions_of(ends_of(run.family, [run.sketch]))[0]))

    @cached_property
    def quantities(self) -> list[Quantity]:
        every = [q for q in self.story.quantities if sorted(q.columns) == list(q.columns)]
        listed = every if len(every) <= _MOST_QUANTITIES else self.story.featured
        shared = self.story.family.shared
        return [q for q in listed if not shared[q.slot] or q.component == 0]

    @property
    def is_narrow(self) -> bool:
        """Whether a run's initial and final values fit on one line."""
        return len(self.quantities) <= _FEW_QUANTITIES

    def _parts(self, theta: Floats) -> list[tuple[Mark, float]]:
        return self.story.ridge.overall_parts(theta) if self.story.ridge else []

    def rows(self, lines: list[Line], waiting: str | None = None) -> Markup:
        """`waiting` stands in place of ends that are not known, or not to be told."""
        story, rows = self.story, []
        for line in lines:
            sketch, start, end = line.sketch, line.sketch.theta[..., 0], line.sketch.theta[..., -1]
            sound = sketch.stop == Stop.CONVERGED
            ending = (
                "" if sound else self.say("kind.collapsed" if sketch.stop == Stop.COLLAPSED else "kind.limit")
            )
            parts = self._parts(end)
            rows.append(
                {
                    "line": line,
                    "initial": [shortest(float(q.of(start)), story.scale(q, start)) for q in self.quantities],
                    "final": [story.written(q, end) for q in self.quantities],
                    "iterations": f"{sketch.iterations[-1]:,}",
                    "log_likelihood": "∞"
                    if sketch.stop == Stop.COLLAPSED
                    else number(line.log_likelihood[-1]),
                    "ending": ending or (line.card.member_name if line.card else ""),
                    "parts": [(mark.colour, share, number(share, places=2)) for mark, share in parts],
                    "overall": number(sum(share for _, share in parts)),
                }
            )
        return render("run_rows", say=self.say, rows=rows, narrow=self.is_narrow, waiting=waiting)

    @property
    def last_heading(self) -> str:
        """Where single tosses cannot tell answers apart, the last column shows what they have in common."""
        return self.say("ridge.overall" if self._parts(self.lines[-1].sketch.theta[..., -1]) else "kept.end")

    def log_likelihood_span(self, others: list[Sketch]) -> Floats:
        """Wild starts and collapses would squeeze every difference that matters into one line."""
        paths = [(line.sketch.stop, line.log_likelihood) for line in self.lines]
        starts = min(path[0] for _, path in paths)
        paths += [(sketch.stop, sketch.log_likelihood) for sketch in others]
        sound = [path for stop, path in paths if stop != Stop.COLLAPSED] or [path for _, path in paths]
        levels = np.concatenate([path[[min(1, len(path) - 1), -1]] for path in sound])
        return np.append(levels, max(starts, levels.min() - max(2 * np.ptp(levels), 2)))
