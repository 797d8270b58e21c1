"""Watch EM as a textbook sets it out: the responsibility table, the table of iterations, and large charts."""

from functools import cached_property

import numpy as np
from markupsafe import Markup

from threecoin.model.engine.runs import landmarks
from threecoin.model.engine.sweep import responsibilities
from threecoin.report.charts.paths import Paths
from threecoin.report.markup import render
from threecoin.report.stage.reel import Slots
from threecoin.report.stage.rows import Rows, rows_on_show
from threecoin.report.stage.watch import Watch
from threecoin.report.style import ROUNDED_AMOUNT, amount, number
from threecoin.report.tables.panels import row_cells

_PAGE = 20
_MOST_ITERATIONS = 150


class Tables(Watch):
    @cached_property
    def rows(self) -> Rows:
        return rows_on_show(self.story, _PAGE, max(self.page, 1))

    @cached_property
    def paths(self) -> Paths:
        return Paths(self.story, self.run, self.along, self.ahead, large=True)

    def _iteration(self, i: int) -> list[str]:
        story, run = self.story, self.run
        values = (story.written(quantity, run.theta[..., i]) for quantity in story.featured)
        return [f"{i:,}", *values, number(run.log_likelihood[i])]

    def markup(self, player: Markup) -> Markup:
        first = max(self.rows.page - 1, 0) * _PAGE
        headings, cells = row_cells(self.story, slice(first, first + len(self.rows.rows)))
        return render(
            "tables",
            **self.heading_values(player),
            headings=headings,
            cells=cells,
            iterations={i: self._iteration(i) for i in landmarks(self.last, _MOST_ITERATIONS).tolist()},
            skips=self.last >= _MOST_ITERATIONS,
        )

    def slots(self, iteration: int) -> Slots:
        story, theta = self.story, self.run.theta[..., iteration]
        shares, totals = responsibilities(story.family, theta, self.rows.columns), self._sums(theta)[0]
        exact = story.family.rows < ROUNDED_AMOUNT
        return {
            "share": [f"{share:.4f}" for share in np.ravel(shares).tolist()],
            "total": [number(total) if exact else "≈ " + amount(total) for total in totals.tolist()],
            "current": self._iteration(iteration),
            "remark": self.remark(iteration),
        }
