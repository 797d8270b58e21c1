"""What the pictures of the three lessons on coins have in common."""

import numpy as np
from markupsafe import Markup

from threecoin.model.explain.along_p import AlongP
from threecoin.model.observations import Floats
from threecoin.report.lessons.board import Board
from threecoin.report.lessons.sketch import Sketch, Span
from threecoin.report.markup import render
from threecoin.report.style import MARKS, OTHER_COLOURS, number

PS = np.linspace(0.005, 0.995, 199)
COIN_B, COIN_C, OF_Q = MARKS[0].colour, MARKS[1].colour, OTHER_COLOURS[1]


def along_p(board: Board) -> AlongP:
    return AlongP(board.story.family, board.theta)


def p_slider(board: Board, label: str = "board.p", places: int = 2) -> Markup:
    return board.slider("p", board.say(label), f"p = {board.value('p'):.{places}f}", COIN_B)


def over_p(board: Board, title: str, span: Span, ticks: list[float], across: Span = (0, 1)) -> Sketch:
    """An empty chart with p along the bottom."""
    x_ticks = {p: f"{p:g}" for p in (0, 0.2, 0.4, 0.6, 0.8, 1) if across[0] <= p <= across[1]}
    y_ticks = {y: f"{y:g}".replace("-", "−") for y in ticks}
    return Sketch(title, across, span, x_ticks, y_ticks, board.say("board.p_axis"))


def read_off(chart: Sketch, p: float, value: float | Floats, colour: str, side: str = "above") -> None:
    """A dot with its value, and a line down to the axis."""
    chart.line([p, p], [chart.y[0], float(value)], COIN_B, "faint")
    chart.dot(p, float(value), colour)
    chart.label(p, float(value), number(float(value)), colour, side)


def draw(board: Board, template: str, **values: object) -> Markup:
    heads = board.story.family.input_columns(slice(None))[0].astype(int).tolist()
    return render(
        f"lessons/{template}", board=board, say=board.say, heads=heads, marks=MARKS, number=number, **values
    )
