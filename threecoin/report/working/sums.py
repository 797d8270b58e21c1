"""One of the M-step's results, worked out from its two sums."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from threecoin.model.engine.sums import TINY
from threecoin.model.explain.updates import Estimated, Update, update_of
from threecoin.model.families.parameters import WEIGHT
from threecoin.model.observations import Floats
from threecoin.report.stories.base import Formula, Quantity, Story, latex
from threecoin.report.style import number
from threecoin.report.working.notation import Notation, Written


def updated(story: Story) -> list[Quantity]:
    """What an M-step works out, in order. Each comes once, though shared or mirrored in a matrix."""
    family = story.family
    return [
        quantity
        for quantity in story.quantities
        if (quantity.component == family.components - 1 or not family.shared[quantity.slot])
        and (quantity.slot != WEIGHT or family.components > 1)
        and quantity.columns == tuple(sorted(quantity.columns))
    ]


def total(value: float) -> str:
    """A sum, with four digits however small it is."""
    return number(value, min(abs(value), 1))


def _is_floored(story: Story, quantity: Quantity, improved: Floats) -> bool:
    """Whether it is the spread of a collapsed component, for which the run keeps a floor."""
    family, k = story.family, quantity.component
    if update_of(family, improved, quantity.slot, k).kind not in (Estimated.VARIANCE, Estimated.COVARIANCE):
        return False
    alone = improved.copy()
    alone[WEIGHT] = np.arange(family.components) == k  # a component with no weight never counts as collapsed
    flags = family.collapsed(alone[..., None])
    return flags is not None and bool(flags[0])


def result(story: Story, quantity: Quantity, improved: Floats) -> str:
    """In brief, where its sums are not at hand."""
    if _is_floored(story, quantity, improved):
        return story.say("working.no_spread")
    return story.written(quantity, improved)


@dataclass(frozen=True)
class Fraction:
    story: Story
    quantity: Quantity
    update: Update
    sums: Floats  # above and below the line
    improved: Floats

    @cached_property
    def written(self) -> Written:
        return Notation(self.story).written(self.update)

    @cached_property
    def aside(self) -> str:
        """Why the sums do not decide the result, if they do not."""
        if self.story.is_held(self.quantity):
            return self.story.say("formula.held", name=self.quantity.symbol)
        return self.story.say("formula.unused") if self.sums[1] <= TINY else ""

    @property
    def collapses(self) -> bool:
        return not self.aside and _is_floored(self.story, self.quantity, self.improved)

    @property
    def value(self) -> float:
        return float(self.sums[0] / self.sums[1] if self.collapses else self.quantity.of(self.improved))

    @property
    def result(self) -> str:
        return total(self.value) if self.collapses else self.story.written(self.quantity, self.improved)

    @property
    def totals(self) -> tuple[str, str]:
        if self.story.family.hard and (self.sums == self.sums.round()).all():  # plain counts
            return number(self.sums[0], places=0), number(self.sums[1], places=0)
        whole = self.written.below == "n"
        return total(self.sums[0]), str(self.story.family.data.size) if whole else total(self.sums[1])

    def formula(self) -> Formula:
        say, written, value = self.story.say, self.written, rf"\mathbf{{{latex(self.result)}}}"
        if self.aside:
            return Formula(self.aside, "", f"{written.symbol} = {value}")
        above, below = map(latex, self.totals)
        key = "pooled" if self.update.pooled else self.update.kind
        return Formula(
            say(f"update.{key}", name=self.story.name(self.quantity.component)),
            rf"{written.symbol} = \frac{{{written.above}}}{{{written.below}}}",
            rf"= \frac{{{above}}}{{{below}}} = {value}",
        )
