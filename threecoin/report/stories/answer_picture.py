"""Each class's profile: a bar for its chance of a yes to each question, or a tile as dark as that chance."""

from html import escape
from typing import Any

import numpy as np
from markupsafe import Markup

from threecoin.model.families.categoricals import CHANCES
from threecoin.model.observations import Floats
from threecoin.report.charts.figures import Figure, axis, figure, scatter
from threecoin.report.markup import render
from threecoin.report.stage.picture import Picture
from threecoin.report.stage.reel import Slots
from threecoin.report.stories.base import Story
from threecoin.report.style import MARKS

_MOST_LABELS = 20


class AnswerPicture(Picture):
    """A grip is named by its class and its question, as "0.3"."""

    def __init__(self, story: Story, tiles_across: int) -> None:
        self.story, self.tiles_across = story, tiles_across

    def markup(self, theta: Floats) -> Markup:
        story, k = self.story, theta.shape[1]
        return render(
            "profiles",
            say=story.say,
            story=story,
            marks=MARKS[:k],
            names=story.column_names,
            numbered=len(story.column_names) > _MOST_LABELS,
            across=self.tiles_across,
            abreast=k if k <= 3 else min(-(-k // 2), 5),
            truth=None if story.truth is None else story.truth[CHANCES].T.tolist(),
        )

    def slots(self, theta: Floats) -> Slots:
        chances = [f"{chance:.4f}" for chance in theta[CHANCES].T.ravel().tolist()]
        return {"chance": chances} if self.tiles_across else {"chance": chances, "printed": chances}

    def dragged(self, theta: Floats, grip: str, x: float, y: float) -> Floats:
        moved, (k, question) = theta.copy(), map(int, grip.split("."))
        moved[CHANCES][question, k] = round(min(max(y, 0.01), 0.99), 2)  # EM cannot leave 0 or 1
        return moved

    def figure(self, theta: Floats) -> Figure:
        story, chances, title = self.story, theta[CHANCES].T, self.story.say("chart.fit")
        if self.tiles_across:
            hidden = axis(visible=False)
            # From the top down, below a margin for the legend.
            yaxis = axis(
                span=[self.tiles_across - 0.5, -0.5 - self.tiles_across / 6], visible=False, scaleanchor="x"
            )
            tiles = [self._tiles(k, profile) for k, profile in enumerate(chances)]
            return figure(title, tiles, 260, True, xaxis=hidden, yaxis=yaxis, showlegend=True)
        places = np.arange(1, chances.shape[1] + 1)
        traces = [
            scatter(
                places,
                profile,
                "lines+markers",
                name=story.name(k),
                line={"color": MARKS[k].colour, "dash": MARKS[k].dash},
                marker={"symbol": MARKS[k].symbol, "size": 8},
            )
            for k, profile in enumerate(chances)
        ]
        named: dict[str, Any] = {
            "tickvals": places.tolist(),
            "ticktext": [escape(n, False) for n in story.column_names],
        }
        xaxis = axis(span=[0.5, len(places) + 0.5], **named if len(places) <= _MOST_LABELS else {})
        return figure(
            title,
            traces,
            260,
            True,
            xaxis=xaxis,
            yaxis=axis(span=[-0.04, 1.2], tickvals=[0, 0.25, 0.5, 0.75, 1]),
            showlegend=True,
        )

    def _tiles(self, k: int, chances: Floats) -> dict[str, Any]:
        across, cells = self.tiles_across, chances.tolist()
        cells += [None] * (-len(cells) % across)
        return {
            "type": "heatmap",
            "z": [cells[first : first + across] for first in range(0, len(cells), across)],
            "x0": k * (across + 1),
            "zmin": 0,
            "zmax": 1,
            "colorscale": [[0, "#f4f5f7"], [1, MARKS[k].colour]],
            "name": self.story.name(k),
            "showscale": False,
            "showlegend": True,
            "hoverinfo": "z",
        }
