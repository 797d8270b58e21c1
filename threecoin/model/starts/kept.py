"""A run that is kept beside others."""

from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from threecoin.model.engine.batches import Ends
from threecoin.model.engine.runs import Run, Sketch
from threecoin.model.engine.stopping import STOPS
from threecoin.model.engine.sweep import log_likelihoods
from threecoin.model.families.base import Family
from threecoin.model.observations import Floats


@dataclass(frozen=True)
class Compared:
    family: Family
    sketch: Sketch

    @cached_property
    def ordinary_log_likelihood(self) -> Floats:
        """Along the sketch. Hard EM's own is of another kind, and cannot be set against EM's."""
        if not self.family.hard:
            return self.sketch.log_likelihood
        return log_likelihoods(self.family.hardened(False), self.sketch.theta)


_known: WeakKeyDictionary[Run, Compared] = WeakKeyDictionary()


def compared(run: Run) -> Compared:
    """The same one for as long as the run lives, since a view is drawn again and again."""
    if run not in _known:
        _known[run] = Compared(run.family, run.sketch())
    return _known[run]


def ends_of(family: Family, sketches: list[Sketch]) -> Ends:
    return Ends(
        family,
        np.stack([sketch.theta[..., -1] for sketch in sketches], axis=-1),
        np.array([sketch.log_likelihood[-1] for sketch in sketches]),
        np.array([sketch.iterations[-1] for sketch in sketches]),
        np.array([STOPS.index(sketch.stop) for sketch in sketches]),
    )
