"""Points, against scikit-learn's fits and textbook EM."""

import numpy as np
import pytest
from pytest import approx
from scipy.special import logsumexp
from scipy.stats import multivariate_normal

import threecoin as tc
from tests.known import OLD_FAITHFUL, PENGUINS
from threecoin.model.engine.batches import climb
from threecoin.model.families.multivariate import MultivariateFamily
from threecoin.model.inference.diagnosis import bic, diagnose
from threecoin.model.starts.optima import survey
from threecoin.model.starts.seeding import random_starts
from threecoin.model.starts.single import best_single

EYE = np.eye(2)
POOR_START = tc.MultivariateGaussians([0.5, 0.5], np.array([[2.0, 85], [5, 55]]), np.diag([1.0, 180]))


def textbook_step(x, weights, means, covariances):
    """The log-likelihood, and the next parameters."""
    logs = [multivariate_normal(*one).logpdf(x) for one in zip(means, covariances, strict=True)]
    joint = np.log(weights)[:, None] + logs
    gamma = np.exp(joint - logsumexp(joint, axis=0))
    means = [np.average(x, axis=0, weights=share) for share in gamma]
    covariances = [np.cov(x.T, aweights=share, bias=True) for share in gamma]
    return logsumexp(joint, axis=0).sum(), (gamma.mean(axis=1), np.array(means), np.array(covariances))


def test_old_faithful():
    run = tc.fit(OLD_FAITHFUL, POOR_START)
    order = run.final.means[:, 0].argsort()
    assert run.final.weights[order[0]] == approx(0.355873, abs=1e-6)
    assert run.final.means[order].ravel() == approx([2.036388, 54.478516, 4.289662, 79.968115], abs=2e-6)
    assert (run.log_likelihood[-1], run.stop) == (approx(-1130.2640, abs=1e-4), "converged")
    shared = tc.fit(OLD_FAITHFUL, components=3, shared_variance=True)
    assert (shared.log_likelihood[-1], shared.family.free_parameters) == (approx(-1126.3159, abs=1e-4), 11)


def test_the_penguins_fall_into_their_species():
    runs = [tc.fit(PENGUINS, components=k) for k in (1, 2, 3)]
    assert np.argmin([bic(run.log_likelihood[-1], run.family.free_parameters, 333) for run in runs]) == 2
    assert runs[2].log_likelihood[-1] == approx(-2187.6318, abs=1e-4)
    assert best_single(runs[0].family) == approx((runs[0].log_likelihood[-1], 5))
    groups = runs[2].responsibilities().argmax(axis=1)
    assert sum(np.bincount(groups[PENGUINS.labels == name]).max() for name in set(PENGUINS.labels)) == 315


@pytest.mark.parametrize(
    ("width", "size", "apart"), [(2, 50, 2), (10, 7000, 1), (4, 21_000, 1e8), (3, 90, 300)]
)
def test_one_iteration_is_the_textbooks_however_far_apart_the_groups(width, size, apart):
    rng = np.random.default_rng(width)
    means, mixing = (
        apart * np.array([0, 0.01, 1])[:, None] + rng.random((3, width)),
        rng.random((width, width)),
    )
    x = np.repeat(means, size // 3, axis=0) + rng.normal(size=(size // 3 * 3, width)) @ (
        mixing + np.eye(width)
    )
    start = tc.MultivariateGaussians([0.2, 0.3, 0.5], means, [mixing.T @ mixing + np.eye(width)] * 3)
    run, (height, expected) = tc.fit(tc.Points(x), start, max_iter=1), textbook_step(x, *start)
    assert run.log_likelihood[0] == approx(height, rel=1e-11)
    for ours, theirs in zip(run.final, expected, strict=True):
        assert ours == approx(theirs, rel=1e-9, abs=1e-9)


def test_points_keep_their_digits_far_from_zero():
    x, far = (OLD_FAITHFUL.x * [1000, 1]).round(), np.array([1e15, -1e13])
    start = POOR_START._replace(means=POOR_START.means * [1000, 1], covariances=np.diag([1e6, 180]))
    near, moved = (
        tc.fit(tc.Points(x), start),
        tc.fit(tc.Points(x + far), start._replace(means=start.means + far)),
    )
    assert (moved.stop, moved.log_likelihood[-1]) == ("converged", approx(near.log_likelihood[-1], rel=1e-12))
    assert moved.final.covariances == approx(near.final.covariances, rel=1e-8)
    assert moved.responsibilities(0) == approx(near.responsibilities(0), abs=1e-12)


@pytest.mark.parametrize("unit", [(1e-80, 1e80), (1e9, 1e-9), (60, 1)])
def test_the_columns_units_change_nothing(unit):
    plain, scaled = tc.fit(OLD_FAITHFUL), tc.fit(tc.Points(OLD_FAITHFUL.x * unit))
    assert scaled.iterations == plain.iterations
    assert scaled.theta[0] == approx(plain.theta[0])
    assert scaled.final.covariances / np.outer(unit, unit) == approx(plain.final.covariances)


def test_nearly_dependent_columns_still_converge():
    eruptions, waiting = OLD_FAITHFUL.x.T
    thin = np.column_stack([eruptions, eruptions + 1e-5 * waiting])
    run = tc.fit(tc.Points(thin))
    assert (run.stop, min(run.final.weights)) == ("converged", approx(0.355873, abs=1e-6))
    assert run.iterations < 300


@pytest.mark.parametrize("offset", [0, 1e11])
@pytest.mark.parametrize(
    "few",
    [
        [[20, 20]],
        [[20, 20], [21, 23]],
        [[20, 20], [21, 20], [23, 20]],
        np.outer(range(190, 210), [0.1, 0.13]),
    ],
)
def test_a_component_on_a_point_or_a_line_has_collapsed(few, offset):
    x = np.concatenate([np.random.default_rng(0).normal(size=(30, 2)), few]) + offset
    run = tc.fit(
        tc.Points(x), tc.MultivariateGaussians([0.5, 0.5], np.array([[0, 0], [20, 22]]) + offset, EYE)
    )
    assert (run.stop, diagnose(run).collapsed) == ("collapsed", 1)
    assert run.iterations < 5
    assert run.responsibilities().sum(axis=1) == approx(1)
    assert tc.fit(tc.Points(x), components=2, shared_variance=True).stop == "converged"


def test_an_unused_component_keeps_its_values():
    run = tc.fit(OLD_FAITHFUL, tc.MultivariateGaussians([0.5, 0.5], [[3, 70], [900, 900]], 50 * EYE))
    assert (run.stop, run.final.weights.tolist(), run.final.means[1].tolist()) == (
        "converged",
        [1, 0],
        [900, 900],
    )
    assert run.final.covariances == approx(np.array([np.cov(OLD_FAITHFUL.x.T, bias=True), 50 * EYE]))


def test_random_starts_find_lesser_maxima_and_no_false_saddles():
    family = MultivariateFamily(OLD_FAITHFUL, 3)
    found = survey(climb(family, random_starts(family, None, 30)))
    assert len(found.maxima) > 1
    assert "saddle" not in [solution.kind for solution in found.solutions]


def test_a_small_far_group_survives_in_the_stand_in_for_long_data():
    x = np.random.default_rng(0).normal(size=(100_000, 2))
    x[:20] += 40
    assert sorted(tc.fit(tc.Points(x)).final.weights) == approx([2e-4, 1 - 2e-4])


def with_covariance(matrix):
    return tc.fit(OLD_FAITHFUL, POOR_START._replace(covariances=[EYE, matrix]))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: tc.Points([[1], [2]]), "2 to 30 columns, not 1"),
        (lambda: tc.Points(np.ones((40, 31))), "2 to 30 columns, not 31"),
        (lambda: tc.Points([[1, np.nan], [np.inf, 3]], names=["a", "b"]), "Row 2, column “a” holds inf"),
        (lambda: tc.fit(tc.Points([[1, 2], [3, 2], [4, 2]])), "Every value in column “2” is 2"),
        (lambda: tc.fit(tc.Points([[1, 2], [3, 4], [1, 2]])), "only 2 different points"),
        (lambda: tc.fit(tc.Points([[1, 2], [3, 4], [1, 5]]), components=3), "only 3 different values"),
        (lambda: tc.fit(tc.Points(OLD_FAITHFUL.x @ [[1, 0, 1], [0, 1, 1]])), "Column “3” follows exactly"),
        (lambda: tc.fit(tc.Points(OLD_FAITHFUL.x @ [[1, 1.8, 0], [0, 0, 1]] + 1e9)), "Column “2” follows"),
        (lambda: with_covariance([[1, 0.5], [0.2, 1]]), "component 2 is not symmetric"),
        (lambda: with_covariance([[1, 2], [2, 4]]), "component 2 is flat or impossible"),
        (lambda: with_covariance([[1, 0], [0, -1]]), "2 has the variance -1"),
        (lambda: with_covariance([[1, np.inf], [0, 1]]), "2 has the covariance inf"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(tc.InputError, match=message):
        call()
