"""Unlimited data from two coins: every number of heads in exactly its expected share."""

from math import comb

import numpy as np
from markupsafe import Markup

from threecoin.model.families.coins import CoinFamily
from threecoin.model.observations import MAX_COUNT, Floats, Tosses
from threecoin.report.lessons.board import Board
from threecoin.report.lessons.sketch import Sketch
from threecoin.report.style import MARKS

TOSSES = 10
HEADS = np.arange(TOSSES + 1)


def two_coins(pi: float, p: float, q: float) -> Floats:
    return np.array([[pi, 1 - pi], [p, q]])


def _shares(truth: Floats) -> Floats:
    """(coin, heads): the share of all observations that come from that coin with that many heads."""
    weights, chances = truth[..., None]
    ways = np.array([comb(TOSSES, heads) for heads in HEADS])
    return weights * ways * chances**HEADS * (1 - chances) ** (TOSSES - HEADS)


def unlimited(truth: Floats) -> CoinFamily:
    return CoinFamily(Tosses(HEADS, TOSSES, (_shares(truth).sum(axis=0) * MAX_COUNT).round()))


def overlap(board: Board, truth: Floats, cut: float | None = None) -> Markup:
    """What each coin contributes to the data. Hard EM gives what lies left of `cut` to the first."""
    say, ticks = board.say, {float(heads): str(heads) for heads in HEADS}
    levels = {level: f"{level:.0%}" for level in (0, 0.1, 0.2)}
    sketch = Sketch(
        say("overlap.title"), (-0.5, 10.5), (0, 0.235), ticks, levels, say("overlap.heads", m=TOSSES)
    )
    edges = np.repeat(np.arange(TOSSES + 2) - 0.5, 2)
    for k, shares in enumerate(_shares(truth)):
        steps, colour = [0, *np.repeat(shares, 2), 0], MARKS[k].colour
        sketch.line(edges, steps, colour, "filled")
        sketch.line(edges, steps, colour, "dashed" * k)
        sketch.label(TOSSES * truth[1, k] + k - 0.5, shares.max(), board.story.name(k), colour)
    if cut is not None:
        sketch.line([cut, cut], [0, 0.235])
        sketch.label(cut, 0.222, say("overlap.to_first"), MARKS[0].colour, "left")
        sketch.label(cut, 0.222, say("overlap.to_second"), MARKS[1].colour, "right")
    return sketch.markup(board.say)
