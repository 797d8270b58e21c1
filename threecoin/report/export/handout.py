"""One HTML file that plays a run with no network and no Python."""

import json

from threecoin.model.engine.runs import Run, landmarks
from threecoin.report.charts.paths import run_figures
from threecoin.report.charts.plotly_js import PLOTLY_JS
from threecoin.report.markup import Html, asset, table, tag
from threecoin.report.stories.base import Story
from threecoin.report.style import number
from threecoin.report.tables.panels import responsibility_table

_MOST_FRAMES = 80
_MOST_ROWS = 100
_POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:"


def handout(story: Story, run: Run, findings: Html) -> bytes:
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
    # No "<" in the script, so that no label can end it.
    payload = json.dumps({"frames": frames, "words": words}, separators=(",", ":")).replace("<", "\\u003c")
    buttons = (
        tag("button", say(f"player.{key}"), id=key) for key in ("reset", "back", "step", "play", "run")
    )
    scrubber = Html(f'<input id="scrubber" type="range" aria-label="{say("column.iteration")}">')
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
    return (
        f'<!doctype html><html lang="{say("html_language")}"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"{tag('title', say('handout.title'))}"
        f"<style>{asset('panels.css')}{asset('handout.css')}</style></head>"
        f"<body>{main}<script>{PLOTLY_JS.read_text('utf-8')}</script>"
        f"<script>const story = {payload};\n{asset('charts.js')}\n{asset('handout.js')}</script>"
        "</body></html>"
    ).encode()
