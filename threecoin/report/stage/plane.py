"""Starting points: one plane of two components' places, with every run that is on show."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from markupsafe import Markup

from threecoin.model.engine.runs import Run, Sketch
from threecoin.model.engine.stopping import STOPS, Stop
from threecoin.model.observations import Floats
from threecoin.model.starts.atlas import Atlas, plane_says_all
from threecoin.model.starts.maps import SIZES, Pair, StartMap
from threecoin.model.starts.optima import Kind
from threecoin.report import solutions
from threecoin.report.charts.figures import Figure, axis, figure, many_lines, padded, scatter
from threecoin.report.markup import render
from threecoin.report.stage.backgrounds import Aside, Background, painted, shaded
from threecoin.report.stage.histogram import ticks_between
from threecoin.report.stage.reel import Show, Slots, svg_dots, svg_path
from threecoin.report.stories.base import Quantity, Story
from threecoin.report.style import GREY, OTHER_COLOURS, brief, number

_PIN_COLOUR, _TIME_COLOUR, _HEIGHT_COLOUR = "#7766cc", "#cc6677", "#3b8ea5"


class Pinned(NamedTuple):
    number: int
    identity: Any  # by which the page names it when it is to be removed
    sketch: Sketch


@dataclass(frozen=True)
class Surroundings:
    """All that the plane shows besides the user's own run. Any of it may still be on its way."""

    pair: Pair
    view: str = "map"
    atlas: Atlas | None = None
    ground: Floats | None = None
    swarm: list[Sketch] = field(default_factory=list)
    pins: list[Pinned] = field(default_factory=list)
    aside: Aside | None = None
    offers_contrast: bool = False  # whether to offer data on which the start does matter


class Plane(Show):
    def __init__(
        self, story: Story, run: Run, around: Surroundings, controls: Markup, open_ended: bool = False
    ) -> None:
        self.story, self.run, self.around, self.controls = story, run, around, controls
        self.own, self.span = run.sketch(), story.family.locations()[[0, -1]]
        self.sketches = [self.own, *(pin.sketch for pin in around.pins), *around.swarm]
        super().__init__(story.say, max(int(sketch.iterations[-1]) for sketch in self.sketches), open_ended)

    def points(self, theta: Floats) -> Floats:
        """(2, …): shares of the way across and up."""
        places = self.story.family.places(theta)[list(self.around.pair)]
        return (places - self.span[0]) / (self.span[1] - self.span[0])

    @property
    def axes(self) -> list[Quantity]:
        placing = {q.component: q for q in self.story.quantities if q.slot == self.story.family.place}
        return [placing[k] for k in self.around.pair]

    def _at(self, sketch: Sketch, iterations: Any) -> Floats:
        return np.array(
            [np.interp(iterations, sketch.iterations, along) for along in self.points(sketch.theta)]
        )

    @cached_property
    def _flocks(self) -> dict[str, list[Sketch]]:
        """The swarm, by the colour of where each run ends."""
        atlas, swarm = self.around.atlas, self.around.swarm
        if atlas is None or not swarm:
            return {GREY: swarm} if swarm else {}
        heights = np.array([sketch.log_likelihood[-1] for sketch in swarm])
        reached = atlas.solutions_of(heights, np.array([STOPS.index(sketch.stop) for sketch in swarm]))
        colours, flocks = solutions.colours(atlas), dict[str, list[Sketch]]()
        for sketch, place in zip(swarm, reached.tolist(), strict=True):
            flocks.setdefault(colours[place], []).append(sketch)
        return flocks

    def background(self, cells: StartMap | None = None) -> Background:
        """`cells` stand in for the atlas's own while a slider sweeps the map."""
        say, atlas, view, ground = self.say, self.around.atlas, self.around.view, self.around.ground
        if atlas is None or (view == "landscape" and ground is None):
            return Background()
        cells = cells or atlas.cells
        if view == "landscape" and ground is not None:
            # Bands at equal steps of height would all crowd the steep rim, so they go by rank.
            rank = (
                np.searchsorted(np.sort(ground.round(3), axis=None), ground.round(3), "right") / ground.size
            )
            return shaded(rank**3, _HEIGHT_COLOUR, say("plane.landscape"), contours=True)
        if view == "time":
            steps = np.maximum(cells.iterations, 1)
            least, most = np.quantile(steps, [0.02, 0.98]).round().astype(int).tolist()
            caption = say("plane.time" if most > least else "plane.same_time", least=least, most=most)
            return shaded(np.log(steps / least) / np.log(max(most / least, 2)), _TIME_COLOUR, caption)
        if solutions.is_ridge(atlas):
            return (self.story.ridge and self.story.ridge.background()) or Background(
                caption=say("plane.ridge")
            )
        reached = atlas.solutions_of(cells.ends.log_likelihood, cells.ends.stop_code).reshape(
            len(cells.y), -1
        )
        key = "plane.ends" if max(reached.shape) == SIZES[-1] else "plane.ends_coarse"
        # A sliver, such as the diagonal, needs more colour than a field to be seen.
        tints = [
            colour + ("4a" if (reached == place).mean() > 0.03 or colour == solutions.UNLISTED else "70")
            for place, colour in enumerate(solutions.colours(atlas))
        ]
        return painted(reached, tints, say(key, n=max(reached.shape)))

    def _summits(self, cards: list[solutions.Card]) -> list[tuple[solutions.Card, float, float]]:
        """Each maximum where the map's runs most often end in it, which is twice over for mirror images."""
        atlas, summits = self.around.atlas, []
        assert atlas is not None
        ends = atlas.cells.ends
        reached = atlas.solutions_of(ends.log_likelihood, ends.stop_code)
        for card in cards:
            if (
                card.place is not None
                and (solution := atlas.survey.solutions[card.place]).kind == Kind.MAXIMUM
            ):
                theta = (
                    ends.theta[..., reached == card.place][..., ::7]
                    if (reached == card.place).any()
                    else solution.theta[..., None]
                )
                points, counts = np.unique(self.points(theta).round(2).T @ [1, 1j], return_counts=True)
                summits += [
                    (card, point.real, point.imag) for point in points[np.argsort(-counts)[:2]].tolist()
                ]
        return summits[::-1]

    def markup(self, player: Markup) -> Markup:
        story, around, atlas = self.story, self.around, self.around.atlas
        cards, background = solutions.cards(story, atlas) if atlas else [], self.background()
        low, high = self.span.tolist()
        ticks = ticks_between(low - (high - low) / 500, high + (high - low) / 500, 6)
        on_ridge = atlas is not None and solutions.is_ridge(atlas) and around.view == "map"
        ridge = (
            atlas.cells.ends.theta[..., ::3]
            if atlas and on_ridge and background.address == Background().address
            else None
        )
        return render(
            "plane",
            say=self.say,
            player=player,
            controls=self.controls,
            answer=solutions.answer(story, atlas),
            cards=cards,
            source=""
            if atlas is None or plane_says_all(story.family)
            else self.say("plane.random", n=atlas.starts.shape[-1] // 10 * 10),
            summits=self._summits(cards) if atlas else [],
            background=background,
            ridge="" if ridge is None else svg_dots(*np.unique(self.points(ridge).round(3), axis=1)),
            ridge_colour=OTHER_COLOURS[0],
            aside=around.aside,
            axes=self.axes,
            ticks=[((tick - self.span[0]) / np.ptp(self.span), brief(tick)) for tick in ticks],
            flocks=[
                (
                    colour,
                    "".join(svg_path(*self.points(s.theta)) for s in flock),
                    svg_dots(*self._flock_at(flock, 0)),
                )
                for colour, flock in self._flocks.items()
            ],
            pins=[
                (
                    pin,
                    svg_path(*self.points(pin.sketch.theta)),
                    self.points(pin.sketch.theta[..., 0]).clip(0, 1),
                    self._ending(pin.sketch),
                )
                for pin in around.pins
            ],
            pin_colour=_PIN_COLOUR,
            truth=None if story.truth is None or self.open_ended else self.points(story.truth),
            secret=story.dataset.text is not None,  # a puzzle's truth waits for Reveal
            offers_contrast=around.offers_contrast,
            own=self._own(),
        )

    def _flock_at(self, flock: list[Sketch], iteration: int) -> Floats:
        return np.array([self._at(sketch, iteration) for sketch in flock]).T

    def _ending(self, sketch: Sketch) -> str:
        return (
            self.say("kind.collapsed") if sketch.stop == Stop.COLLAPSED else number(sketch.log_likelihood[-1])
        )

    def _own(self) -> Slots:
        """The user's run, whole."""
        run, points = self.run, self.points(self.own.theta)
        end = self.story.equation(run.theta[..., -1]) if len(self.story.quantities) <= 3 else ""
        key = f"plane.own_{run.stop}" if run.stop != Stop.CONVERGED or end else "plane.own_height"
        x, y = points[:, 0].clip(0, 1).round(4).tolist()
        return {
            "path": "" if self.open_ended else svg_path(*points),
            "steps": "" if self.open_ended else svg_dots(*points[:, 1:25]),
            "grip_x": x,
            "grip_y": y,
            "grip_value": self.story.equation(run.theta[..., 0], self.axes),
            "own": ""
            if self.open_ended
            else self.say(key, end=end, n=run.iterations, L=number(run.log_likelihood[-1])),
        }

    def slots(self, iteration: int) -> Slots:
        here = self.points(self.run.theta[..., [min(iteration, self.run.iterations)]])
        pinned = (
            self._flock_at([pin.sketch for pin in self.around.pins], iteration)
            if self.around.pins
            else np.empty((2, 0))
        )
        return {
            "here": svg_dots(*here),
            "pinned": svg_dots(*pinned),
            "flock": [svg_dots(*self._flock_at(flock, iteration)) for flock in self._flocks.values()],
        }

    def glimpse(self, unfinished: bool, last: int) -> dict[str, Any]:
        own, glimpse = self._own(), super().glimpse(unfinished, last)
        glimpse["frames"][0]["slots"] |= {**own, "own": self.say("plane.own_slow")} if unfinished else own
        return glimpse

    def figures(self) -> list[Figure]:
        flocks = [
            *self._flocks.items(),
            (_PIN_COLOUR, [pin.sketch for pin in self.around.pins]),
            (None, [self.own]),
        ]
        traces = []
        for colour, flock in flocks:
            lines = [(self.along.at(s.iterations).round(3), s.log_likelihood.round(4)) for s in flock]
            line = {"color": colour, "width": 1.2} if colour else {"width": 2.5}
            traces += [many_lines(lines, line=line, opacity=0.2)] * (not self.open_ended)
            traces.append(many_lines(lines, line=line, meta="past"))
        traces.append(scatter([], [], "markers", meta="head", marker={"size": 9}, cliponaxis=False))
        # Wild starts and collapses would squeeze every difference that matters into one line.
        sound = [sketch for sketch in self.sketches if sketch.stop != Stop.COLLAPSED] or self.sketches
        levels = [self.own.log_likelihood[0], *(level for s in sound for level in s.log_likelihood[[1, -1]])]
        title = self.say("chart.iteration_log" if self.along.logarithmic else "column.iteration")
        xaxis = self.along.layout(title, showgrid=False, showticklabels=not self.open_ended)
        chart = figure(
            self.say("plane.climbs"),
            traces,
            200,
            xaxis=xaxis,
            yaxis=axis(span=padded(levels, 0.01), nticks=4),
        )
        return [*(self.around.aside.figures if self.around.aside else []), chart]

    def heads(self, iteration: int) -> list[dict[str, Any]]:
        own = min(iteration, self.run.iterations)
        return [{"x": [float(self.along.at(own))], "y": [float(self.run.log_likelihood[own])]}]

    def moves(self) -> Floats:
        every = np.arange(self.last + 1)
        return np.max(
            [np.abs(np.diff(self._at(s, every).clip(0, 1))).max(axis=0) for s in self.sketches], axis=0
        )
