"""Hard EM by hand: observations in two piles, the piles' counts, and the observations that should move."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from markupsafe import Markup

from threecoin.data.typed import toss_sequences
from threecoin.model.engine.sweep import likeliest, posterior
from threecoin.model.explain.counting import count_visible
from threecoin.model.families.parameters import WEIGHT
from threecoin.model.observations import Floats, Integers
from threecoin.report.glossary import glossed
from threecoin.report.markup import note
from threecoin.report.stories.base import Story
from threecoin.report.tables.by_hand import counted_as
from threecoin.report.working.sheet import Chip, Sheet

_UNSORTED = "-"
_GLANCE = 3  # a hasty eye goes by a row's first few tosses, and so leaves something to mend


@dataclass(frozen=True)
class Sorting:
    story: Story
    stage: str  # "by eye", "count" or "again"
    piles: str  # for each row "0", "1" or _UNSORTED

    @classmethod
    def of(cls, story: Story, stage: str, piles: str) -> "Sorting":
        """After the first stage, rows that the viewer left out are sorted at a glance."""
        n = len(story.family.data)
        sorting = cls(story, "by eye", piles if len(piles) == n else _UNSORTED * n)
        return sorting if stage == "by eye" else replace(sorting, stage=stage, piles=sorting.helped())

    def moved(self, row: int, pile: int) -> str:
        return "".join(str(int(bool(pile))) if n == row else old for n, old in enumerate(self.piles))

    def helped(self) -> str:
        """The piles after a clicker's press, which does what the step asks of the viewer."""
        if self.stage == "by eye":
            rows = toss_sequences(self.story.dataset.text or "", 1_000) or []
            high = {n for n, row in enumerate(rows) if 2 * sum(row[:_GLANCE]) > _GLANCE}
            return "".join(
                str(int(n in high)) if pile == _UNSORTED else pile for n, pile in enumerate(self.piles)
            )
        return "".join(str(int(pile) ^ (row in self.misplaced)) for row, pile in enumerate(self.piles))

    @cached_property
    def _sides(self) -> Integers:
        return np.array(list(map(int, self.piles)))

    @cached_property
    def counted(self) -> Floats:
        family = self.story.family
        return count_visible(family, self._sides, family.spaced(2))

    @cached_property
    def responsibilities(self) -> Floats:
        return posterior(self.story.family, self.counted)[0]

    @cached_property
    def misplaced(self) -> list[int]:
        if self.stage != "again":
            return []
        sorted_again = likeliest(self.story.family.hardened(), self.counted)[0]
        return np.flatnonzero(sorted_again != self._sides).tolist()

    def markup(self) -> Markup:
        story, say, again = self.story, self.story.say, self.stage == "again"
        sheet = Sheet(story, numbers=again, sortable=True, misplaced=self.misplaced)
        sheet.leaning = [0.5 if pile == _UNSORTED else int(pile) for pile in self.piles]
        sheet.shares = [None if pile == _UNSORTED else np.eye(2)[int(pile)] for pile in self.piles]
        if self.stage == "by eye":
            return sheet.markup(say("sorting.sides"))
        if len(set(self.piles)) < 2:
            sheet.numbers = False
            return sheet.markup(say("sorting.sides")) + note(say("sorting.empty"), "warning")
        pi, p, q = story.quantities
        for quantity in (p, pi, q):
            counts = counted_as(story, quantity, self.counted, self._sides)
            value = f"{quantity.symbol} = {counts}{story.written(quantity, self.counted)}"
            about = "sorting.rows" if quantity.slot == WEIGHT else "sorting.heads"
            sheet.chips.append(Chip(say(about, value=value), quantity.mark))
        if not again:
            return sheet.markup(say("sorting.sides"))
        sheet.shares, n = list(self.responsibilities), len(self.misplaced)
        settled = say("sorting.settled") + say("sentence_separator") + glossed(say, "sorting.was_hard")
        status = note(say("sorting.misplaced", n=n)) if n else note(settled, "good")
        return sheet.markup(say("sorting.chances")) + status
