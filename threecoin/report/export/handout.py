"""One HTML file that plays a run, and others from a map of starts, with no network and no Python."""

import base64
import gzip
import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from markupsafe import Markup

from threecoin.model.engine.batches import WORK_PER_ITERATION
from threecoin.model.engine.runs import Run, landmarks, run_from
from threecoin.model.errors import InputError
from threecoin.model.starts.maps import SIZES, plane
from threecoin.model.starts.overview import Overview, overviews
from threecoin.report import solutions
from threecoin.report.charts.plotly_js import PLOTLY_JS
from threecoin.report.markup import asset, note, player_script, render, styles, table
from threecoin.report.stage.plane import Plane, Surroundings
from threecoin.report.stage.reel import svg_path
from threecoin.report.stage.watch import Watch
from threecoin.report.stories.base import Story
from threecoin.report.style import number
from threecoin.report.tables.panels import responsibility_table
from threecoin.report.verdict import judge

_MOST_ITERATIONS = 80
_MOST_ROWS = 100
_ROOM_FOR_REELS = 2_400_000  # bytes, which with plotly.js stay under 8 MB
_WORK_PER_RUN = 1e8
_PAIR = (0, 1)
# Cells of the map, none on the diagonal, in an order that is spread out however early it is cut.
_CELLS = [(12 + 25 * (n * 7 % 16 % 4), 19 + 25 * (n * 7 % 16 // 4)) for n in range(16)]


class Telling(NamedTuple):
    """The report in one language."""

    story: Story
    notes: Markup  # the file reader's


def handout(tellings: list[Telling], run: Run, rivals: list[Run | None]) -> bytes:
    """It opens in the first of `tellings`. `rivals` are what `judge` sets the run against."""
    overview = None
    if run.family.components > 1:
        overview = next(found for found in overviews(run.family, run.theta[..., 0], _PAIR) if found.checked)
    runs, reels = [run], [[_packed(story, run, rivals)] for story, _ in tellings]
    for other in _other_runs(run) if overview else ():
        more = [
            _packed(story, other, rivals if other.family is run.family else None, brief=True)
            for story, _ in tellings
        ]
        if sum(len(reel) for some in (*reels, more) for reel in some) > _ROOM_FOR_REELS:
            break
        runs.append(other)
        for some, reel in zip(reels, more, strict=True):
            some.append(reel)
    return render(
        "handout",
        say=tellings[0].story.say,
        sections=[_section(telling, runs, overview) for telling in tellings],
        payload=reels,
        style=styles() + asset("handout.css"),
        plotly=PLOTLY_JS.read_text("utf-8"),
        script=player_script() + asset("handout.js"),
    ).encode()


def _other_runs(run: Run) -> Iterator[Run]:
    short = run.family.condensed()
    x, y, starts = plane(run.family, run.theta[..., 0], _PAIR, SIZES[-1])
    limit = int(np.clip(_WORK_PER_RUN / (short.cost + WORK_PER_ITERATION), 100, 20_000))
    for cell in dict.fromkeys(
        min(row, len(y) - 1) * len(x) + min(column, len(x) - 1) for column, row in _CELLS
    ):
        with suppress(InputError):  # an impossible start
            yield run_from(short, starts[..., cell], limit)


def _packed(story: Story, run: Run, rivals: list[Run | None] | None, brief: bool = False) -> str:
    """A reel as base64 of gzipped JSON. A run on condensed data has no `rivals`, and is not judged."""
    reel, say = Watch(story, run, live=False).reel(brief=brief), story.say
    remark = (
        judge(story, run, *rivals).html(say("sentence_separator"))
        if rivals
        else note(say("handout.condensed"))
    )
    reel["frames"][-1]["slots"]["remark"] = remark
    return base64.b64encode(gzip.compress(json.dumps(reel, separators=(",", ":")).encode(), 6)).decode()


def _section(telling: Telling, runs: list[Run], overview: Overview | None) -> dict[str, Any]:
    (story, notes), run = telling, runs[0]
    say, rows, picker = story.say, len(run.family.data), None
    if overview is not None:
        drawn = Plane(story, run, Surroundings(_PAIR, overview=overview))
        picker = {
            "answer": solutions.answer(story, overview)[0],
            "background": drawn.background(),
            "cards": solutions.cards(story, overview),
            "axes": drawn.axes,
            "starts": [
                (
                    *drawn.points(each.theta[..., 0]).clip(0, 1),
                    story.equation(each.theta[..., 0], drawn.axes),
                    svg_path(*drawn.points(each.sketch().theta)),
                )
                for each in runs
            ],
        }
    history = table(
        say("handout.iterations"),
        [say("column.iteration"), *(q.symbol for q in story.featured), say("column.log_likelihood")],
        (
            [
                f"{i:,}",
                *(story.written(q, run.theta[..., i]) for q in story.featured),
                number(run.log_likelihood[i]),
            ]
            for i in landmarks(run.iterations, _MOST_ITERATIONS).tolist()
        ),
    )
    return {
        "say": say,
        "summary": story.summary(),
        "notes": notes,
        "picker": picker,
        "rows": responsibility_table(story, run, run.iterations, slice(_MOST_ROWS))
        + story.extras(run.theta[..., -1]),
        "rows_note": say("handout.first_rows", shown=_MOST_ROWS, n=rows) * (rows > _MOST_ROWS),
        "history": history,
    }
