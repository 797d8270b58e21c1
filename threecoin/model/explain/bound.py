"""The lower bound B of (9.13), which touches the log-likelihood and peaks at the next iteration."""

from dataclasses import dataclass

import numpy as np

from threecoin.model.em import e_step
from threecoin.model.engine.logs import IMPOSSIBLE, log, quietly
from threecoin.model.engine.progress import Progress, unwatched
from threecoin.model.engine.sums import TINY
from threecoin.model.engine.sweep import blocks_of, log_likelihoods
from threecoin.model.errors import InputError
from threecoin.model.families.base import Family
from threecoin.model.observations import Floats


@dataclass(frozen=True)
class Bound:
    """Along theta + t·(next theta − theta). The lower bound is q + entropy."""

    t: Floats
    log_likelihood: Floats
    q: Floats
    entropy: float

    @property
    def lower(self) -> Floats:
        return self.q + self.entropy

    def at(self, t: float) -> int:
        return int(np.abs(self.t - t).argmin())


@quietly
def lower_bound(family: Family, theta: Floats, improved: Floats, progress: Progress = unwatched) -> Bound:
    t = np.arange(-8, 33) / 16
    line = theta[..., None] * (1 - t) + improved[..., None] * t
    line = np.where((theta == improved)[..., None], theta[..., None], line)
    inside = np.array([0 <= step <= 1 or _valid(family, line[..., i]) for i, step in enumerate(t)])
    t, line = t[inside], line[..., inside]
    q, entropy = np.zeros(len(t)), 0.0
    for block in blocks_of(family):
        progress(0)
        rows = family.completed(theta[..., None] - family.origin, block)
        mu = e_step(family, theta[..., None] - family.origin, rows).mu
        entropy -= float(rows.total(mu * (log(mu) - rows.entropy)).sum())
        for i in range(len(t)):
            terms = mu * (family.log_joint(line[..., [i]] - family.origin, rows) - rows.entropy)
            q[i] += rows.total(np.where(mu > TINY, terms, 0)).sum()
    heights = log_likelihoods(family, line, progress)
    # Where a responsibility is below rounding, the M-step can land exactly on an edge that it forbids.
    finite = ((q > IMPOSSIBLE / 1e100) & (heights > IMPOSSIBLE)) | (t == 0) | (t == 1)
    return Bound(t[finite], heights[finite], q[finite], entropy)


def _valid(family: Family, theta: Floats) -> bool:
    try:
        family.form.pack(family.form.unpack(theta))
    except InputError:
        return False
    return True
