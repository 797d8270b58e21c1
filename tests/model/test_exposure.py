"""Counts over unequal exposures, against SciPy's distributions and values computed apart from the engine."""

from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from scipy import optimize, stats

import threecoin as tc
from threecoin.model.engine.sweep import log_likelihoods, next_theta
from threecoin.model.families.poissons import PoissonFamily
from threecoin.model.inference.checks.counts import CountsCheck

SITES = tc.Counts([2, 15, 1, 13, 9, 70, 11, 58], exposure=[1, 7, 1, 7, 1, 7, 1, 7])
_, LENGTH, FAULTS = np.loadtxt(Path(__file__).parent / "data/fabric_faults.csv", delimiter=",", skiprows=1).T
FABRIC = tc.Counts(FAULTS, exposure=LENGTH)


def test_one_iteration_is_the_textbooks():
    start = tc.Poissons([0.3, 0.7], [0.01, 0.02])
    joint = start.weights * stats.poisson.pmf(FAULTS[:, None], LENGTH[:, None] * start.rates)
    gamma = joint / joint.sum(axis=1, keepdims=True)
    run = tc.fit(FABRIC, start, max_iter=1)
    assert run.log_likelihood[0] == approx(np.log(joint.sum(axis=1)).sum(), rel=1e-12)
    assert run.responsibilities(0) == approx(gamma)
    assert np.array(run.final) == approx(np.array([gamma.mean(axis=0), FAULTS @ gamma / (LENGTH @ gamma)]))


@pytest.mark.parametrize(
    ("data", "rates", "log_likelihood"),
    [
        (SITES, [1.938169, 9.241467], -23.559986),
        (FABRIC, [0.015102], -93.9178),
        (FABRIC, [0.01182, 0.024219], -86.6783),
    ],
)
def test_the_best_fits(data, rates, log_likelihood):
    run = tc.fit(data, components=len(rates))
    assert sorted(run.final.rates) == approx(rates, abs=2e-6)
    assert run.log_likelihood[-1] == approx(log_likelihood, abs=1e-4)


@pytest.mark.parametrize("unit", [1e-6, 1e9])
def test_the_unit_of_exposure_changes_only_the_rates(unit):
    run = tc.fit(FABRIC, tc.Poissons([0.5, 0.5], [0.01, 0.02]))
    other = tc.fit(
        tc.Counts(FAULTS, exposure=LENGTH * unit), tc.Poissons([0.5, 0.5], [0.01 / unit, 0.02 / unit])
    )
    assert other.iterations == approx(run.iterations, abs=1)
    assert other.final.rates * unit == approx(run.final.rates)


@pytest.mark.parametrize(("rates", "groups"), [([3], 1), ([2, 6], 2)])
def test_long_and_short_exposures_are_no_groups(rates, groups):
    random = np.random.default_rng(3)
    days = random.choice([1, 7], 300)
    found = tc.find_groups(tc.Counts(random.poisson(days * random.choice(rates, 300)), exposure=days))
    assert (found.components, list(found.doubts)) == (groups, [])
    assert found.final.rates == approx(rates, rel=0.1)


def test_the_rival_is_the_best_negative_binomial():
    def misfit(logs):
        shape, rate = np.exp(logs)
        return -stats.nbinom.logpmf(FAULTS, shape, shape / (shape + rate * LENGTH)).sum()

    best = optimize.minimize(misfit, [2, -4], method="Nelder-Mead")
    assert CountsCheck(FABRIC).rival().log_likelihood == approx(-best.fun, abs=1e-4)


@pytest.mark.parametrize("rate", [0.2, 40, 3e4])
def test_long_data_are_searched_in_a_short_form_that_steps_as_they_do(rate):
    random = np.random.default_rng(0)
    t, theta = random.lognormal(0, 1, 30_000), np.array([[0.5, 0.5], [rate, rate + 3 * rate**0.5]])
    family = PoissonFamily(tc.Counts(random.poisson(t * random.choice(theta[1], len(t))), exposure=t))
    short = family.condensed()
    assert (short.rows <= 3_500, short.data.size) == (True, 30_000)
    assert np.abs((next_theta(short, theta) - next_theta(family, theta)) / family.units(theta)).max() < 0.02
    assert log_likelihoods(short, theta[..., None]) == approx(
        log_likelihoods(family, theta[..., None]), rel=0.01
    )


@pytest.mark.parametrize("text", ["2/1, 15/7, 3/0.5", "2 / 1\n15 / 7\n3 / .5", "２／１，１５／７，３／０.５"])
def test_typed_exposures(text):
    data = tc.parse_counts(text)
    assert (data.x.tolist(), data.exposure.tolist()) == ([2, 15, 3], [1, 7, 0.5])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: tc.Counts([1, 2], exposure=[1, 0]), "Row 2 has the exposure 0"),
        (lambda: tc.Counts([1, 2], exposure=[np.nan, 1]), "Row 1 has the exposure nan"),
        (lambda: tc.Counts([1, 2], exposure=[1, 2, 3]), "“exposure” has 3 entries"),
        (lambda: tc.parse_counts("2/1 15 3/7"), "“15” .* not a count over its exposure"),
        (lambda: tc.parse_counts("2/1 3/2,5"), "“5” .* decimals with a point"),
        (lambda: tc.parse_counts("1/5/2024 2/5/2024"), "not a count over its exposure"),
        (lambda: tc.parse_counts("2/1 3/0"), "The exposure “0” at line 1, position 7"),
        (lambda: tc.parse_counts("2/2.5 2.5/3"), "“2.5” at line 1, position 7 is not a count"),
        (lambda: tc.parse_counts("/"), "There are no"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(tc.InputError, match=message):
        call()
