"""The first screen's picture of the rows, standing still, with as much filled in as has been worked out."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from markupsafe import Markup

from threecoin.model.observations import Floats
from threecoin.report.markup import render
from threecoin.report.stage.rows import Rows, rows_on_show
from threecoin.report.stories.base import Story
from threecoin.report.style import MARKS, Mark

PAGE = 12


class Chip(NamedTuple):
    """One of the M-step's results. A click goes to `line`."""

    text: str
    mark: Mark
    line: int | None = None
    current: bool = False


@dataclass
class Sheet:
    story: Story
    page: int = 1
    shares: Sequence[Floats | None] = ()  # of each row on show; None while it is still to be worked out
    numbers: bool = True  # whether the shares are printed
    act: str = ""  # what a click on a row's number says, with the row's place in the data
    chosen: int | None = None  # that place, for the row that stands out
    component: int | None = None  # the one whose column stands out
    sortable: bool = False  # whether a click on either side of a row puts it there
    misplaced: Sequence[int] = ()
    leaning: Sequence[float] = ()  # where each row lies between two components, if not as its shares say
    headings: Sequence[str] = ()  # of further columns,
    terms: Sequence[Sequence[str]] = ()  # their cells,
    totals: Sequence[str] = ()  # and their sums over all rows
    round: int = 0  # when it goes up or down by one, they fill in afresh
    chips: list[Chip] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.rows: Rows = rows_on_show(self.story, PAGE, self.page)
        self.first = max(self.rows.page - 1, 0) * PAGE
        self.span = slice(self.first, self.first + len(self.rows.rows))

    def markup(self, caption: str) -> Markup:
        story, everyone = self.story, range(self.story.family.components)
        sliding = len(everyone) == 2
        beside_terms = [self.component] if self.headings and self.component is not None else everyone
        return render(
            "sheet",
            say=story.say,
            story=story,
            sheet=self,
            caption=caption,
            marks=MARKS,
            sliding=sliding,
            components=everyone if sliding else beside_terms,
        )
