"""What the end of a run means: the facts behind the verdict."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from threecoin.model.engine.runs import Run
from threecoin.model.engine.squarem import squarem
from threecoin.model.engine.stopping import COLLAPSED, Stop
from threecoin.model.engine.sweep import log_likelihoods
from threecoin.model.families.parameters import WEIGHT, Role
from threecoin.model.observations import Floats
from threecoin.model.starts.labels import ordered, pairings
from threecoin.model.starts.optima import probe
from threecoin.model.starts.redundant import has_twins, unused
from threecoin.model.starts.search import tolerance
from threecoin.model.starts.seeding import random_starts
from threecoin.model.starts.single import best_single

FEW_OBSERVATIONS = 4.5
_STARTS_FOR_TIES, _MOST_FOR_TIES = 16, 500  # exact ties need symmetric data, which are short
_PLAINLY_APART = 0.02
# How far an estimate may lie from the truth and be near it, in the family's units.
_NEAR = {Role.WEIGHT: 0.1, Role.CHANCE: 0.1, Role.RATE: 0.5, Role.MEAN: 0.5, Role.VARIANCE: 0.5}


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


class Miss(NamedTuple):
    """An estimate that is far from the truth."""

    entry: tuple[int, int]  # its slot and component
    truth: Floats  # with its components under the names of the estimate
    fits_better: bool  # whether the estimate is likelier than the truth, so that the data are to blame


def bic(log_likelihood: float, free_parameters: int, observations: int) -> float:
    return float(free_parameters * np.log(observations) - 2 * log_likelihood)


def aic(log_likelihood: float, free_parameters: int) -> float:
    return 2 * free_parameters - 2 * log_likelihood


def ordinary_log_likelihood(run: Run) -> float:
    """At the end of a run. One of hard EM records the classification log-likelihood instead."""
    if not run.family.hard:
        return float(run.log_likelihood[-1])
    return float(log_likelihoods(run.family.hardened(False), run.theta[..., -1:])[0])


def diagnose(run: Run) -> Diagnosis:
    family, end = run.family, run.theta[..., -1:]
    if run.stop == Stop.COLLAPSED:
        width = family.widths(end)[:, 0]
        return Diagnosis(collapsed=int(np.where(end[WEIGHT, :, 0] > 0, width, np.inf).argmin()))
    idle = unused(family, end)[:, 0]
    size = family.data.size
    few = (end[WEIGHT, :, 0] * size < FEW_OBSERVATIONS + family.data.width - 1) & ~idle & family.unbounded
    return Diagnosis(
        # Hard EM's ends stand apart even where the data cannot choose among them.
        ridge=bool(
            family.underdetermined and (family.hard or probe(family, end, run.log_likelihood[-1:])[1][0])
        ),
        twins=bool(has_twins(family, end)[0]) and not family.hard,
        unused=tuple(np.flatnonzero(idle).tolist()),
        thin=tuple(np.flatnonzero(few).tolist()),
        bic_gain=bic(*best_single(family), size)
        - bic(ordinary_log_likelihood(run), family.free_parameters, size),
    )


def equally_good(run: Run) -> Floats | None:
    """Another answer as high as the end of `run`, which no renaming makes the same.

    Fixed parameters can cause one, and so can blank cells.
    """
    family, end, log_likelihood = run.family, run.theta[..., -1:], float(run.log_likelihood[-1])
    prone = family.fills_blanks or (family.hold and family.components > 1)
    if not prone or family.underdetermined or family.cost > _MOST_FOR_TIES:
        return None
    ends = squarem(family, random_starts(family, end[..., 0], _STARTS_FOR_TIES), 100, 1e-10)
    level = np.abs(ends.log_likelihood - log_likelihood) <= tolerance(log_likelihood)
    others = ordered(family, ends.theta)
    apart = (np.abs(others - ordered(family, end)) / family.units(others)).max(axis=(0, 1))
    distinct = np.flatnonzero(level & (apart > _PLAINLY_APART) & (ends.stop_code != COLLAPSED))
    return ends.theta[..., distinct[0]] if len(distinct) else None


def is_saddle(run: Run) -> bool:
    """Whether EM stopped where the least change would let it climb on. Symmetric blanks can stop it so."""
    family, end = run.family, run.theta[..., -1:]
    if not family.fills_blanks or family.hard or family.cost > _MOST_FOR_TIES:
        return False
    return bool(probe(family, end, run.log_likelihood[-1:])[0][0])


def shortfall(run: Run, best: Run) -> float:
    """How much higher `best` ends than `run`, or 0 if the difference would not show in four decimals."""
    log_likelihood = float(run.log_likelihood[-1])
    gap = float(best.log_likelihood[-1]) - log_likelihood
    return gap if gap > max(1e-4, tolerance(log_likelihood)) else 0.0


def far_from_truth(run: Run, truth: Floats) -> Miss | None:
    """The worst of a run's estimates, unless all are near the `truth` or the model cannot be that truth.

    A vector or a matrix counts by its typical error, since one of many numbers is always far out.
    """
    family, end = run.family, run.theta[..., -1:]
    if (truth[family.shared] != truth[family.shared, :1]).any():
        return None
    truth = truth[:, np.argsort(pairings(family, end, truth, free=True)[:, 0])]
    errors = (np.abs(end - truth[..., None]) / family.units(truth[..., None]))[..., 0]
    typical, form = np.empty(errors.shape), family.forms[0]
    for parameter, slots in zip(form.parameters, form.slots(family.data.vector_size).values(), strict=True):
        typical[slots] = np.sqrt(np.square(errors[slots]).mean(axis=0)) / _NEAR[parameter.role]
    if typical.max() <= 1:
        return None
    slot, component = np.unravel_index(np.where(typical == typical.max(), errors, 0).argmax(), errors.shape)
    fits_better = run.log_likelihood[-1] >= log_likelihoods(family, truth[..., None])[0]
    return Miss((int(slot), int(component)), truth, bool(fits_better))
