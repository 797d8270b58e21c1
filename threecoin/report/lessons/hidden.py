"""What is hidden, and what is a likelihood?"""

import numpy as np
from markupsafe import Markup

from threecoin.model.explain.along_p import AlongP
from threecoin.model.families.coins import CHANCE
from threecoin.report.lessons.board import Board
from threecoin.report.lessons.coins import COIN_B, COIN_C, PS, along_p, draw, over_p, p_slider, read_off
from threecoin.report.lessons.sketch import INK
from threecoin.report.style import CHOOSER


def toss(board: Board) -> Markup:
    picks, made = _picks(board), int(board.value("made"))
    return draw(board, "toss", picks=picks, made=made, theta=board.theta, chooser=CHOOSER)


def uncover(board: Board) -> Markup:
    picks, uncovered = _picks(board), int(board.value("uncovered"))
    reading = board.say("board.hidden.of", n=uncovered, all=len(picks))
    slider = board.slider("uncovered", board.say("board.hidden.uncover"), reading, CHOOSER.colour)
    return draw(board, "uncover", picks=picks, uncovered=uncovered, slider=slider)


def _picks(board: Board) -> list[int]:
    assert board.story.hidden is not None
    return board.story.hidden.tolist()


def likelihood(board: Board) -> Markup:
    curve, p = along_p(board), board.value("p")
    chart = over_p(board, board.say("board.likelihood"), (0.14, 0.27), [0.15, 0.2, 0.25])
    if not board.asking:
        chart.line(PS, np.exp(curve.log_likelihood(PS)))
    read_off(chart, p, np.exp(curve.log_likelihood(p)), INK)
    return _sums(board, chart.markup(board.say), logs=False)


def logarithm(board: Board) -> Markup:
    curve, p = along_p(board), board.value("p")
    chart = over_p(board, board.say("board.log_likelihood"), (-1.96, -1.3), [-1.8, -1.6, -1.4])
    chart.line(PS, curve.log_likelihood(PS))
    read_off(chart, p, curve.log_likelihood(p), INK)
    return _sums(board, chart.markup(board.say), logs=True)


def _sums(board: Board, chart: Markup, logs: bool) -> Markup:
    """Each observation's two ways of coming about, added up."""
    p, weights, q = board.value("p"), board.theta[0], board.theta[CHANCE, 1]
    joints = np.exp(along_p(board).log_joints(p))
    totals = joints.sum(axis=1)
    return draw(
        board,
        "likelihood",
        slider=p_slider(board),
        weights=weights,
        chances=(p, q),
        joints=joints,
        totals=totals,
        product=totals.prod(),
        logs=np.log(totals) if logs else None,
        chart=chart,
    )


def trouble(board: Board) -> Markup:
    """The best p if both observations were known to be B's, beside the best p with the picks hidden."""
    say, theta, q = board.say, board.theta.copy(), board.value("q")
    theta[CHANCE, 1] = q
    curve, charts = AlongP(board.story.family, theta), []
    for key, values, span, ticks in (
        ("seen", curve.q(PS, np.eye(2)[[0, 0]]), (-4.6, -2.9), [-4.5, -4, -3.5, -3]),
        ("unseen", curve.log_likelihood(PS), (-2.1, -1.25), [-2, -1.8, -1.6, -1.4]),
    ):
        chart, best = over_p(board, say(f"board.hidden.{key}"), span, ticks), int(values.argmax())
        chart.line(PS, values)
        chart.line([PS[best]] * 2, [span[0], values[best]], COIN_B, "faint")
        chart.dot(PS[best], values[best], COIN_B)
        chart.label(PS[best], values[best], say("board.hidden.best", p=PS[best]), COIN_B)
        charts.append(chart.markup(board.say))
    slider = board.slider("q", say("board.q"), f"q = {q:.2f}", COIN_C)
    return draw(board, "trouble", slider=slider, charts=charts, weights=theta[0])
