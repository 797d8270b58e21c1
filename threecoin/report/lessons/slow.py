"""The pictures of "Why is EM slow?"."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from threecoin.model.engine.runs import run_from
from threecoin.model.engine.squarem import squarem
from threecoin.model.explain.missing_information import missing_fraction
from threecoin.model.families.base import Family
from threecoin.model.families.parameters import WEIGHT
from threecoin.model.observations import Floats
from threecoin.report.lessons.board import Board
from threecoin.report.lessons.sketch import INK, Sketch
from threecoin.report.lessons.unlimited import overlap, two_coins, unlimited
from threecoin.report.markup import table, tag
from threecoin.report.style import GREY, OTHER_COLOURS, number
from threecoin.scenes.scene import example_scene
from threecoin.scenes.setup import Setup

_NEAR = 1e-4  # a run has arrived once it stays this close
_LEVELS = {0.0: "1", -2.0: "10⁻²", -4.0: "10⁻⁴", -6.0: "10⁻⁶"}
_ROWS, _ITERATIONS, _CYCLES = 11, 60, 300
_ACCENT = OTHER_COLOURS[1]


class Approach(NamedTuple):
    """A path to a maximum, a theta for each E-step and M-step."""

    path: Floats
    end: Floats

    @property
    def distances(self) -> Floats:
        return _lengths(self.path - self.end[..., None])

    @property
    def arrival(self) -> int:
        return int(np.flatnonzero(self.distances >= _NEAR)[-1]) + 1

    @property
    def rate(self) -> float:
        """The ratio of two late steps, which is that of the distances but needs no knowledge of the end."""
        earlier, later = _lengths(np.diff(self.path[..., -3:]))
        return float(later / earlier)


def _lengths(changes: Floats) -> Floats:
    """In (π, p, q)."""
    return np.linalg.norm([changes[WEIGHT, 0], *changes[1]], axis=0)


def _plain(family: Family, start: Floats) -> Approach:
    """A run stops just short of its maximum. The steps that it leaves out are a geometric series."""
    path = run_from(family, start).theta
    last, rate = path[..., -1], Approach(path, path[..., -1]).rate
    return Approach(path, last + (last - path[..., -2]) * rate / (1 - rate))


def _distance_chart(board: Board, last: int, ticks: int) -> Sketch:
    across = {float(i): f"{i:,}" for i in range(0, last + 1, ticks)}
    return Sketch(
        board.say("slow.distance"), (0, last), (-7, 0.2), across, _LEVELS, board.say("slow.iteration")
    )


def _logs(distances: Floats) -> Floats:
    return np.log10(np.maximum(distances, 1e-16))


def shrinking(board: Board) -> Markup:
    say, distances = board.say, _plain(board.story.family, board.theta).distances[:_ROWS]
    sketch = _distance_chart(board, _ROWS - 1, 2)
    sketch.line(range(_ROWS), _logs(distances))
    for i, level in enumerate(_logs(distances).tolist()):
        sketch.dot(i, level)
    left = ["", *map(number, distances[1:] / distances[:-1])]
    rows = [[str(i), number(distances[i], places=7), left[i]] for i in range(_ROWS)]
    headings = [say("slow.iteration"), say("slow.distance_short"), say("slow.fraction")]
    listed = table(say("slow.each_iteration"), headings, rows, strong=[_ROWS - 1])
    return tag("div", tag("div", sketch.markup(board.say)), tag("div", listed), css="halves brief-rows")


@lru_cache(maxsize=64)
def _apart(gap: float) -> tuple[Floats, Approach, float]:
    truth = two_coins(0.5, 0.5 - gap / 2, 0.5 + gap / 2)
    family = unlimited(truth)
    approach = _plain(family, truth + np.array([[-0.1, 0.1], [-0.05, -0.05]]))
    return truth, approach, missing_fraction(family, truth)


def together(board: Board) -> Markup:
    """The prediction comes from the true coins alone, and the observation from a run."""
    say, (truth, approach, predicted) = board.say, _apart(round(board.value("gap"), 2))
    last = min(int((approach.distances > 1e-7).sum()) - 1, _ITERATIONS)
    sketch, levels = _distance_chart(board, _ITERATIONS, 10), _logs(approach.distances[: last + 1])
    sketch.line(
        [0, _ITERATIONS],
        levels[-1] + np.log10(predicted) * np.array([-last, _ITERATIONS - last]),
        _ACCENT,
        "dashed",
    )
    for i, level in enumerate(levels.tolist()):
        sketch.dot(i, level, css="speck")
    figures = (
        (f"╌ {say('slow.predicted')}", number(predicted), _ACCENT),
        (f"● {say('slow.observed')}", number(approach.rate), INK),
        (say("slow.needed", near=_NEAR), f"{approach.arrival:,}", INK),
    )
    readings = (tag("p", tag("b", value), name, style=f"--mark:{colour}") for name, value, colour in figures)
    slider = board.slider("gap", say("slow.slider"), "p = {:.2f}, q = {:.2f}".format(*truth[1]))
    left, right = (
        (slider, overlap(board, truth)),
        (tag("div", *readings, css="readings"), sketch.markup(board.say)),
    )
    return tag("div", tag("div", *left), tag("div", *right), css="halves low-paper")


@lru_cache(maxsize=1)
def saxony_approaches() -> tuple[Approach, Approach]:
    """On Saxony's families, plain and accelerated. Steps that the second takes back are counted too."""
    family, start = Setup.of(example_scene("coins", "saxony")).problem()
    plain, visited = _plain(family, start), []
    squarem(family, start[..., None], _CYCLES, 0.0, restrain=lambda theta: visited.append(theta.copy()))
    return plain, Approach(np.concatenate(visited, axis=-1), plain.end)


def race(board: Board) -> Markup:
    say, approaches = board.say, saxony_approaches()
    steps, most = (int(board.value("steps")), int(board.step.knobs["steps"].high))
    ticks = {x: f"{x:.2f}" for x in (0.5, 0.6, 0.7)}, {y: f"{y:.2f}" for y in (0.58, 0.6, 0.62)}
    paths = Sketch(say("slow.paths"), (0.46, 0.75), (0.565, 0.63), *ticks, "π")
    sketch, rows = _distance_chart(board, most, 200), []
    pi, q = _pi_and_q(approaches[0].end)
    paths.dot(pi, q, GREY, "centre hollow")
    paths.label(pi, q, say("slow.maximum"))
    shown = zip(
        ("plain", "accelerated"), approaches[: 1 if board.asking else 2], (INK, _ACCENT), strict=False
    )
    for name, approach, colour in shown:
        (pi, q), levels = _pi_and_q(approach.path[..., : steps + 1]), _logs(approach.distances[: steps + 1])
        css = "" if name == "plain" else "dashed"
        paths.line(pi, q, colour, css)
        paths.dot(pi[-1], q[-1], colour)
        sketch.line(range(len(levels)), levels, colour, css)
        sketch.dot(len(levels) - 1, levels[-1], colour)
        reached = ("╌ " if css else "― ") + say(f"slow.{name}", near=_NEAR)
        rows.append(tag("p", tag("b", f"{approach.arrival:,}"), reached, style=f"--mark:{colour}"))
    slider = board.slider("steps", say("slow.steps"), str(steps))
    left, right = (
        (slider, paths.markup(board.say)),
        (tag("div", *rows, css="readings"), sketch.markup(board.say)),
    )
    return tag("div", tag("div", *left), tag("div", *right), css="halves low-paper")


def _pi_and_q(theta: Floats) -> Floats:
    return np.array([theta[WEIGHT, 0], theta[1, 1]])
