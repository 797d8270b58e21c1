"""An experiment: how far apart do answers from different starts lie, as tosses or observations are added?"""

from dataclasses import dataclass, replace

import numpy as np

from threecoin.model.engine.batches import climb
from threecoin.model.engine.progress import Progress, part_of, unwatched
from threecoin.model.observations import Floats
from threecoin.model.starts.labels import ordered
from threecoin.model.starts.seeding import random_starts
from threecoin.scenes.registry import COINS
from threecoin.scenes.sources import Simulated

TOSSES = (1, 2, 3, 10)
STARTS = 50
_MOST_TRIALS = 1_000
_FEWEST_TRIALS = 200


@dataclass(frozen=True)
class DesignEnds:
    simulation: Simulated
    ends: Floats  # theta, labelled as the truth is


def ends_by_design(
    simulation: Simulated, progress: Progress = unwatched
) -> tuple[list[DesignEnds], list[DesignEnds]]:
    """The same coins and the same starts: with longer observations, and with more of one toss."""
    size = min(max(simulation.size, _FEWEST_TRIALS), _MOST_TRIALS)
    designs = [replace(simulation, size=size, tosses=tosses) for tosses in TOSSES]
    designs += [replace(simulation, size=size * 10**power, tosses=1) for power in range(4)]
    truth = COINS.theta(simulation.truth)
    families = [COINS.family(design.load(COINS).data, truth.shape[1]) for design in designs]
    starts = random_starts(families[0], None, STARTS)
    order, results = np.argsort(np.argsort(families[0].locations(truth))), []
    for place, (design, family) in enumerate(zip(designs, families, strict=True)):
        ends = climb(
            family, starts, progress=part_of(progress, place / len(designs), (place + 1) / len(designs))
        )
        results.append(DesignEnds(design, ordered(family, ends.theta)[:, order]))
    return results[: len(TOSSES)], results[len(TOSSES) :]
