"""What the end of a run means: the facts behind the verdict."""

from dataclasses import dataclass

import numpy as np

from threecoin.model.engine.runs import Run
from threecoin.model.engine.squarem import squarem
from threecoin.model.engine.stopping import COLLAPSED, Stop
from threecoin.model.families.parameters import WEIGHT
from threecoin.model.observations import Floats
from threecoin.model.starts.labels import ordered
from threecoin.model.starts.optima import probe
from threecoin.model.starts.redundant import has_twins, unused
from threecoin.model.starts.search import tolerance
from threecoin.model.starts.seeding import random_starts

FEW_OBSERVATIONS = 4.5
_STARTS_FOR_TIES, _MOST_FOR_TIES = 16, 500  # exact ties need symmetric data, which are short
_PLAINLY_APART = 0.02


@dataclass(frozen=True)
class Diagnosis:
    ridge: bool = False  # one of endlessly many equally good answers
    twins: bool = False  # two components are the same
    unused: tuple[int, ...] = ()  # components with no observations
    thin: tuple[int, ...] = ()  # components resting on very few observations
    collapsed: int | None = None  # the component that narrowed onto one value
    bic_gain: float = 0.0  # how much lower BIC is than a single component's

    @property
    def determined(self) -> bool:
        """Whether the data fix the parameters at all."""
        return not (self.ridge or self.twins or self.unused or self.collapsed is not None)


def bic(log_likelihood: float, free_parameters: int, observations: int) -> float:
    return float(free_parameters * np.log(observations) - 2 * log_likelihood)


def aic(log_likelihood: float, free_parameters: int) -> float:
    return 2 * free_parameters - 2 * log_likelihood


def diagnose(run: Run) -> Diagnosis:
    family, end, height = run.family, run.theta[..., -1:], float(run.log_likelihood[-1])
    if run.stop == Stop.COLLAPSED:
        width = family.widths(end)[:, 0]
        return Diagnosis(collapsed=int(np.where(end[WEIGHT, :, 0] > 0, width, np.inf).argmin()))
    idle = unused(family, end)[:, 0]
    size = family.data.size
    few = (end[WEIGHT, :, 0] * size < FEW_OBSERVATIONS + family.data.width - 1) & ~idle & family.unbounded
    return Diagnosis(
        ridge=bool(family.underdetermined and probe(family, end, run.log_likelihood[-1:])[1][0]),
        twins=bool(has_twins(family, end)[0]),
        unused=tuple(np.flatnonzero(idle).tolist()),
        thin=tuple(np.flatnonzero(few).tolist()),
        bic_gain=bic(*family.single(), size) - bic(height, family.free_parameters, size),
    )


def equally_good(run: Run) -> Floats | None:
    """Another answer as high as the end of `run`, which no renaming makes the same. Holds can cause one."""
    family, end, height = run.family, run.theta[..., -1:], float(run.log_likelihood[-1])
    if not family.hold or family.components == 1 or family.underdetermined or family.cost > _MOST_FOR_TIES:
        return None
    ends = squarem(family, random_starts(family, end[..., 0], _STARTS_FOR_TIES), 100, 1e-10)
    level = np.abs(ends.log_likelihood - height) <= tolerance(height)
    others = ordered(family, ends.theta)
    apart = (np.abs(others - ordered(family, end)) / family.units(others)).max(axis=(0, 1))
    distinct = np.flatnonzero(level & (apart > _PLAINLY_APART) & (ends.stop_code != COLLAPSED))
    return ends.theta[..., distinct[0]] if len(distinct) else None


def shortfall(run: Run, best: Run) -> float:
    """How much higher `best` ends than `run`, or 0 if the difference would not show in four decimals."""
    height = float(run.log_likelihood[-1])
    gap = float(best.log_likelihood[-1]) - height
    return gap if gap > max(1e-4, tolerance(height)) else 0.0
