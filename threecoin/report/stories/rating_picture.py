"""Questions with several answers: for each class and question, one bar shared out among the answers."""

from collections.abc import Sequence
from functools import cached_property
from html import escape
from itertools import groupby
from typing import Any

import numpy as np
from markupsafe import Markup

from threecoin.data.symbols import shortened
from threecoin.model.families.categoricals import CHANCES, answer_form
from threecoin.model.observations import Answers, Floats
from threecoin.report.charts.figures import Figure, axis, figure
from threecoin.report.markup import render
from threecoin.report.stage.picture import Picture
from threecoin.report.stage.reel import Slots
from threecoin.report.stories.base import Story
from threecoin.report.style import MARKS

_MOST_PARTS = 1_000
_LEAST = 0.01  # EM cannot leave a chance of 0
_INK = "#16181d"
_APART = 1.06  # from one class's bar to the next in the figure


def faces_of(answers: Answers) -> Answers:
    """A character or two for each answer: the answer itself if all are so short, or else its place."""
    return (
        answers if max(map(len, answers)) <= 2 - (not "".join(answers).isascii()) else _places(len(answers))
    )


def _places(n: int) -> Answers:
    return tuple(str(place + 1) for place in range(n))


class RatingPicture(Picture):
    """A grip is one answer's part of a bar, named by class, question and answer, as "0.3.4"."""

    def __init__(self, story: Story, answers: Sequence[Answers], faces: Sequence[Answers]) -> None:
        self.story, self.answers, self.faces = story, answers, faces
        self.form = answer_form(tuple(map(len, answers)))

    @cached_property
    def questions(self) -> range:
        """All, or as many as a page can move, among them the one that is picked out."""
        most = max(_MOST_PARTS // (self.story.family.components * max(self.form.sizes)), 1)
        first = self.story.axes[0] // most * most
        return range(len(self.answers))[first : first + most]

    def _caption(self) -> str:
        shown, n = self.questions, len(self.answers)
        return self.story.say("watch.some_questions", first=shown[0] + 1, last=shown[-1] + 1, n=n) * (
            len(shown) < n
        )

    def menus(self) -> Markup:
        return self.story.chooser(0) if len(self.questions) < len(self.answers) else Markup()

    def markup(self, theta: Floats) -> Markup:
        story = self.story
        return render(
            "ratings",
            say=story.say,
            story=story,
            marks=MARKS[: theta.shape[1]],
            scales=[list(alike) for _, alike in groupby(self.questions, self.answers.__getitem__)],
            answers=self.answers,
            faces=self.faces,
            caption=self._caption(),
        )

    def slots(self, theta: Floats) -> Slots:
        table = self.form.table(theta)
        bars = [table[d, : len(self.answers[d]), k] for d in self.questions for k in range(theta.shape[1])]
        chances = np.concatenate(bars).tolist()
        # A part is dragged by its right end, but the last by its left.
        ends = np.concatenate([np.append(ends[:-1], ends[-2]) for ends in map(np.cumsum, bars)])
        return {
            "part": [f"{chance:.4f}" for chance in chances],
            "part_end": ends.round(4).tolist(),
            "part_percent": [f"{chance:.0%}" for chance in chances],
        }

    def dragged(self, theta: Floats, grip: str, x: float, y: float) -> Floats:
        """The answers on either side of the end that is moved keep their proportions."""
        moved, (k, d, answer) = theta.copy(), map(int, grip.split("."))
        size = len(self.answers[d])
        chances, cut = self.form.table(theta)[d, :size, k].clip(1e-4), min(answer + 1, size - 1)
        left = round(min(max(x, _LEAST * cut), 1 - _LEAST * (size - cut)), 2)
        chances[:cut] *= left / chances[:cut].sum()
        chances[cut:] *= (1 - left) / chances[cut:].sum()
        moved[CHANCES][slice(*self.form.first[d : d + 2]), k] = chances.round(4).clip(1e-4)[int(size == 2) :]
        self.form.rebalance(moved, None)
        return moved

    def figure(self, theta: Floats) -> Figure:
        story, table = self.story, self.form.table(theta)
        parts = [(d, a) for d in self.questions for a in range(len(self.answers[d]))]
        question, answer = np.array(parts).T
        words = [escape(shortened(self.answers[d][a]), False) for d, a in parts]
        traces: list[dict[str, Any]] = [
            {
                "type": "bar",
                "orientation": "h",
                "name": story.name(k),
                "y": question.tolist(),
                "x": table[question, answer, k].round(4).tolist(),
                "base": (_APART * k + (table.cumsum(axis=1) - table)[question, answer, k]).round(4).tolist(),
                "text": words,
                "textposition": "inside",
                "insidetextanchor": "middle",
                "textangle": 0,
                "insidetextfont": {"color": _INK},
                "hovertext": [
                    f"{word}: {table[d, a, k]:.4f}" for word, (d, a) in zip(words, parts, strict=True)
                ],
                "hoverinfo": "text",
                "marker": {"color": [_shade(k, a / (len(self.answers[d]) - 1)) for d, a in parts]},
                "showlegend": False,
            }
            for k in range(theta.shape[1])
        ]
        classes, shown = range(theta.shape[1]), self.questions
        xaxis = axis(
            span=[0, _APART * classes[-1] + 1],
            tickvals=[_APART * k + 0.5 for k in classes],
            ticktext=[f"{MARKS[k].glyph} {story.short_name(k)}" for k in classes],
            showgrid=False,
        )
        names = [escape(shortened(story.column_names[d], 24), False) for d in shown]
        yaxis = axis(
            span=[shown[-1] + 0.6, shown[0] - 0.6],
            tickvals=list(shown),
            ticktext=names,
            showgrid=False,
            automargin=True,
        )
        return figure(
            story.say("chart.ratings"),
            traces,
            max(260, 70 + 24 * len(shown)),
            True,
            xaxis=xaxis,
            yaxis=yaxis,
            barmode="overlay",
            uniformtext={"minsize": 10, "mode": "hide"},
        )


def _shade(k: int, lateness: float) -> str:
    """Darker for a later answer, and light enough to be written on in either theme."""
    colour = np.frombuffer(bytes.fromhex(MARKS[k].colour[1:]), np.uint8)
    return "#" + (255 - (255 - colour) * (0.14 + 0.66 * lateness)).round().astype(np.uint8).tobytes().hex()
