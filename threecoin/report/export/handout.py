"""One HTML file that plays a run with no network and no Python."""

from markupsafe import Markup

from threecoin.model.engine.runs import Run, landmarks
from threecoin.report.charts.plotly_js import PLOTLY_JS
from threecoin.report.markup import asset, player_script, render, styles, table
from threecoin.report.stage.watch import Watch
from threecoin.report.stories.base import Story
from threecoin.report.style import number
from threecoin.report.tables.panels import responsibility_table

_MOST_ITERATIONS = 80
_MOST_ROWS = 100


def handout(story: Story, run: Run, findings: Markup) -> bytes:
    """`findings` is the verdict, and anything else that belongs above the animation."""
    say, rows = story.say, len(run.family.data)
    reel = Watch(story, run, live=False).reel()
    reel["frames"][-1]["slots"]["remark"] = ""  # the findings say how it ends
    history = table(
        say("handout.iterations"),
        [say("column.iteration"), *(q.symbol for q in story.quantities), say("column.log_likelihood")],
        (
            [
                f"{i:,}",
                *(story.written(q, run.theta[..., i]) for q in story.quantities),
                number(run.log_likelihood[i]),
            ]
            for i in landmarks(run.iterations, _MOST_ITERATIONS).tolist()
        ),
    )
    return render(
        "handout",
        say=say,
        summary=story.summary(),
        findings=findings,
        rows=responsibility_table(story, run, run.iterations, slice(_MOST_ROWS))
        + story.extras(run.theta[..., -1]),
        rows_note=say("handout.first_rows", shown=_MOST_ROWS, n=rows) * (rows > _MOST_ROWS),
        history=history,
        payload=reel,
        style=styles() + asset("handout.css"),
        plotly=PLOTLY_JS.read_text("utf-8"),
        script=player_script() + asset("handout.js"),
    ).encode()
