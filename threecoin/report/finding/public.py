"""`find_groups`: the page's finding, for programs."""

from collections.abc import Iterable
from dataclasses import fields

import numpy as np

from threecoin.model.errors import InputError
from threecoin.model.fitting import family_of
from threecoin.model.inference.finding import find
from threecoin.model.inference.logarithms import columns_named
from threecoin.model.inference.result import Finding
from threecoin.model.observations import Observations
from threecoin.report.finding.summary import Summary
from threecoin.text import Words


class Found(Finding):
    """A finding that prints as the page's summary."""

    def __str__(self) -> str:
        return Summary(self, Words()).text()


def find_groups(
    data: Observations,
    components: int | None = None,
    seed: int = 0,
    *,
    shared_variance: bool = False,
    set_aside: bool = True,
    logarithms: bool | Iterable[int | str] = False,
) -> Found:
    """How many groups the data hold, where they lie, and every reason to doubt it.

    `components` insists on a number of groups. Without `set_aside`, strays and piles are fitted too.
    `logarithms` fits those of all the measurements, or of some columns, by name or counted from 0.
    """
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise InputError("bad_seed", value=seed)
    single = family_of(data)(data, 1, (), shared_variance)
    found = find(single, components, seed, set_aside, logarithms=columns_named(data, logarithms))
    found = found.with_intervals()
    return Found(**{field.name: getattr(found, field.name) for field in fields(found)})
