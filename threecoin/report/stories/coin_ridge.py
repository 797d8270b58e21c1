"""What there is to say when two coins' observations are too short to fix them."""

from math import isinf

import numpy as np

from threecoin.model.engine.runs import Run
from threecoin.model.explain.ridge import third_parameter, weight_on_ridge
from threecoin.model.families.coins import CoinFamily
from threecoin.model.observations import Floats
from threecoin.model.starts.maps import StartMap
from threecoin.report.charts.ridge import more_tosses_figure, solid_ridge
from threecoin.report.stage.backgrounds import Aside, Background, shaded
from threecoin.report.stories.base import Story
from threecoin.report.stories.ridge import Calculator, Ridge
from threecoin.report.style import MARKS, OTHER_COLOURS, Mark, number
from threecoin.scenes.more_tosses import STARTS, DesignEnds

_JUMPS = 30


class CoinRidge(Ridge):
    def __init__(self, story: Story, family: CoinFamily) -> None:
        self.story, self.family, self.say = story, family, story.say
        self.heads, self.tosses = family.data.totals
        # With single tosses the ridge is πp + (1 − π)q = this rate. With two it has no such short form.
        self.rate = self.heads / self.tosses if family.data.longest == 1 else None

    def background(self) -> Background | None:
        if self.rate is None or self.family.hold:
            return None
        grid = self.family.highest_chance * np.linspace(0, 1, 201)
        caption = self.say("ridge.surface", k=self.heads, n=self.tosses)
        return shaded(
            0.1 + 0.75 * weight_on_ridge(self.rate, *np.meshgrid(grid, grid)), OTHER_COLOURS[0], caption
        )

    def overall_parts(self, theta: Floats) -> list[tuple[Mark, float]]:
        return [] if self.rate is None else list(zip(MARKS, theta.prod(axis=0).tolist(), strict=False))

    def solid(self, cells: StartMap, run: Run) -> Aside:
        some = np.random.default_rng(0).integers(cells.starts.shape[-1], size=_JUMPS)
        figure = solid_ridge(self.story, self.rate, cells.starts[..., some], cells.ends.theta[..., some], run)
        return Aside(self.say("ridge.jumps"), [figure])

    def more_tosses(
        self, sides: tuple[list[DesignEnds], list[DesignEnds]], truth: Floats, own: bool
    ) -> Aside:
        figures = [
            more_tosses_figure(self.story, side, varied, truth)
            for side, varied in zip(sides, ("tosses", "size"), strict=True)
        ]
        return Aside(
            self.say(
                "more_tosses.yours" if own else "more_tosses.ours", theta=self.story.equation(truth), n=STARTS
            ),
            figures,
        )

    def calculator(self, wanted: str, values: dict[str, float]) -> Calculator | None:
        if self.rate is None:
            return None
        say, symbols = self.say, {"pi": self.say("term.pi"), "p": "p", "q": "q"}
        known = {name: value for name, value in values.items() if name != wanted}
        third, name = third_parameter(self.rate, **known), symbols[wanted]
        if outside := [symbols[key] for key, value in known.items() if not 0 <= value <= 1]:
            outcome = say("ridge.not_a_chance", name=outside[0])
        elif third is None or isinf(third):
            outcome = say("ridge.any" if third is None else "ridge.never", name=name)
        else:
            outcome = say(
                "ridge.fits" if 0 <= third <= 1 else "ridge.outside", name=name, value=number(third)
            )
        return Calculator(
            symbols, wanted, {key: (symbols[key], value) for key, value in known.items()}, outcome
        )
