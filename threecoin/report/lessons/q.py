"""What is Q?"""

from itertools import product
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from threecoin.model.families.coins import CHANCE
from threecoin.model.observations import Floats
from threecoin.report.lessons.board import Board
from threecoin.report.lessons.coins import COIN_B, COIN_C, OF_Q, PS, along_p, draw, over_p, p_slider, read_off
from threecoin.report.style import GREY

_AT_THE_TOP = 0.005


class Way(NamedTuple):
    """One guess at the coin behind each observation."""

    coins: tuple[int, ...]
    factors: Floats  # each of those coins' responsibility
    weight: float
    score: float  # log P(observations, coins) at the p on trial


def _ways(board: Board, current: float, trial: float) -> list[Way]:
    curve = along_p(board)
    mu, ways = curve.responsibilities(current), []
    for coins in product((0, 1), repeat=len(mu)):
        factors = mu[np.arange(len(mu)), coins]
        ways.append(Way(coins, factors, factors.prod(), float(curve.q(trial, np.eye(2)[list(coins)]))))
    return ways


def weights(board: Board) -> Markup:
    p = board.value("p")
    slider, mu = p_slider(board, "board.current"), along_p(board).responsibilities(p)
    ways, chances = _ways(board, p, p), (p, board.theta[CHANCE, 1])
    return draw(board, "weights", slider=slider, ways=ways, mu=mu, weights=board.theta[0], chances=chances)


def scores(board: Board) -> Markup:
    return _scored(board, averaged=False)


def average(board: Board) -> Markup:
    return _scored(board, averaged=True)


def _scored(board: Board, averaged: bool) -> Markup:
    say, curve, p, current = board.say, along_p(board), board.value("p"), board.theta[CHANCE, 0]
    ways, mu = _ways(board, current, p), curve.responsibilities(current)
    chart = over_p(board, say("board.q_average" if averaged else "board.q_scores"), (-6.5, -1), [-6, -4, -2])
    for way in ways:
        if way.coins == tuple(sorted(way.coins)):  # B C and C B score alike, as both observations are heads
            line = curve.q(PS, np.eye(2)[list(way.coins)])
            colour = (COIN_B, GREY, COIN_C)[sum(way.coins)]
            chart.line(PS, line, colour, "faint" * averaged)
            names = dict.fromkeys(" ".join("BC"[k] for k in way.coins[::order]) for order in (1, -1))
            chart.label(PS[34], line[34], ", ".join(names), colour, "above" if all(way.coins) else "right")
            chart.dot(p, way.score, colour, "hollow" * averaged)
    if averaged:
        chart.line(PS, curve.q(PS, mu), OF_Q, "thick")
        read_off(chart, p, curve.q(p, mu), OF_Q)
    return draw(
        board,
        "scores",
        slider=p_slider(board, "board.trial"),
        ways=ways,
        weights=board.theta[0],
        chances=(p, board.theta[CHANCE, 1]),
        q=float(curve.q(p, mu)) if averaged else None,
        chart=chart.markup(board.say),
    )


def top(board: Board) -> Markup:
    return _all_observations(board, solved=False)


def solved(board: Board) -> Markup:
    return _all_observations(board, solved=True)


def _all_observations(board: Board, solved: bool) -> Markup:
    curve, p = along_p(board), board.value("p")
    mu = curve.responsibilities(board.theta[CHANCE, 0])
    (heads, tosses), best = curve.expected(mu), curve.top(mu)
    chart = over_p(board, board.say("board.q_of_all"), (-16.5, -12.9), [-16, -15, -14, -13])
    if not board.asking:
        chart.line(PS, curve.q(PS, mu), OF_Q, "thick")
    if solved:
        chart.dot(best, float(curve.q(best, mu)), OF_Q, "hollow")
        chart.line([best] * 2, [chart.y[0], float(curve.q(best, mu))], OF_Q, "faint dashed")
        chart.label(best, chart.y[0] + 0.2, f"p = {best:.4f}", COIN_B, "right")
    read_off(chart, p, curve.q(p, mu), OF_Q)
    hint = "top" if abs(p - best) <= _AT_THE_TOP else "left" if p > best else "right"
    return draw(
        board,
        "top",
        slider=p_slider(board, "board.trial", 3),
        mu=mu[:, 0],
        expected=(heads, tosses - heads),
        best=best if solved else None,
        hint="" if board.asking or solved else hint,
        chart=chart.markup(board.say),
    )
