"""Watch EM: the rows being shared out, the counts that follow, and the model against the data."""

from functools import cached_property
from typing import Any

import numpy as np
from markupsafe import Markup

from threecoin.model.engine.runs import Run
from threecoin.model.engine.sweep import next_theta, responsibilities
from threecoin.model.explain.counting import credited
from threecoin.model.families.base import Family
from threecoin.model.observations import Floats
from threecoin.report.charts.figures import Figure
from threecoin.report.charts.paths import Paths
from threecoin.report.estimates_in_words import so_far
from threecoin.report.glossary import glossed
from threecoin.report.markup import note, render
from threecoin.report.stage.reel import Show, Slots
from threecoin.report.stage.rows import Rows, rows_on_show
from threecoin.report.stories.base import Story
from threecoin.report.style import MARKS, ROUNDED_AMOUNT, number
from threecoin.report.truth import true_values

_ROWS, _ROWS_AT_THE_SIDE = 12, 8


def rows_to_watch(story: Story, page: int = 0) -> Rows:
    return rows_on_show(story, _ROWS_AT_THE_SIDE if story.picture_leads else _ROWS, page)


class Watch(Show):
    def __init__(
        self, story: Story, run: Run, page: int = 0, open_ended: bool = False, live: bool = True
    ) -> None:
        """If not `live`, there is no Python behind the page, and nothing offers to change the run."""
        super().__init__(story.say, run.iterations, open_ended)
        self.story, self.run, self.live = story, run, live
        self.page, self.ahead = page, not open_ended

    @cached_property
    def rows(self) -> Rows:
        return rows_to_watch(self.story, self.page)

    @cached_property
    def paths(self) -> Paths:
        return Paths(self.story, self.run, self.along, self.ahead)

    def heading_values(self, player: Markup) -> dict[str, object]:
        """What the picture and the tables are both made from."""
        return {
            "say": self.say,
            "story": self.story,
            "player": player,
            "true_values": true_values(self.story),
            "live": self.live,
            "rows": self.rows,
            "marks": MARKS,
            "components": range(self.story.family.components),
            "paths_title": self.paths.title,
        }

    def markup(self, player: Markup) -> Markup:
        story, start = self.story, self.run.theta[..., 0]
        return render(
            "watch",
            **self.heading_values(player),
            picture=story.picture.markup(start) if story.picture.informative else "",
            credits=story.credits(self._sums(start), start),
        )

    @cached_property
    def _short(self) -> Family:
        """A pass over long data for every frame would take too long. Sums so large show three digits."""
        family = self.story.family
        return family if family.rows < ROUNDED_AMOUNT else family.condensed()

    def _sums(self, theta: Floats) -> Floats:
        return credited(self._short, theta)

    def slots(self, iteration: int) -> Slots:
        story, run, theta = self.story, self.run, self.run.theta[..., iteration]
        improved = run.theta[..., iteration + 1] if iteration < self.last else next_theta(run.family, theta)
        shares = responsibilities(story.family, theta, self.rows.columns)
        credits = story.credits(self._sums(theta), improved)
        return {
            **story.picture.slots(theta),
            **story.token_slots(theta, self.rows.columns),
            **{quantity.key: story.written(quantity, theta) for quantity in story.shown},
            "share": [f"{share:.4f}" for share in shares.ravel().tolist()],
            "lean": shares[:, -1].round(4).tolist(),
            "counted": [credit.counted for credit in credits],
            "result": [credit.result for credit in credits],
            "log_likelihood": number(run.log_likelihood[iteration]),
            "remark": self.remark(iteration),
        }

    def remark(self, iteration: int) -> Markup:
        return note(self._remark(iteration) if iteration < self.last else self.say("watch.checking"))

    def _remark(self, iteration: int) -> str:
        if iteration == 0:
            return glossed(self.say, f"{self.story.scope}.at_start")
        remark = so_far(self.story, self.run.theta[..., iteration])
        if self.run.family.hard or np.ptp(self.run.log_likelihood[iteration : iteration + 2]) >= 5e-4:
            return remark
        return remark + self.say("sentence_separator") + self.say("watch.crawling")

    def figures(self) -> list[Figure]:
        return self.paths.figures()

    def heads(self, iteration: int) -> list[dict[str, Any]]:
        return self.paths.heads(iteration)

    def moves(self) -> Floats:
        return self.paths.moves()
