"""Why does EM always climb?"""

from markupsafe import Markup

from threecoin.model.families.coins import CHANCE
from threecoin.model.observations import Floats
from threecoin.report.lessons.board import Board
from threecoin.report.lessons.coins import COIN_B, OF_Q, PS, along_p, draw, over_p, p_slider
from threecoin.report.lessons.sketch import INK, Sketch
from threecoin.report.style import CHOOSER, GREY


def _chart(board: Board, with_log_likelihood: bool = True) -> Sketch:
    chart = over_p(board, board.say("board.climb.chart"), (-7.9, -6.6), [-7.8, -7.5, -7.2, -6.9], (0.2, 1))
    if with_log_likelihood:
        curve = along_p(board)
        chart.line(PS, curve.log_likelihood(PS))
        chart.label(0.36, float(curve.log_likelihood(0.36)), board.say("board.log_likelihood"))
    return chart


def _add_bound(board: Board, chart: Sketch, mu: Floats) -> None:
    curve = along_p(board)
    chart.line(PS, curve.bound(PS, mu), OF_Q, "dashed")
    chart.label(
        curve.top(mu),
        float(curve.bound(curve.top(mu), mu)) - 0.1,
        board.say("board.climb.bound"),
        OF_Q,
        "below",
    )


def _read_at(
    board: Board, chart: Sketch, p: float, mu: Floats, slider: Markup, since: float | None
) -> Markup:
    """The two curves at p, the gap between them, and what each has gained `since` another p."""
    curve = along_p(board)
    likelihood, bound = float(curve.log_likelihood(p)), float(curve.bound(p, mu))
    chart.line([p, p], [chart.y[0], bound], COIN_B, "faint")
    chart.dot(p, bound, OF_Q)
    if not board.asking:
        chart.line([p, p], [bound, likelihood], CHOOSER.colour, "thick")
        chart.dot(p, likelihood)
        if likelihood - bound > 0.08:
            chart.label(p, (likelihood + bound) / 2, board.say("board.climb.gap"), CHOOSER.colour, "left")
    before = None if since is None else float(curve.log_likelihood(since))
    if since is not None and before is not None:
        chart.dot(since, before, GREY, "hollow")
    colours = {"log_likelihood": INK, "bound": OF_Q, "gap": CHOOSER.colour}
    return draw(
        board,
        "climb",
        slider=slider,
        now={"bound": bound, "gap": max(likelihood - bound, 0), "log_likelihood": likelihood},
        before=None if before is None else {"bound": before, "gap": 0, "log_likelihood": before},
        colours=colours,
        chart=chart.markup(board.say),
    )


def touches(board: Board) -> Markup:
    p, chart = board.value("p"), _chart(board)
    mu = along_p(board).responsibilities(p)
    _add_bound(board, chart, mu)
    return _read_at(board, chart, p, mu, p_slider(board, "board.current"), None)


def m_step(board: Board) -> Markup:
    start, chart = board.theta[CHANCE, 0], _chart(board, not board.asking)
    mu = along_p(board).responsibilities(start)
    _add_bound(board, chart, mu)
    return _read_at(board, chart, board.value("p"), mu, p_slider(board, "board.trial", 3), start)


def e_step(board: Board) -> Markup:
    """Responsibilities part of the way from the old to the new still give a bound."""
    curve, start, chart, done = along_p(board), board.theta[CHANCE, 0], _chart(board), board.value("done")
    old = curve.responsibilities(start)
    p = curve.top(old)
    mu = (1 - done) * old + done * curve.responsibilities(p)
    chart.line(PS, curve.bound(PS, old), OF_Q, "faint dashed")
    _add_bound(board, chart, mu)
    slider = board.slider("done", board.say("board.climb.update"), f"{done:.0%}", OF_Q)
    return _read_at(board, chart, p, mu, slider, start)


def repeat(board: Board) -> Markup:
    curve, chart, iterations = along_p(board), _chart(board), int(board.value("iteration"))
    p = start = board.theta[CHANCE, 0]
    for _ in range(iterations):
        mu = curve.responsibilities(p)
        chart.line(PS, curve.bound(PS, mu), OF_Q, "faint")
        chart.dot(p, float(curve.log_likelihood(p)), GREY, "hollow")
        p = curve.top(mu)
    mu = curve.responsibilities(p)
    chart.line(PS, curve.bound(PS, mu), OF_Q, "dashed")
    label = board.say("board.climb.iteration", i=iterations)
    return _read_at(board, chart, p, mu, board.slider("iteration", label, f"p = {p:.4f}", COIN_B), start)
