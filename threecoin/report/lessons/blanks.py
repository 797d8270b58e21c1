"""The log-likelihood of Murray's points along their correlation: two maxima, and a saddle between."""

import numpy as np
from markupsafe import Markup

from threecoin.model.engine.runs import run_from
from threecoin.model.engine.sweep import log_likelihoods
from threecoin.model.families.base import Family
from threecoin.model.families.ellipsoids import correlation, joined
from threecoin.model.observations import Floats
from threecoin.report.lessons.board import Board
from threecoin.report.lessons.sketch import Sketch
from threecoin.report.markup import tag
from threecoin.report.style import GREY, MARKS, number

_CORRELATIONS = np.linspace(-0.8, 0.8, 161)


def best_at(family: Family, correlations: Floats) -> Floats:
    """The likeliest theta with each correlation, for points as symmetric as Murray's.

    With a common variance s, L = c − (cells / 2)·log s − A / 2s. Two values of s give A; A / cells is best.
    """
    ones, cells = np.ones((1, len(correlations))), np.isfinite(family.input_columns(slice(None))).sum()
    shape = np.array([[ones, ones * correlations], [ones * correlations, ones]])

    def with_variance(s: Floats | float) -> Floats:
        return joined(ones, np.zeros((2, *ones.shape)), s * shape)

    gain = log_likelihoods(family, with_variance(2)) - log_likelihoods(family, with_variance(1))
    return with_variance(4 * gain / cells + 2 * np.log(2))


def two_maxima(board: Board) -> Markup:
    say, family, initial = board.say, board.story.family, round(board.value("correlation"), 2)
    curve = log_likelihoods(family, best_at(family, _CORRELATIONS))
    run = run_from(family, best_at(family, np.array([initial]))[..., 0])
    path, top, colour = correlation(run.theta, 0, 1)[0], float(curve.max()), MARKS[0].colour
    levels = np.arange(np.ceil((top - 0.2) * 20), top * 20 + 0.5) / 20
    sketch = Sketch(
        say("lesson.blanks.chart"),
        (-0.85, 0.85),
        (top - 0.2, top + 0.04),
        {x: number(x, places=1) for x in (-0.5, 0, 0.5)},
        {y: number(y, places=2) for y in levels.tolist()},
        say("heading.correlation"),
    )
    sketch.line(_CORRELATIONS, curve, GREY)
    for i in np.flatnonzero(np.diff(np.sign(np.diff(curve)))) + 1:
        kind, side = ("maximum", "above") if curve[i] > curve[i - 1] else ("saddle", "below")
        sketch.label(_CORRELATIONS[i], curve[i], say(f"lesson.blanks.{kind}"), side=side)
    sketch.line(path, run.log_likelihood, colour, "thick")
    sketch.dot(path[0], run.log_likelihood[0], colour, "hollow")
    sketch.dot(path[-1], run.log_likelihood[-1], colour)
    start, end = number(initial, places=2), number(path[-1], places=2)
    return (
        sketch.markup(board.say)
        + board.slider("correlation", say("lesson.blanks.initial"), start, colour)
        + tag("p", say("lesson.blanks.ends", start=start, end=end, L=number(run.log_likelihood[-1])))
    )
