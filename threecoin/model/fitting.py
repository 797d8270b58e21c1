"""The public way in: check what the caller gave, pick the family, and run the loop."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from threecoin.model.engine.batches import MAX_ITER, Ends, climb
from threecoin.model.engine.runs import Run, run_from
from threecoin.model.errors import InputError
from threecoin.model.families.base import Family
from threecoin.model.families.coins import CoinFamily
from threecoin.model.families.gaussians import GaussianFamily
from threecoin.model.observations import Floats, Observations
from threecoin.model.starts.search import best_run

FAMILIES: dict[type, type[Family]] = {kind.observations: kind for kind in (CoinFamily, GaussianFamily)}


def fit(
    data: Observations,
    start: Any = None,
    *,
    hold: Iterable[str] = (),
    max_iter: int = MAX_ITER,
    components: int | None = None,
    shared_variance: bool = False,
    seed: int = 0,
) -> Run:
    """Run EM from `start`, keeping the parameters named in `hold` as they are there.

    Without a start, return the best of many drawn with `seed`, for `components` Gaussians (default 2).
    """
    _check_limit(max_iter)
    kind = _family_of(data)
    if kind.fixed_components and components not in (None, kind.fixed_components):
        raise InputError("gaussian_option")
    if start is None:
        family = kind(data, 2 if components is None else components, hold, shared_variance)
        if family.hold:
            raise InputError("hold_needs_start")
        return best_run(family, None, max_iter, seed=seed)
    family, theta = prepare(data, start, hold, shared_variance)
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
) -> Ends:
    """Where each start ends: exactly what `fit` gives for it, without the path."""
    _check_limit(max_iter)
    return climb(*prepare(data, starts, hold, shared_variance), max_iter)


def prepare(
    data: Observations, starts: Any, hold: Iterable[str] = (), shared_variance: bool = False
) -> tuple[Family, Floats]:
    kind = _family_of(data)
    if not isinstance(starts, kind.parameters):
        raise InputError("wrong_start", data=type(data).__name__, start=kind.parameters.__name__)
    theta = kind.pack(starts)
    if theta.size == 0:
        raise InputError("start_shapes")
    family = kind(data, theta.shape[1], hold, shared_variance)
    family.check(theta)
    return family, theta


def _family_of(data: Observations) -> type[Family]:
    if type(data) not in FAMILIES:
        raise InputError("wrong_data", kinds=[kind.__name__ for kind in FAMILIES], given=type(data).__name__)
    return FAMILIES[type(data)]


def _check_limit(max_iter: int) -> None:
    if not isinstance(max_iter, int | np.integer) or max_iter < 0:
        raise InputError("max_iter", value=max_iter)
