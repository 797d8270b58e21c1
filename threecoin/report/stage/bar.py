"""The player's controls alone, above a view that Python draws."""

import numpy as np
from markupsafe import Markup

from threecoin.model.observations import Floats
from threecoin.report.stage.reel import Show, Slots


class Bar(Show):
    def markup(self, player: Markup) -> Markup:
        return player

    def slots(self, iteration: int) -> Slots:
        return {}

    def moves(self) -> Floats:
        return 1 / np.arange(1, self.last + 1)
