"""The public way in: check what the caller gave, pick the family, and run the loop."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from threecoin.model.engine.batches import MAX_ITER, Ends, climb
from threecoin.model.engine.runs import Run, run_from
from threecoin.model.errors import InputError
from threecoin.model.families.base import Family
from threecoin.model.families.parameters import Form
from threecoin.model.observations import Floats, Observations
from threecoin.model.registry import families_for
from threecoin.model.starts.maps import StartMap, exact_map
from threecoin.model.starts.search import best_run


def fit(
    data: Observations,
    start: Any = None,
    *,
    hold: Iterable[str] = (),
    max_iter: int = MAX_ITER,
    components: int | None = None,
    shared_variance: bool = False,
    seed: int = 0,
    hard: bool = False,
) -> Run:
    """Run EM from `start`, keeping the parameters named in `hold` as they are there.

    Without a start, return the best of many drawn with `seed`, with `components` of them (default 2).
    With `hard`, run hard EM. Its log-likelihoods are classification ones, which is what it climbs.
    """
    _check_limit(max_iter)
    if start is None:
        family = family_of(data)(data, 2 if components is None else components, hold, shared_variance)
        if family.hold:
            raise InputError("hold_needs_start")
        return best_run(family.hardened(hard), None, max_iter, seed=seed)
    family, theta = prepare(data, start, hold, shared_variance, hard)
    if theta.shape[-1] != 1:
        raise InputError("one_start")
    if components not in (None, family.components):
        raise InputError("components_differ", k=family.components, asked=components)
    return run_from(family, theta[..., 0], max_iter)


def fit_many(
    data: Observations,
    starts: Any,
    *,
    hold: Iterable[str] = (),
    max_iter: int = MAX_ITER,
    shared_variance: bool = False,
    hard: bool = False,
) -> Ends:
    """Where each start ends: what `fit` gives for it, to rounding, without the path."""
    _check_limit(max_iter)
    return climb(*prepare(data, starts, hold, shared_variance, hard), max_iter)


def map_starts(
    data: Observations,
    start: Any,
    hold: Iterable[str] = (),
    *,
    max_iter: int = MAX_ITER,
    shared_variance: bool = False,
    hard: bool = False,
) -> StartMap:
    """Where EM ends from each of 101 × 101 places of the first two components; the rest as in `start`."""
    _check_limit(max_iter)
    family, theta = prepare(data, start, hold, shared_variance, hard)
    if theta.shape[-1] != 1:
        raise InputError("one_start")
    if family.components < 2:
        raise InputError("map_needs_two")
    return exact_map(family, theta[..., 0], max_iter)


def prepare(
    data: Observations,
    starts: Any,
    hold: Iterable[str] = (),
    shared_variance: bool = False,
    hard: bool = False,
) -> tuple[Family, Floats]:
    data = _written_as(data, starts)[1].covering(data, starts)
    kind, form = _written_as(data, starts)
    theta = form.pack(starts)
    family = kind(data, theta.shape[1], hold, shared_variance, form).hardened(hard)
    family.check(theta)
    return family, theta


def family_of(data: Observations) -> type[Family]:
    """The family that is meant where no start says."""
    return families_for(data)[0]


def _written_as(data: Observations, starts: Any) -> tuple[type[Family], Form]:
    for kind in families_for(data):
        for form in kind.forms_for(data):
            if isinstance(starts, form.record):
                return kind, form
    usual = family_of(data).form_for(2, data).record
    raise InputError("wrong_start", data=type(data).__name__, start=usual.__name__)


def _check_limit(max_iter: int) -> None:
    if not isinstance(max_iter, int | np.integer) or max_iter < 0:
        raise InputError("max_iter", value=max_iter)
