"""The pictures of "k-means is hard EM"."""

import numpy as np
from markupsafe import Markup

from threecoin.model.engine.runs import run_from
from threecoin.model.families.ellipsoids import split
from threecoin.model.observations import Floats
from threecoin.report.lessons.board import Board
from threecoin.report.lessons.sketch import Sketch
from threecoin.report.lessons.unlimited import overlap, two_coins, unlimited
from threecoin.report.markup import marked, table, tag
from threecoin.report.style import GREY, MARKS, number

_ITERATIONS = 100  # EM starts at its maximum, but the rounding of the counts would let it creep on


def centres(board: Board) -> Markup:
    """Odd moves give the points to their nearest centres, and even ones move the centres."""
    say, story, moves = board.say, board.story, int(board.value("moves"))
    run, x = run_from(story.family, board.theta), story.family.input_columns(slice(None)).T
    path = split(run.theta)[1][..., : moves // 2 + 1]  # (column, component, iteration)
    nearest = run.responsibilities((moves - 1) // 2).argmax(axis=1) if moves else np.full(len(x), -1)
    across, up = story.column_names
    sketch = Sketch(up, (1.4, 5.3), (40, 100), _ticks(2, 3, 4, 5), _ticks(40, 60, 80, 100), across)
    for (length, wait), k in zip(x.tolist(), nearest.tolist(), strict=True):
        sketch.dot(
            length, wait, GREY if k < 0 else MARKS[k].colour, css="speck square" if k == 1 else "speck"
        )
    rows = []
    for k in range(story.family.components):
        lengths, waits = path[:, k]
        sketch.line(lengths, waits, MARKS[k].colour, css="dashed")
        sketch.dot(lengths[-1], waits[-1], MARKS[k].colour, css="centre square" if k else "centre")
        size = f"{(nearest == k).sum()}" if moves else "–"
        rows.append([marked(MARKS[k], say("kmeans.centre", k=k + 1)), *map(number, path[:, k, -1]), size])
    stage = "start" if moves == 0 else "moved" if moves % 2 == 0 else "sorted"
    if moves > 2 * run.iterations:
        stage = "settled"
    buttons = (
        board.button("moves", moves - 1, say("kmeans.back")),
        board.button("moves", moves + 1, say("kmeans.move" if moves % 2 else "kmeans.sort")),
    )
    side = (
        tag("div", *buttons, css="moves"),
        tag("p", say(f"kmeans.{stage}"), role="status"),
        table(say("kmeans.centres"), ["", across, up, say("kmeans.points")], rows),
    )
    return tag("div", tag("div", sketch.markup(board.say)), tag("div", *side), css="halves")


def _ticks(*places: float) -> dict[float, str]:
    return {place: f"{place:g}" for place in places}


def bias(board: Board) -> Markup:
    """Both algorithms start at the truth, on unlimited data."""
    say, (pi, _), (p, _) = board.say, *board.theta
    q = board.value("q") if board.step.knobs else board.theta[1, 1]
    truth = two_coins(pi, p, q)
    family = unlimited(truth)
    soft, hard = (run_from(family.hardened(hard), truth, _ITERATIONS) for hard in (False, True))

    def row(name: str, theta: Floats) -> list[str]:
        unknown = board.asking and name == "hard"
        return [
            say(f"bias.{name}"),
            *("?" if unknown else number(x.of(theta)) for x in board.story.quantities),
        ]

    rows = [row("truth", truth), row("soft", soft.theta[..., -1]), row("hard", hard.theta[..., -1])]
    side = [table(say("bias.ends"), ["", *(x.symbol for x in board.story.quantities)], rows, strong=[2])]
    if board.step.knobs:
        side.insert(0, board.slider("q", say("bias.slider"), f"q = {q:.2f}", MARKS[1].colour))
    cut = None if board.asking else hard.responsibilities()[:, 0].sum() - 0.5
    return tag("div", tag("div", overlap(board, truth, cut)), tag("div", *side), css="halves")
