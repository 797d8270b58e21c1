"""Counts of events, against Hasselblad's notices and SciPy's Poisson distribution."""

import numpy as np
import pytest
from pytest import approx
from scipy.stats import norm, poisson

import threecoin as tc
from tests.known import DEATH_NOTICES
from threecoin.model.families.poissons import PoissonFamily
from threecoin.model.starts.labels import ordered
from threecoin.model.starts.single import best_single


def test_the_death_notices():
    run = tc.fit(DEATH_NOTICES)
    weights, rates = ordered(run.family, run.theta[..., -1:])[..., 0]
    assert [weights[0], *rates] == approx([0.359885, 1.256095, 2.663404], abs=2e-6)
    assert (run.log_likelihood[-1], run.stop) == (approx(-1989.9459, abs=1e-4), "converged")


def test_one_iteration_is_the_textbooks():
    x, start = np.array([0, 0, 1, 3, 7, 150, 199, 200, 260]), tc.Poissons([0.2, 0.5, 0.3], [0.5, 4, 190])
    joint = start.weights * poisson.pmf(x[:, None], start.rates)
    gamma = joint / joint.sum(axis=1, keepdims=True)
    run = tc.fit(tc.Counts(x), start, max_iter=1)
    assert run.log_likelihood[0] == approx(np.log(joint.sum(axis=1)).sum(), rel=1e-12)
    assert run.responsibilities(0) == approx(gamma)
    assert np.array(run.final) == approx(np.array([gamma.mean(axis=0), x @ gamma / gamma.sum(axis=0)]))
    assert best_single(PoissonFamily(tc.Counts(x))) == approx((poisson.logpmf(x, x.mean()).sum(), 1))


def test_overlapping_groups_of_huge_counts_converge():
    spread = norm.ppf((np.arange(200) + 0.5) / 200) * 30_000
    x = np.concatenate([9e8 + spread, 9e8 + 60_000 + spread]).round()
    run = tc.fit(tc.Counts(x), tc.Poissons([0.3, 0.7], [9e8 - 30_000, 9e8 + 70_000]))
    assert run.stop == "converged"
    assert run.final.rates == approx([9e8, 9e8 + 60_000], abs=300)
    assert np.diff(run.log_likelihood).min() > -1e-9


def test_a_rate_of_zero_takes_only_the_zeros():
    run = tc.fit(tc.Counts([0] * 5 + [40, 50, 60]), tc.Poissons([0.5, 0.5], [0, 30]))
    assert np.array(run.final) == approx(np.array([[5 / 8, 3 / 8], [0, 50]]))
    assert tc.fit(tc.Counts([0, 0, 0])).log_likelihood[-1] == approx(0)


def test_many_distinct_counts_are_searched_in_short_form():
    x = np.random.default_rng(0).poisson(np.repeat([1e5, 1.02e5], 20_000))
    run = tc.fit(tc.Counts(x))
    assert run.family.condensed().rows < 600 < run.family.rows
    assert sorted(run.final.rates) == approx([x[:20_000].mean(), x[20_000:].mean()], abs=1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: tc.Counts([1, 2.5]), "Row 2: “x” is 2.5"),
        (lambda: tc.Counts([1, 2, -1]), "Row 3: “x” is -1"),
        (lambda: tc.Counts([1, np.nan]), "Row 2"),
        (lambda: tc.fit(DEATH_NOTICES, tc.Poissons([0.5, 0.5], [1, -2])), "2 has the rate -2"),
        (lambda: tc.fit(DEATH_NOTICES, tc.Poissons([0.5, 0.5], [0, 0])), "2 impossible"),
        (lambda: tc.fit(DEATH_NOTICES, shared_variance=True), "no variance to share"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(tc.InputError, match=message):
        call()
