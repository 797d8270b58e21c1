"""Points with blank cells, against published values and the textbook's EM."""

import numpy as np
import pytest
from pytest import approx
from sklearn.datasets import load_wine
from sklearn.mixture import GaussianMixture

import threecoin as tc
from tests import textbook_blanks
from tests.known import OLD_FAITHFUL
from threecoin.model.explain.counting import count_visible
from threecoin.model.families.blanks import completed_by
from threecoin.model.inference.diagnosis import diagnose
from threecoin.model.starts.single import best_single
from threecoin.model.starts.spikes import has_spike

NAN = np.nan
MURRAY = tc.Points([[1, 1], [1, -1], [-1, 1], [-1, -1], *[[2, NAN], [-2, NAN], [NAN, 2], [NAN, -2]] * 2])


def tilted(correlation):
    return tc.MultivariateGaussians([1], [[0, 0]], [[[1, correlation], [correlation, 1]]])


def faithful_with_blanks():
    x = OLD_FAITHFUL.x.copy()
    x[0::5, 0] = x[2::5, 1] = NAN
    return x


def with_blanks(x, share, seed=0):
    return np.where(np.random.default_rng(seed).random(x.shape) < share, NAN, x)


@pytest.mark.parametrize(
    ("start", "variance", "correlation", "log_likelihood"),
    [(0.1, 8 / 3, 0.5, -29.974286), (-0.1, 8 / 3, -0.5, -29.974286), (0, 2.5, 0, -30.033342)],
)
def test_murrays_two_maxima_and_saddle(start, variance, correlation, log_likelihood):
    run = tc.fit(MURRAY, tilted(start))
    assert (run.stop, run.log_likelihood[-1]) == ("converged", approx(log_likelihood, abs=1e-6))
    expected = variance * np.array([[1, correlation], [correlation, 1]])
    assert run.final.covariances[0] == approx(expected, abs=3e-6)


def test_the_best_single_gaussian_is_no_saddle():
    run = tc.fit(MURRAY, components=1)
    assert run.log_likelihood[-1] == approx(-29.974286, abs=1e-6)
    assert best_single(run.family) == approx((-29.974286, 5), abs=1e-5)


@pytest.mark.parametrize("unit", [(1, 1), (1e-60, 1e70)])
def test_old_faithful_with_blanks_in_any_units(unit):
    x = faithful_with_blanks()
    run = tc.fit(tc.Points(x * unit))
    order = run.final.means[:, 0].argsort()
    assert run.final.weights[order[0]] == approx(0.347608, abs=1e-6)
    assert (run.final.means[order] / unit).ravel() == approx(
        [2.00037, 54.388957, 4.265794, 79.610309], abs=5e-6
    )
    assert run.log_likelihood[-1] + np.isfinite(x).sum(axis=0) @ np.log(unit) == approx(-934.1451, abs=1e-4)


@pytest.mark.parametrize(
    ("width", "share", "apart"), [(2, 0.4, 2), (5, 0.6, 1), (30, 0.2, 0.3), (4, 0.2, 1e8)]
)
def test_one_iteration_is_the_textbooks(width, share, apart):
    random, size = np.random.default_rng(width), 300 if width == 30 else 90  # which makes several blocks
    means, mixing = random.normal(0, apart, (2, width)), random.random((width, width)) + np.eye(width)
    x = with_blanks(means[np.arange(size) % 2] + random.normal(size=(size, width)) @ mixing, share)
    covariance = mixing.T @ mixing + np.eye(width)
    start = tc.MultivariateGaussians([0.4, 0.6], means + 0.1, [covariance, 1.2 * covariance])
    run, (log_likelihood, expected) = tc.fit(tc.Points(x), start, max_iter=1), textbook_blanks.step(x, *start)
    assert run.log_likelihood[0] == approx(log_likelihood, rel=1e-9)
    for ours, theirs in zip(run.final, expected, strict=True):
        assert ours == approx(theirs, rel=1e-7, abs=1e-7)
    _, gamma, filled, spreads = textbook_blanks.expectations(x, *start)
    completed = completed_by(run.theta[..., 0], x.T)
    assert run.responsibilities(0) == approx(gamma.T, abs=1e-9)
    np.testing.assert_allclose(completed.points.mT, filled, rtol=1e-9)
    np.testing.assert_allclose(completed.covariances(0, 1), spreads[..., 0, 1], atol=1e-9)


@pytest.mark.parametrize("size", [600, 10_000])
def test_a_group_with_more_blanks_keeps_its_share(size):
    random, group = np.random.default_rng(1), np.arange(size) % 2
    x = with_blanks(random.normal(size=(size, 4)) + 3 * group[:, None], np.where(group, 0.25, 0.03)[:, None])
    assert tc.fit(tc.Points(x)).final.weights == approx([0.5, 0.5], abs=0.015)
    assert group[np.isfinite(x).all(axis=1)].mean() < 0.3  # among the complete rows


@pytest.mark.parametrize("unit", [1e-9, 1, 1e9])
def test_blanks_do_not_make_a_spike_depend_on_the_unit(unit):
    random = np.random.default_rng(0)
    x = np.concatenate([random.normal(size=(5, 2)) + 3, with_blanks(random.normal(size=(60, 2)), 0.3)])
    start = tc.MultivariateGaussians([0.1, 0.9], unit * np.array([[3, 3], [0, 0]]), unit**2 * np.eye(2))
    run = tc.fit(tc.Points(unit * x), start, max_iter=0)
    assert not has_spike(run.family, run.theta[..., 0])


def test_known_groups_are_each_fitted_alone():
    x = faithful_with_blanks()
    run, hidden = tc.fit(tc.Points(x)), (OLD_FAITHFUL.x[:, 0] > 3).astype(int)
    counted = run.family.form.unpack(count_visible(run.family, hidden, run.theta[..., -1]))
    alone = tc.fit(tc.Points(x[hidden == 1]), components=1).final
    assert counted.covariances[1] == approx(alone.covariances[0], rel=1e-5)


def test_columns_that_are_never_seen_together_are_not_identifiable():
    x = np.random.default_rng(0).normal(size=(40, 3))
    x[:20, 0] = x[20:, 1] = NAN
    assert diagnose(tc.fit(tc.Points(x), components=1)).ridge
    assert not diagnose(tc.fit(MURRAY, tilted(0.1))).ridge


def test_a_component_on_a_line_collapses_although_rows_lack_cells():
    x = np.concatenate([np.random.default_rng(0).normal(size=(30, 2)), [[20, 20], [21, 23], [22, NAN]]])
    run = tc.fit(tc.Points(x), tc.MultivariateGaussians([0.5, 0.5], [[0, 0], [20, 22]], np.eye(2)))
    assert (run.stop, diagnose(run).collapsed) == ("collapsed", 1)
    assert run.responsibilities().sum(axis=1) == approx(1)


def test_a_column_that_is_constant_only_in_the_complete_rows_is_fitted():
    x = np.random.default_rng(0).normal(size=(40, 2))
    x[:10, 0], x[10:, 1] = 0.5, NAN
    assert np.isfinite(tc.fit(tc.Points(x), tilted(0), max_iter=3).log_likelihood).all()


@pytest.mark.parametrize(
    ("x", "message"),
    [
        ([[1, NAN, 1], [2, NAN, 5], [4, NAN, 2], [7, NAN, 3]], "Column “2” is blank in every row"),
        ([[1, 2], [3, NAN], [4, 2]], "Every value in column “2” is 2"),
        ([[1, NAN], [1, NAN], [2, 3], [2, 3], [NAN, 4]], "only 3 different"),
        (with_blanks(OLD_FAITHFUL.x @ [[1, 0, 1], [0, 1, 1]], 0.2), "Column “3” follows exactly"),
    ],
)
def test_bad_input_is_named(x, message):
    with pytest.raises(tc.InputError, match=message):
        tc.fit(tc.Points(x), components=3)


@pytest.mark.parametrize("seed", range(3))
def test_too_few_complete_rows_collapse_and_never_pass_for_convergence(seed):
    random = np.random.default_rng(seed)
    data = tc.Points(with_blanks(random.normal(size=(30, 9)) @ random.normal(size=(9, 9)), 0.3, seed))
    run = tc.fit(data, tc.MultivariateGaussians([1], np.zeros((1, 9)), 9 * np.eye(9)))
    assert run.stop == "collapsed"
    assert np.diff(run.log_likelihood[:-1]).min() > 0


def test_thirteen_columns_of_wine_end_where_scikit_learn_does():
    x, cultivar = load_wine(return_X_y=True)
    means = np.array([x[cultivar == k].mean(axis=0) for k in range(3)])
    run = tc.fit(tc.Points(x), tc.MultivariateGaussians([1 / 3] * 3, means, np.diag(x.var(axis=0))))
    start = {"weights_init": [1 / 3] * 3, "precisions_init": [np.diag(1 / x.var(axis=0))] * 3}
    other = GaussianMixture(3, means_init=means, reg_covar=0, tol=1e-13, max_iter=999, **start).fit(x)
    assert run.final.means == approx(other.means_, rel=1e-5)
