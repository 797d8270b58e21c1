"""Starting points: one plane of two components' places, with every run that is on show."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from markupsafe import Markup

from threecoin.model.engine.runs import Run, Sketch
from threecoin.model.observations import Floats
from threecoin.model.starts.kept import compared, ends_of
from threecoin.model.starts.maps import Pair, StartMap
from threecoin.model.starts.overview import Overview
from threecoin.report import solutions
from threecoin.report.charts.compared import ComparedCharts
from threecoin.report.charts.figures import Figure
from threecoin.report.markup import render
from threecoin.report.solutions import Card
from threecoin.report.stage.backgrounds import Aside, Background
from threecoin.report.stage.comparison import Comparison, KeptRun, Line
from threecoin.report.stage.ground import ends_background, profile_background, time_background
from threecoin.report.stage.histogram import ticks_between
from threecoin.report.stage.reel import Show, Slots, svg_dots, svg_path
from threecoin.report.stories.base import Quantity, Story
from threecoin.report.style import GREY, OTHER_COLOURS, brief

_BADGE = 0.06  # its width, as a share of the plane


@dataclass(frozen=True)
class Surroundings:
    """All that the plane shows besides the user's own run. Any of it may still be on its way."""

    pair: Pair
    view: str = "map"
    overview: Overview | None = None
    profile: Floats | None = None
    random_runs: list[Sketch] = field(default_factory=list)
    kept: list[KeptRun] = field(default_factory=list)
    aside: Aside | None = None
    offers_contrast: bool = False  # whether to offer data on which the start does matter
    cancelled: bool = False  # whether the user has stopped the work on the overview


class Controls(NamedTuple):
    """The page's own, each for its place in the picture."""

    menus: Markup = Markup()
    calculator: Markup = Markup()
    buttons: Markup = Markup()


class Badge(NamedTuple):
    card: Card
    x: float
    y: float


class Plane(Show):
    def __init__(
        self,
        story: Story,
        run: Run,
        around: Surroundings,
        controls: Controls | None = None,
        open_ended: bool = False,
    ) -> None:
        if open_ended:  # the map and its solutions would give the end away
            around = replace(around, overview=None, profile=None)
        self.story, self.run, self.around, self.controls = story, run, around, controls or Controls()
        self.span = story.family.location_grid()[[0, -1]]
        self.cards = solutions.cards(story, around.overview) if around.overview else []
        self.comparison = Comparison(story, compared(run), around.kept, around.overview, self.cards)
        *self.kept, self.own = self.comparison.lines
        self.sketches = [*(line.sketch for line in self.comparison.lines), *around.random_runs]
        self.unidentifiable = around.overview is not None and solutions.is_unidentifiable(around.overview)
        # The list of solutions gives way to the paths, once there are runs to compare or no list to speak of.
        self.with_paths = bool(self.kept) or open_ended or (self.unidentifiable and len(self.cards) == 1)
        super().__init__(story.say, max(int(sketch.iterations[-1]) for sketch in self.sketches), open_ended)

    def points(self, theta: Floats) -> Floats:
        """(2, …): shares of the way across and up."""
        places = self.story.family.locations(theta)[list(self.around.pair)]
        return (places - self.span[0]) / (self.span[1] - self.span[0])

    def _distinct_points(self, theta: Floats) -> Floats:
        x, y = self.points(theta).round(3)
        distinct = np.unique(x + 1j * y)  # many times as quick as along an axis, which a drag would feel
        return np.array([distinct.real, distinct.imag])

    @property
    def axes(self) -> list[Quantity]:
        placing = {q.component: q for q in self.story.quantities if q.slot == self.story.family.location_slot}
        return [placing[k] for k in self.around.pair]

    def _at(self, sketch: Sketch, iterations: Any) -> Floats:
        return np.array(
            [np.interp(iterations, sketch.iterations, along) for along in self.points(sketch.theta)]
        )

    def _dots(self, sketches: list[Sketch], iteration: int) -> str:
        return svg_dots(*np.array([self._at(sketch, iteration) for sketch in sketches]).T)

    @cached_property
    def _by_colour(self) -> dict[str, list[Sketch]]:
        """By the colour of where each ends."""
        overview, random_runs = self.around.overview, self.around.random_runs
        if overview is None or not random_runs:
            return {GREY: random_runs} if random_runs else {}
        reached = overview.solutions_of(ends_of(self.story.family, random_runs))
        colours, by_colour = solutions.colours(overview), dict[str, list[Sketch]]()
        for sketch, n in zip(random_runs, reached.tolist(), strict=True):
            by_colour.setdefault(colours[n], []).append(sketch)
        return by_colour

    def background(self, cells: StartMap | None = None) -> Background:
        """`cells` stand in for the overview's own while a slider changes the map."""
        overview, view, profile = self.around.overview, self.around.view, self.around.profile
        if view == "landscape":
            return Background() if profile is None else profile_background(self.story, profile)
        if overview is None:
            return Background()
        if view == "time":
            return time_background(self.story, cells or overview.cells)
        return ends_background(self.story, overview, cells)

    def _ridge_dots(self) -> str:
        """The ends that fit equally well, where no formula gives them all."""
        overview, ridge = self.around.overview, self.story.ridge
        if (
            overview is None
            or not self.unidentifiable
            or self.around.view != "map"
            or (ridge and ridge.background())
        ):
            return ""
        ends = overview.cells.ends.theta[..., overview.reached_by_cells == 0][..., ::3]
        return svg_dots(*self._distinct_points(ends))

    def _maxima(self) -> list[Badge]:
        """Where the listed maxima lie, twice over for mirror images, if the plane can tell them apart.

        With more components, each has a place for every pair of them, and shares places with others.
        """
        overview, badges = self.around.overview, list[Badge]()
        if overview is None or self.story.family.components > 2:
            return []
        for card in self.cards:
            if card.badge and (self.around.random_runs or card.solution in overview.reached_by_cells):
                ends = overview.ends.theta[..., overview.survey.reached == card.solution]
                badges += [Badge(card, *point) for point in self._distinct_points(ends).T.tolist()]
        return [one for one in badges if not any(_clash(one, other) for other in badges)]

    def badges(self) -> list[Badge]:
        """Each run that is drawn in full ends under the badge of its own solution, and under no other."""
        ends = [
            Badge(line.card or solutions.NO_CARD, *self.points(line.sketch.theta[..., -1]).tolist())
            for line in self.comparison.lines[: -1 if self.open_ended else None]
        ]
        badges = [one for one in self._maxima() if not any(_near(one, end) for end in ends)]
        badges += [end for n, end in enumerate(ends) if not any(_near(end, later) for later in ends[n + 1 :])]
        return [one for one in badges if one.card.badge and 0 <= min(one.x, one.y) <= max(one.x, one.y) <= 1]

    def markup(self, player: Markup, pending: bool = False) -> Markup:
        """If `pending`, the run is a stand-in for one that is still being made, and nothing is played."""
        story, around, overview = self.story, self.around, self.around.overview
        low, high = self.span.tolist()
        ticks = ticks_between(low - (high - low) / 500, high + (high - low) / 500, 6)
        background = self.background()
        caption = [background.caption]
        if len(self._by_colour) > 1 and around.view == "map" and not self.unidentifiable:
            caption.append(self.say("plane.random_too"))
        return render(
            "plane",
            say=self.say,
            player=player,
            controls=self.controls,
            answer=solutions.Answer("")
            if self.open_ended
            else solutions.answer(story, overview, around.cancelled),
            overview=overview,
            cards=self.cards,
            random=overview.random if overview else 0,
            background=background,
            caption=around.aside.caption if around.aside else self.say("sentence_separator").join(caption),
            ridge=self._ridge_dots(),
            ridge_colour=OTHER_COLOURS[0],
            aside=around.aside,
            axes=self.axes,
            ticks=[((tick - self.span[0]) / np.ptp(self.span), brief(tick)) for tick in ticks],
            random_runs=[
                (colour, "".join(svg_path(*self.points(s.theta)) for s in some), self._dots(some, 0))
                for colour, some in self._by_colour.items()
            ],
            kept=[(line, svg_path(*self.points(line.sketch.theta)), self._start(line)) for line in self.kept],
            comparison=self.comparison,
            with_paths=self.with_paths,
            lists_solutions=len(self.cards) > self.unidentifiable,
            truth=None if story.truth is None or self.open_ended else self.points(story.truth),
            secret=story.dataset.text is not None,  # a puzzle's truth waits for Reveal
            offers_contrast=around.offers_contrast,
            own=self._own("" if self.open_ended or pending else None),
            pending=pending,
        )

    def _start(self, line: Line) -> list[float]:
        return self.points(line.sketch.theta[..., 0]).clip(0, 1).round(4).tolist()

    def _own(self, waiting: str | None) -> Slots:
        """The user's run, whole. `waiting` stands in the table in place of its end."""
        points, (x, y) = self.points(self.own.sketch.theta), self._start(self.own)
        return {
            "path": "" if self.open_ended else svg_path(*points),
            "steps": "" if self.open_ended else svg_dots(*points[:, 1:25]),
            "grip_x": x,
            "grip_y": y,
            "grip_value": self.story.equation(self.run.theta[..., 0], self.axes),
            "own_row": self.comparison.rows([self.own], waiting),
            "badges": render("plane_badges", badges=self.badges()),
        }

    def slots(self, iteration: int) -> Slots:
        ended = iteration >= self.run.iterations
        row = {"own_row": self.comparison.rows([self.own], None if ended else "")} if self.open_ended else {}
        return {
            **row,
            "here": svg_dots(*self.points(self.run.theta[..., [min(iteration, self.run.iterations)]])),
            "kept": [self._dots([line.sketch], iteration) for line in self.kept],
            "random": [self._dots(some, iteration) for some in self._by_colour.values()],
        }

    def glimpse(self, unfinished: bool, last: int) -> dict[str, Any]:
        own = self._own("" if self.open_ended else self.say("kept.slow") if unfinished else None)
        glimpse = super().glimpse(unfinished, last)
        glimpse["frames"][0]["slots"] |= own
        return glimpse

    @cached_property
    def _charts(self) -> ComparedCharts:
        return ComparedCharts(self.comparison, self.along, not self.open_ended)

    def figures(self) -> list[Figure]:
        aside = self.around.aside.figures if self.around.aside else []
        paths = [self._charts.paths()] if self.with_paths else []
        return [*aside, *paths, self._charts.log_likelihoods(self._by_colour)]

    def heads(self, iteration: int) -> list[dict[str, Any]]:
        return self._charts.heads(iteration, self.with_paths)

    def moves(self) -> Floats:
        every = np.arange(self.last + 1)
        return np.max(
            [np.abs(np.diff(self._at(s, every).clip(0, 1))).max(axis=0) for s in self.sketches], axis=0
        )


def _near(one: Badge, other: Badge) -> bool:
    return max(abs(one.x - other.x), abs(one.y - other.y)) < _BADGE


def _clash(one: Badge, other: Badge) -> bool:
    return one.card is not other.card and _near(one, other)
