"""The iteration whose working is on show."""

from dataclasses import dataclass
from functools import cached_property, partial

from threecoin.model.engine.runs import Run
from threecoin.model.engine.sweep import next_theta
from threecoin.model.explain.bound import Bound, lower_bound
from threecoin.model.explain.updates import update_of
from threecoin.model.observations import Floats
from threecoin.report.stories.base import Story
from threecoin.report.working.sums import Fraction, updated
from threecoin.ui.state import results
from threecoin.ui.state.visit import Visit


@dataclass
class Iteration:
    visit: Visit
    story: Story
    run: Run
    i: int

    @property
    def theta(self) -> Floats:
        return self.run.theta[..., self.i]

    @cached_property
    def improved(self) -> Floats:
        run = self.run
        return run.theta[..., self.i + 1] if self.i < run.iterations else next_theta(run.family, self.theta)

    def fraction(self, place: int) -> Fraction:
        quantity = updated(self.story)[place]
        update = update_of(self.run.family, self.improved, quantity.slot, quantity.component)
        sums = results.result(self.visit, "sums", (self.run, self.i, place), partial(update.sums, self.theta))
        return Fraction(self.story, quantity, update, sums, self.improved)

    def bound(self) -> Bound:
        work = partial(lower_bound, self.run.family, self.theta, self.improved)
        return results.result(self.visit, "bound", (self.run, self.i), work)
