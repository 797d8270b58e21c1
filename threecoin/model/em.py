"""The EM algorithm, in the names and equation numbers of Li Hang's Statistical Learning Methods, ch. 9.

A family supplies the two formulas that differ between mixtures: `log_joint` and `m_step`.
Arrays have the component as their first axis, and hold many rows and many starts at once.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from threecoin.model.engine.blocks import Block
from threecoin.model.engine.logs import exp_scaled
from threecoin.model.families.base import Family
from threecoin.model.observations import Floats

_TIE = 1e-12  # terms that are equal on paper differ by their rounding, which must not decide


class Posterior(NamedTuple):
    mu: Floats  # the responsibilities: μ for coins, γ for Gaussians
    evidence: Floats  # P(y | θ), divided by exp(log_scale) so that it cannot underflow
    log_scale: Floats | float

    @property
    def log_likelihood(self) -> Floats:
        """log P(y | θ) for each row. L(θ) of (9.12) is their sum."""
        return np.log(self.evidence) + self.log_scale


def e_step(family: Family, theta: Floats, rows: Block) -> Posterior:
    """Each component's share of each row: (9.5)."""
    log_joint = family.log_joint(theta, rows)
    if family.hard:
        return _classify(log_joint)
    joint, log_scale = exp_scaled(log_joint)  # P(y, z | θ)
    evidence = joint.sum(axis=0)  # P(y | θ), as in (9.1)
    mu = np.multiply(joint, 1 / evidence, out=joint)
    return Posterior(mu, evidence, log_scale)


def _classify(log_joint: Floats) -> Posterior:
    """Hard EM's E-step: each row goes wholly to its most responsible component, the first on a tie.

    Only that component's term is left of P(y | θ), so the rows add up to the classification log-likelihood.
    """
    best = np.maximum.reduce(log_joint)
    chosen = log_joint >= best - _TIE * (1 + np.abs(best))
    taken = chosen[0].copy()
    for later in chosen[1:]:
        later &= ~taken
        taken |= later
    return Posterior(chosen.astype(float), np.ones(best.shape), best)


def iterate(family: Family, theta: Floats, blocks: Iterable[Block], measure: bool) -> tuple[Floats, Floats]:
    """Algorithm 9.1: from θ⁽ⁱ⁾ to θ⁽ⁱ⁺¹⁾. If asked to `measure`, also L(θ⁽ⁱ⁾)."""
    sums, log_likelihood = [], np.zeros(theta.shape[-1])
    for block in blocks:
        rows = family.completed(theta, block)
        posterior = e_step(family, theta, rows)
        sums.append(family.sums.of(posterior.mu, rows))  # Σμ, Σμy, …: all that Q of (9.9) needs
        if measure:
            log_likelihood += rows.total(posterior.log_likelihood)
    next_theta = family.m_step(family.sums.merged(sums), theta)  # maximises Q: (9.10)
    return next_theta, log_likelihood
