"""One HTML file that plays a run with no network and no Python."""

from markupsafe import Markup

from threecoin.model.engine.runs import Run, landmarks
from threecoin.report.charts.paths import run_figures
from threecoin.report.charts.plotly_js import PLOTLY_JS
from threecoin.report.markup import asset, render, table, tag
from threecoin.report.stories.base import Story
from threecoin.report.style import number
from threecoin.report.tables.panels import responsibility_table

_MOST_FRAMES = 80
_MOST_ROWS = 100


def handout(story: Story, run: Run, findings: Markup) -> bytes:
    """`findings` is the verdict, and anything else that belongs above the animation."""
    say, rows = story.say, len(run.family.data)
    iterations = landmarks(run.iterations, _MOST_FRAMES).tolist()
    frames = [
        {
            "label": say("player.position", i=i, last=run.iterations),
            "readout": story.readout(run, i),
            "figures": run_figures(story, run, i),
            "table": responsibility_table(story, run, i, slice(_MOST_ROWS)) + story.extras(run.theta[..., i]),
        }
        for i in iterations
    ]
    words = {key: say(f"player.{key}") for key in ("play", "pause", "save")}
    buttons = (
        tag("button", say(f"player.{key}"), id=key) for key in ("reset", "back", "step", "play", "run")
    )
    scrubber = Markup(f'<input id="scrubber" type="range" aria-label="{say("column.iteration")}">')
    history = table(
        say("handout.iterations"),
        [say("column.iteration"), *(q.symbol for q in story.quantities), say("column.log_likelihood")],
        (
            [
                f"{i:,}",
                *(story.written(q, run.theta[..., i]) for q in story.quantities),
                number(run.log_likelihood[i]),
            ]
            for i in iterations
        ),
    )
    main = tag(
        "main",
        tag("h1", say("handout.title")),
        story.introduction(),
        findings,
        tag("div", *buttons, scrubber, tag("span", id="position"), css="controls"),
        *(tag("div", id=part) for part in ("readout", "charts", "table")),
        tag("p", say("handout.first_rows", shown=_MOST_ROWS, n=rows) * (rows > _MOST_ROWS)),
        history,
    )
    return render(
        "handout",
        say=say,
        main=main,
        payload={"frames": frames, "words": words},
        style=asset("panels.css") + asset("handout.css"),
        plotly=PLOTLY_JS.read_text("utf-8"),
        script=asset("charts.js") + asset("handout.js"),
    ).encode()
